//! `data-race` and `same-value`.

use super::indexing::{Indexing, Inputs};
use super::{Cause, Conflict, Fault, Finding, Party, rules, verb};
use crate::code::Executable;
use crate::memory::Kind;
use crate::object::{Home, Object};
use clport_source::{Code, Diagnostic};

pub fn race(exe: &Executable, finding: &Finding, conflict: Conflict) -> Diagnostic {
    let element = exe.element_name(finding.address, conflict.size);
    let (me, other) = parties(exe, finding, conflict);
    let is_local = is_local(exe, finding);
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
    let is_one_site = conflict.their_site == finding.site;
    let cause = is_one_site.then(|| wrong_index(exe, finding, conflict)).flatten();
    let may_be_hand_over = exe.features.memory_orders && cause.is_none();
    let diagnostic = diagnostic.hint(cause.unwrap_or_else(|| remedy(conflict, is_one_site, flag)));
    may_be_hand_over
        .then(|| ordering(conflict, space))
        .into_iter()
        .fold(diagnostic, Diagnostic::hint)
}

/// Where the index seems meant to give each work-item its own element, an atomic would hide the fault.
fn wrong_index(exe: &Executable, finding: &Finding, conflict: Conflict) -> Option<String> {
    let is_local = is_local(exe, finding);
    if let Some(dimension) = rules::ignored_dimension(exe) {
        return Some(rules::dimension_hint(dimension));
    }
    let is_store = conflict.kind == conflict.theirs;
    let is_variable = |it: &Object| !it.is_argument && it.ty.lane().is_some();
    if let Some((variable, _)) =
        exe.locate(finding.address).filter(|it| is_local && is_variable(it.0))
        && is_store
        && matches!(finding.fault, Fault::Race(_))
    {
        return Some(format!(
            "a `__local` variable is one for the whole group; for each work-item to have its own \
             `{}`, leave `__local` out, and otherwise let only one of them write",
            variable.name
        ));
    }
    let inputs = Indexing::at(exe, finding.site).inputs;
    if inputs.has(Inputs::DATA | Inputs::UNKNOWN | Inputs::MERGING) {
        return None;
    }
    let is_local_id =
        inputs.has(Inputs::LOCAL_ID) && !inputs.has(Inputs::GLOBAL_ID | Inputs::GROUP_ID);
    if is_store && is_local_id && conflict.cause == Cause::OtherGroup {
        return Some("the index goes by the local id, which starts again from 0 in each group; use `get_global_id`".into());
    }
    let sizes = if is_local { exe.launch.local } else { exe.launch.global };
    let spans_range =
        inputs.has(Inputs::IDS) && (0..3).all(|d| sizes[d] == 1 || inputs.spans(d, is_local));
    (spans_range
        && !inputs.has(Inputs::COUNTER)
        && (is_store || sizes.iter().filter(|&&it| it > 1).count() > 1))
        .then(|| {
            "the index is made of the work-item's ids, yet two of them get the same one; check its \
         formula, and each length in it, as in `y * width + x`"
                .into()
        })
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

fn ordering(conflict: Conflict, space: &str) -> String {
    let is_far = matches!(conflict.cause, Cause::OtherGroup | Cause::HandOver);
    let scope = if is_far { "device" } else { "work_group" };
    format!(
        "if an atomic is meant to order them, it needs `memory_order_release` after the first access \
         and `memory_order_acquire` before the second, both with `memory_scope_{scope}`; it must be \
         in {space} memory too, unless fences name that"
    )
}

pub fn same_value(exe: &Executable, finding: &Finding, conflict: Conflict) -> Diagnostic {
    let element = exe.element_name(finding.address, conflict.size);
    let (me, other) = parties(exe, finding, conflict);
    Diagnostic::note(
        Code::SameValue,
        format!("{other} and {me} store the same value to `{element}`"),
    )
    .at(exe.sites[finding.site as usize])
    .hint(wrong_index(exe, finding, conflict).unwrap_or_else(|| {
        "the result is certain, but every work-item runs the whole kernel; one store would do"
            .into()
    }))
}

fn is_local(exe: &Executable, finding: &Finding) -> bool {
    exe.locate(finding.address).is_some_and(|(object, _)| object.home == Home::Local)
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
