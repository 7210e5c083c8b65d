//! The checking interpreter: it runs a plan on the IR, and reports races, unset data and the like.
//!
//! `compile` turns a launch into flat register `code`. A `machine` runs that for one group at a
//! time, over `memory` that remembers who touched it, and keeps a `tally`. `launch` deals groups
//! out to machines, `findings` puts what they found into words, and `session` does all that for
//! each launch of a plan. The results never depend on the number of threads.

mod bytes;
mod code;
mod compile;
mod device;
mod findings;
mod launch;
mod limits;
mod machine;
mod memory;
mod names;
mod object;
mod options;
mod parts;
mod session;
mod sub_groups;
mod tally;
mod trace;
mod traffic;
mod variables;
mod variation;

pub use device::SimDevice;
pub use options::{Excerpt, Group, Options, Progress, Simulation, Watcher};
pub use trace::{Access, Cell, LocalObject, Sighting, Snapshot, Trace};
pub use traffic::{Flow, LineTraffic, ObjectTraffic, Traffic};
pub use variation::Variation;

use clport_ir::Module;
use clport_runtime::Plan;
use clport_source::{Code, Diagnostic, Sources};
use session::Session;

/// Runs every launch. `modules` has one for each of the plan's programs, compiled into `sources`.
pub fn run(
    plan: &Plan,
    modules: &[Module],
    sources: &Sources,
    options: &Options,
    watcher: Watcher,
) -> Simulation {
    Session::new(plan, modules, sources, options, false).run(watcher)
}

/// Runs only these groups, counted with the first dimension fastest. `None` if they do not end, or
/// if the rest of the plan could change what they write, as atomics and further launches can.
pub fn excerpt(
    plan: &Plan,
    modules: &[Module],
    sources: &Sources,
    options: &Options,
    groups: &[u64],
    watcher: Watcher,
) -> Option<Excerpt> {
    Session::new(plan, modules, sources, options, false).excerpt(groups, watcher)
}

/// The trace of one group around one [moment](Trace::at), running no more than leads up to it.
pub fn trace(
    plan: &Plan,
    modules: &[Module],
    sources: &Sources,
    group: Group,
    moment: u64,
    watcher: Watcher,
) -> Result<Trace, Diagnostic> {
    let options = Options { trace: Some(group), trace_moment: moment, ..Options::default() };
    let Simulation { trace, outcome, .. } =
        Session::new(plan, modules, sources, &options, true).run(watcher);
    // What stopped the run is the last of its errors.
    let reason = outcome.diagnostics.into_iter().rfind(Diagnostic::is_error);
    trace.ok_or_else(|| {
        reason.unwrap_or(Diagnostic::error(Code::Job, "that launch is repeated 0 times"))
    })
}
