//! `data-race` and `same-value`.

use super::{Cause, Conflict, Finding, Party, verb};
use crate::code::Executable;
use crate::memory::Kind;
use crate::object::Home;
use clport_source::{Code, Diagnostic};

pub fn race(exe: &Executable, finding: &Finding, conflict: Conflict) -> Diagnostic {
    let element = exe.element_name(finding.address, conflict.size);
    let (me, other) = parties(exe, finding, conflict);
    let is_local =
        exe.locate(finding.address).is_some_and(|(object, _)| object.home == Home::Local);
    let (space, flag) = match is_local {
        true => ("local", "CLK_LOCAL_MEM_FENCE"),
        false => ("global", "CLK_GLOBAL_MEM_FENCE"),
    };
    let (mine, theirs) = (verb(conflict.kind), verb(conflict.theirs));
    let what = match (conflict.kind, conflict.theirs) {
        (Kind::Write, Kind::Write) => {
            format!("{other} and {me} write different values to `{element}`")
        }
        _ => format!("{me} {mine} `{element}` and {other} {theirs} it"),
    };
    let why = match conflict.cause {
        Cause::NoBarrier => ", with no barrier between".into(),
        Cause::WrongFence { .. } => {
            format!(", and the barrier between them does not fence {space} memory")
        }
        Cause::OtherGroup => String::new(),
        Cause::HandOver => ", ordered only by a fence and an atomic".into(),
    };
    let mut diagnostic = Diagnostic::error(Code::DataRace, what + &why)
        .label(exe.sites[finding.site as usize], format!("{me} {mine} it here"))
        .label(exe.sites[conflict.their_site as usize], format!("{other} {theirs} it here"));
    if let Cause::WrongFence { barrier, .. } = conflict.cause {
        diagnostic = diagnostic.label(exe.sites[barrier as usize], format!("this lacks `{flag}`"));
    }
    let is_copy =
        [finding.site, conflict.their_site].iter().any(|it| exe.group_copies.contains(it));
    if is_copy && conflict.cause != Cause::OtherGroup {
        return diagnostic.hint("any work-item may carry out any part of an asynchronous copy; put a barrier before it, \
             and `wait_group_events` after it");
    }
    diagnostic.hint(remedy(conflict, conflict.their_site == finding.site, flag))
}

fn remedy(conflict: Conflict, is_one_site: bool, flag: &str) -> String {
    match conflict.cause {
        Cause::HandOver => {
            "this works on many devices, but neither OpenCL 1.2 nor WebGPU promises \
            it; a barrier within a group, or a second launch between groups, is certain"
                .into()
        }
        Cause::WrongFence { .. } => format!(
            "add `{flag}` to the barrier's flags; the WGSL has that fence already, but an OpenCL \
             driver may leave it out"
        ),
        _ if is_one_site && conflict.kind == conflict.theirs => "either may come last; give each \
            work-item an element of its own, let only one of them write, or use an atomic"
            .into(),
        _ if is_one_site => "several work-items update one element, so updates get lost; use an \
            atomic such as `atomic_add`, or give each an element of its own and combine them later"
            .into(),
        Cause::OtherGroup => {
            "groups run in any order, and a barrier holds back only its own group; \
            split the kernel into two launches, write to a second buffer, or use an atomic"
                .into()
        }
        Cause::NoBarrier => format!(
            "work-items do not run in step, even within a warp; put `barrier({flag});` between the \
             two accesses, where the whole group reaches it"
        ),
    }
}

pub fn same_value(exe: &Executable, finding: &Finding, conflict: Conflict) -> Diagnostic {
    let element = exe.element_name(finding.address, conflict.size);
    let (me, other) = parties(exe, finding, conflict);
    Diagnostic::note(
        Code::SameValue,
        format!("{other} and {me} store the same value to `{element}`"),
    )
    .at(exe.sites[finding.site as usize])
    .hint("the result is certain, but every work-item runs the whole kernel; one store would do")
}

fn parties(exe: &Executable, finding: &Finding, conflict: Conflict) -> (String, String) {
    let in_group =
        |group, lane| format!("{} of {}", exe.item_name(group, lane), exe.group_name(group));
    let copy = |site| exe.group_copies.contains(&site).then(|| "an asynchronous copy".to_string());
    let me = exe.item_name(finding.group, finding.lane);
    let (me, other) = match conflict.party {
        Party::Item { group, lane } if group == finding.group => (me, exe.item_name(group, lane)),
        Party::Item { group, lane } => {
            (in_group(finding.group, finding.lane), in_group(group, lane))
        }
        Party::Neighbour => (me, "another work-item".into()),
        Party::OtherGroup => (me, "a work-item of another group".into()),
    };
    (copy(finding.site).unwrap_or(me), copy(conflict.their_site).unwrap_or(other))
}
