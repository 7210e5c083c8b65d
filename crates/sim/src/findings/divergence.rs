//! `barrier-divergence`.

use super::Finding;
use crate::code::Executable;
use crate::sub_groups::SubGroups;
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
