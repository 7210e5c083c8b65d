//! Lets one invocation stand for a *gang* of work-items, statement by statement. A group can then be
//! larger than the device allows; and in a large launch the gang's loads overlap, what its members
//! share is computed once, and neighbouring bytes are stored as one word.
//!
//! ```text
//! t[lid] = in[gid]; barrier();   →   t[lid] = in[gid]; t[lid + 64] = in[gid + 64]; barrier();
//! ```

mod ids;
mod inline;
mod merge;
pub mod neighbours;
pub mod plan;
mod replicate;
mod sharing;
mod state;

use super::barriers::Barriers;
use crate::options::Effort;
use crate::unit::Unit;

#[derive(Clone, Copy)]
pub struct Gang {
    pub size: u32,
    /// Its members differ in this dimension only.
    pub dimension: usize,
    /// They are neighbours. Otherwise they are spread out, so that neighbouring invocations still
    /// touch neighbouring addresses.
    pub adjacent: bool,
}

pub fn run(unit: &mut Unit, effort: Effort) {
    unit.gang = unit.planned_gang.take();
    let Some(gang) = unit.gang else { return };
    let number = state::separate(unit, gang);
    let (barriers, survey) = (Barriers::of(unit), unit.survey(unit.entry));
    unit.edit_body(unit.entry, |unit, body| {
        let ids = ids::member_ids(unit);
        ids::share_other_dimensions(unit, gang, &ids, body);
        let personal: Vec<_> = ids.iter().map(|id| id.1).chain(number).collect();
        let sharing = sharing::Sharing::of(&survey.usage, body, &personal, &barriers);
        let mut replicator = replicate::Replicator::new(unit, gang, &sharing, effort);
        let prologue = ids::declare(&mut replicator, &ids, number);
        replicator.block(body, 0);
        body.splice(..0, prologue);
    });
}
