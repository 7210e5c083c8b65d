//! `uninitialized`.

use super::{Decision, Finding};
use crate::code::{Executable, Site};
use crate::object::{ABSENT_LANE, Home, Object};
use clport_source::{Code, Diagnostic};

pub fn describe(
    exe: &Executable,
    finding: &Finding,
    decision: Decision,
    used_at: Site,
) -> Diagnostic {
    let element = exe.element_name(finding.address, 1);
    let item = exe.item_name(finding.group, finding.lane);
    let consequence = match decision {
        Decision::Branch => "decides a branch",
        Decision::Address(_) => "goes into an address",
        Decision::Store => "reaches global memory",
        Decision::PartialStore => "reaches global memory beside others that are set",
        Decision::Printf => "is printed",
    };
    let function = exe.locate(finding.address).map(|it| it.0).filter(|it| is_result(exe, it));
    let is_shuffled = exe.locate(finding.address).is_some_and(|it| it.0.name == ABSENT_LANE);
    let source = match function {
        _ if is_shuffled => "takes a value from a work-item that is not there".into(),
        Some(Object { name, home: Home::Nowhere, .. }) => {
            format!("calls `{name}`, which ends with no `return`")
        }
        _ => format!("reads `{element}`, which was never set"),
    };
    let message = format!("{item} {source}, and the value {consequence}");
    let mut diagnostic = Diagnostic::error(Code::Uninitialized, message)
        .label(exe.sites[finding.site as usize], "read here");
    if used_at != finding.site {
        diagnostic =
            diagnostic.label(exe.sites[used_at as usize], format!("it {consequence} here"));
    }
    if let Some(Object { name, span, .. }) = function {
        let hint = format!("return a value, with all of it set, on every path through `{name}`");
        return diagnostic.label(*span, "defined here").hint(hint);
    }
    match exe.locate(finding.address) {
        _ if is_shuffled => diagnostic.hint(format!(
            "the work-item that is named must be in the sub-group, which has at most {}, and must \
             make the same call; shuffle outside the condition, and test the index before the value is used",
            exe.sub_group_size
        )),
        _ if decision == Decision::PartialStore => {
            diagnostic.hint("that is harmless if nothing reads that part; else set it")
        }
        Some((object, _)) => diagnostic.hint(hint(object)),
        None => diagnostic,
    }
}

/// Whether it stands for what a function returns.
fn is_result(exe: &Executable, object: &Object) -> bool {
    exe.module.functions.iter().any(|(_, it)| it.span == object.span && it.name == object.name)
}

fn hint(object: &Object) -> String {
    let name = &object.name;
    match object.home {
        Home::Local => format!(
            "local memory starts as garbage in every group{}; `{name}` holds only what this group's \
             own work-items have written to it, so fill each element that is read, then call `barrier`",
            if object.is_argument { ", and the host can give it only a size" } else { "" }
        ),
        Home::Buffer { .. } => format!(
            "a new buffer holds garbage on a real device; give `{name}` content first, as \
             `fill = 0` does in a job, or write it in an earlier launch"
        ),
        _ => format!(
            "a private variable starts as garbage; give `{name}` a value where it is declared"
        ),
    }
}
