//! `barrier-divergence`.

use super::Finding;
use crate::code::Executable;
use crate::machine::Lane;
use crate::sub_groups::SubGroups;
use clport_ir::WORK_GROUP_SCRATCH;
use clport_source::{Code, Diagnostic};

pub fn describe(exe: &Executable, finding: &Finding, arrived: usize) -> Diagnostic {
    let (group, absent) =
        (exe.group_name(finding.group), exe.item_name(finding.group, finding.lane));
    let all: u32 = exe.size_of_group(finding.group).iter().product();
    let message =
        format!("this barrier is reached by only {arrived} of the {all} work-items of {group}");
    Diagnostic::error(Code::BarrierDivergence, message)
        .label(exe.sites[finding.site as usize], format!("{absent} does not get here"))
        .hint(
            "all of a group must reach a barrier, or none, and as often; put the work under the \
             condition and the barrier after it, and do not `return` or `break` early",
        )
}

pub fn of_sub_group(exe: &Executable, finding: &Finding, arrived: usize, all: usize) -> Diagnostic {
    let (group, absent) =
        (exe.group_name(finding.group), exe.item_name(finding.group, finding.lane));
    let sub_group = SubGroups::of(exe, finding.group).number(finding.lane);
    let message = format!(
        "this call is reached by only {arrived} of the {all} work-items of sub-group {sub_group} of {group}"
    );
    Diagnostic::error(Code::BarrierDivergence, message)
        .label(exe.sites[finding.site as usize], format!("{absent} does not get here"))
        .hint(
            "all of a sub-group must make it together, or none; take it out of the condition, or \
             use a `sub_group_non_uniform_` function, which is over those that come",
        )
}

pub fn of_argument(
    exe: &Executable,
    finding: &Finding,
    first: Lane,
    given: [i32; 2],
) -> Diagnostic {
    let [item, first] = [finding.lane, first].map(|lane| exe.item_name(finding.group, lane));
    let [own, other] = given;
    let message =
        format!("{item} gives this call {own}, and {first} of the same sub-group gives {other}");
    Diagnostic::error(Code::BarrierDivergence, message).at(exe.sites[finding.site as usize]).hint(
        "a broadcast or a rotation needs one index or distance from all, and some devices take only \
         the first; `sub_group_shuffle` lets each work-item choose its own",
    )
}

pub fn is_in_scratch(exe: &Executable, finding: &Finding) -> bool {
    let object = exe.locate(finding.address).map(|it| it.0);
    object.is_some_and(|it| it.span.is_none() && it.name.starts_with(WORK_GROUP_SCRATCH))
}

/// For a race on that array, or a read of it while it is unset.
pub fn of_work_group_function(exe: &Executable, finding: &Finding) -> Diagnostic {
    let item = exe.item_name(finding.group, finding.lane);
    let message = match finding.fault.code() {
        Code::DataRace => format!("{item} does not make this call as the rest of its group does"),
        _ => format!("{item} takes a value from a work-item that is not there"),
    };
    Diagnostic::error(finding.fault.code(), message).at(exe.sites[finding.site as usize]).hint(
        "all of a group must call a work-group function together, and a broadcast with one id, \
         which is less than `get_local_size`",
    )
}
