//! Why a plan did not run to its end.

use crate::code::Executable;
use crate::machine::Stop;
use crate::options::Progress;
use clport_runtime::words::{counted, grouped};
use clport_source::{Code, Diagnostic};

pub fn describe_stop(
    exe: &Executable,
    stop: Stop,
    step_limit: u64,
    progress: Progress,
) -> Diagnostic {
    match stop {
        Stop::OutOfSteps { group, site } => {
            let message = format!(
                "{} had not ended after {} steps",
                exe.group_name(group),
                grouped(step_limit)
            );
            Diagnostic::error(Code::Timeout, message)
                .label(exe.sites[site as usize], "it was running this")
                .hint(
                    "look for a loop that cannot end; one that waits for another work-item may wait \
                     for ever, here and on a GPU", ).hint("if it is only long, a `--timeout` of some minutes allows more steps")
        }
        Stop::TooManyBarriers { site } => {
            Diagnostic::error(Code::Limit, "a group passes more barriers than `sim` can tell apart")
                .at(exe.sites[site as usize])
                .hint("check the kernel with a smaller range")
        }
        Stop::Watch { .. } | Stop::Follow { .. } | Stop::Serialize | Stop::Abandon => {
            unreachable!("a launch goes on")
        }
        Stop::Cancelled { site } => {
            let message =
                format!("`sim` was stopped in `{}`, after {}", exe.launch.kernel, share(progress));
            Diagnostic::error(Code::Timeout, message)
                .label(exe.sites[site as usize], "it was running this")
                .hint(
                    "allow it more time or use smaller sizes, and look for a loop that cannot end",
                )
        }
    }
}

/// `abandoned` of the groups that were run did not get to their end.
pub fn describe_sample(progress: Progress, abandoned: u64) -> Diagnostic {
    let message = format!("`sim` ran only {}, so it gives findings but no values", share(progress));
    let mut note = Diagnostic::note(Code::Limit, message);
    if abandoned > 0 {
        let groups = counted(abandoned, "group");
        note = note.hint(format!("{groups} of these ran only until an earlier result was needed"));
    }
    note.hint("name it in `--on` to run them all")
}

fn share(progress: Progress) -> String {
    format!("{} of {}", grouped(progress.done), counted(progress.total, "group"))
}
