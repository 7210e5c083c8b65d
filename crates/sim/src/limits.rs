//! What `sim` refuses to run, so that no launch can exhaust the machine.

use crate::code::Executable;
use crate::memory::Layout;
use crate::object::{Home, MAX_OBJECTS};
use clport_source::{Code, Diagnostic};

const MAX_GROUP_SIZE: u64 = 1 << 16;
const MAX_LOCAL_BYTES: u64 = 16 << 20;
/// For a whole group, registers included.
const MAX_PRIVATE_BYTES: u64 = 256 << 20;
/// Each place that copies a struct lists its scalars.
pub const MAX_COPIED_BYTES: u64 = 16 << 20;
/// Past so many, a finding is kept only if it is of a new kind.
pub const MAX_FINDINGS: usize = 300;
/// For the groups that run side by side.
const ALL_GROUPS_BYTES: u64 = 64 << 20;
/// Of `printf` output from one plan.
pub const MAX_PRINTED_BYTES: usize = 4 << 20;

pub fn check(exe: &Executable) -> Result<(), Diagnostic> {
    let items = exe.launch.local.iter().fold(1u64, |items, &n| items.saturating_mul(n.into()));

    let needs = [
        ("work-items in a group", items, MAX_GROUP_SIZE),
        ("bytes of local memory", exe.bytes_in(Home::Local), MAX_LOCAL_BYTES),
        (
            "bytes of private memory for a group",
            exe.private_bytes().saturating_mul(items),
            MAX_PRIVATE_BYTES,
        ),
        ("bytes of structs copied whole", exe.copied_bytes, MAX_COPIED_BYTES),
        ("variables in memory", exe.objects.len() as u64, MAX_OBJECTS as u64),
    ];
    let refusal = match needs.into_iter().find(|(_, need, most)| need > most) {
        Some((what, need, most)) => format!("this launch needs {need} {what}; `sim` takes {most}"),
        None if Layout::new(exe).is_some() => return Ok(()),
        None => format!("{} work-items are too many for `sim`", exe.launch.work_items()),
    };
    let hint = "check the kernel with smaller sizes, and run these on another engine";
    Err(Diagnostic::error(Code::Limit, refusal).at(exe.launch.span).hint(hint))
}

/// As many of `wanted` threads as can each have a group's memory.
pub fn threads(exe: &Executable, wanted: usize) -> usize {
    // Private bytes have unset bits beside them, and local bytes have stamps.
    let each = 2 * exe.private_bytes() * exe.group_size() as u64 + 17 * exe.bytes_in(Home::Local);
    wanted.min((ALL_GROUPS_BYTES / each).max(1) as usize)
}
