//! WGSL allows a barrier only where it can prove that the whole group arrives. Code that our analysis
//! accepts stays as written. Elsewhere the barrier is lifted out, and the rest runs under a mask.
//!
//! ```text
//! if (i >= n) return; a(); barrier(); b();
//!    →   live = i < n; if (live) a(); barrier(); if (live) b();
//! ```

pub mod fences;
pub mod guard;
pub mod handover;
mod jumps;
mod mask;
mod owned;
mod released;
mod uniformity;

pub use jumps::remove_returns;

use crate::ir_ext::any_stmt;
use crate::survey::Form;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use uniformity::{Entry, MAX_ROUNDS, Sources, Uniformity};

/// The functions that hold a barrier, themselves or through a call.
pub struct Barriers(FxHashSet<FunctionId>);

impl Barriers {
    pub fn of(unit: &Unit) -> Barriers {
        let mut barriers = Barriers(FxHashSet::default());
        for (id, survey) in unit.functions().iter() {
            if survey.has(Form::Barrier)
                || survey.callees.iter().any(|callee| barriers.0.contains(callee))
            {
                barriers.0.insert(*id);
            }
        }
        barriers
    }

    pub fn in_stmt(&self, stmt: &Stmt) -> bool {
        any_stmt(std::slice::from_ref(stmt), &|stmt| match stmt.kind {
            StmtKind::Barrier(_) => true,
            StmtKind::Call { function, .. } => self.0.contains(&function),
            _ => false,
        })
    }
}

pub fn run(unit: &mut Unit) {
    let barriers = Barriers::of(unit);
    if barriers.0.is_empty() {
        return;
    }
    let sources = Sources::of(unit);
    let callers_first: Vec<_> = unit
        .functions()
        .iter()
        .rev()
        .map(|(id, _)| *id)
        .filter(|id| barriers.0.contains(id))
        .collect();
    let mut entries: FxHashMap<FunctionId, Entry> = FxHashMap::default();
    for &id in &callers_first {
        let entry = entries.remove(&id).unwrap_or_default();
        let mut rounds = 0..MAX_ROUNDS;
        let uniformity = loop {
            let (function, usage) = (&unit.module.functions[id], &unit.survey(id).usage);
            let uniformity = Uniformity::of(
                function,
                usage,
                &entry,
                &barriers,
                &sources,
                rounds.next().is_none(),
            );
            if uniformity.divergent_jumps.is_empty() {
                break uniformity;
            }
            unit.edit_body(id, |unit, body| {
                jumps::remove_divergent(unit, id, body, &uniformity.divergent_jumps)
            });
        };
        let usage = &unit.survey(id).usage;
        unit.edit_body(id, |unit, body| {
            let active =
                entry.masked.then(|| unit.module.functions[id].add_param("live", TypeId::BOOL));
            mask::Masker::new(unit, id, usage, &uniformity, &mut entries).apply(body, active);
        });
    }
    // Every call was given a mask, before it was known which functions would take one.
    for id in callers_first {
        unit.edit_body(id, |unit, body| {
            walk_stmts_mut(body, &mut |stmt| {
                if let StmtKind::Call { function, arguments, .. } = &mut stmt.kind {
                    arguments.truncate(unit.module.functions[*function].params.len());
                }
            });
        });
    }
}
