//! The checking interpreter: it runs a plan on the IR, and reports races, unset data and the like.

mod options;
mod trace;
mod traffic;

pub use options::{Group, Options, Progress, Simulation, Watcher};
pub use trace::{Access, Cell, LocalObject, Snapshot, Trace};
pub use traffic::{Flow, LineTraffic, ObjectTraffic, Traffic};

use clport_ir::Module;
use clport_job::{Outcome, Plan};
use clport_source::{Code, Diagnostic, Sources};

/// Runs every launch. `modules` has one for each of the plan's programs, compiled into `sources`.
pub fn run(_: &Plan, _: &[Module], _: &Sources, _: &Options, _: Watcher) -> Simulation {
    let refusal = Diagnostic::error(Code::Unsupported, "`sim` cannot run kernels yet");
    Simulation { outcome: Outcome::failed("interpreter", refusal), ..Simulation::default() }
}

/// The trace of one group, running no more than leads up to it.
pub fn trace(
    _: &Plan,
    _: &[Module],
    _: &Sources,
    _: Group,
    _: Watcher,
) -> Result<Trace, Diagnostic> {
    Err(Diagnostic::error(Code::Unsupported, "`sim` cannot run kernels yet"))
}
