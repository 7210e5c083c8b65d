//! The shape of the device's groups. With no local memory and no barrier, it need not be the launch's.

use super::gang::Gang;
use super::launch::fits;
use crate::options::Effort;
use crate::survey::{Form, Survey};
use crate::unit::{Home, Unit};
use crate::{Launch, Target, Value};
use clport_ir::{GlobalId, Kernel, ParameterKind, Query, Scalar, Space};

/// A smaller group leaves part of a SIMD unit idle.
const FEWEST_ITEMS: u32 = 64;
/// In work-items. A row of bytes that is so long fills a cache line.
const FULL_ROW: u32 = 128;
/// In invocations.
const FULL_GROUP: u32 = 256;

/// A group that is too large and whose work-items do meet is left to [`super::gang`].
pub fn size_on_device(
    unit: &Unit,
    kernel: &Kernel,
    launch: &Launch,
    target: &Target,
    effort: Effort,
) -> [u32; 3] {
    let has_local = unit.module.globals.iter().any(|(_, global)| global.space == Space::Local)
        || kernel.params.iter().any(|param| matches!(param.kind, ParameterKind::Local { .. }));
    if has_local || unit.has(Form::Barrier) || unit.has(Form::SubGroup) {
        return launch.local;
    }
    let size = cut_to_fit(launch.local, target);
    // Work-items that wait for one another in different groups might not get on in one.
    let may_wait = unit.has(Form::Atomic) || unit.has(Form::Fence);
    // A driver that cuts loops gives a whole group one allowance.
    if effort < Effort::Tuned || may_wait || target.cuts_loops {
        return size;
    }
    let faster = widened(size, launch.global[0], writes_pieces(kernel));
    if fits(faster, target) { faster } else { size }
}

/// A gang leaves its group fewer invocations, and a device starts small groups no faster than large ones. So
/// where the kernel cannot tell, the group takes in more work-items.
pub fn refilled(unit: &Unit, gang: Gang, launch: Option<&Launch>, target: &Target) -> [u32; 3] {
    let sees_group = |survey: &Survey| {
        let is_telling = |id: &GlobalId| {
            unit.module.globals[*id].space == Space::Local
                || matches!(unit.homes.get(id), Some(Home::Value(Value::FirstGroup)))
        };
        survey.has(Form::Barrier)
            || [Query::LocalId, Query::GroupId, Query::NumGroups].iter().any(|&it| survey.asks(it))
            || survey.globals.iter().any(is_telling)
    };
    let mut size = unit.group_size.map(|extent| extent.size);
    let is_free = !target.cuts_loops && !unit.functions().iter().any(|it| sees_group(&it.1));
    let Some(launch) = launch.filter(|_| is_free) else { return size };
    let suits =
        |fewer: [u32; 3]| fewer.iter().product::<u32>() <= FULL_GROUP && fits(fewer, target);
    for d in [0, 1] {
        let mut larger = size;
        while launch.global[d].is_multiple_of(larger[d])
            && gang.invocations(larger).is_some_and(suits)
        {
            size = larger;
            larger[d] *= 2;
        }
    }
    size
}

fn cut_to_fit(mut size: [u32; 3], target: &Target) -> [u32; 3] {
    while !fits(size, target) {
        let over = (0..3).find(|&d| size[d] > target.max_group_size[d]);
        let Some(d) = over.or((0..3).rfind(|&d| size[d] > 1)) else { break };
        let below = (size[d] / 2).min(target.max_group_size[d]);
        size[d] = (1..=below).rfind(|&part| size[d].is_multiple_of(part)).unwrap_or(1);
    }
    size
}

fn writes_pieces(kernel: &Kernel) -> bool {
    kernel.params.iter().any(|param| match param.kind {
        ParameterKind::Buffer { element, is_const: false } => {
            element.lanes() == 1 && element.lane().map(Scalar::size).is_some_and(|size| size < 4)
        }
        _ => false,
    })
}

/// A gang that merges bytes takes four work-items from a row, so their rows become that much longer,
/// and fewer.
fn widened([mut x, mut y, z]: [u32; 3], width: u32, writes_pieces: bool) -> [u32; 3] {
    while x * y * z < FEWEST_ITEMS && width.is_multiple_of(2 * x) {
        x *= 2;
    }
    for _ in 0..2 {
        if writes_pieces && x < FULL_ROW && y.is_multiple_of(2) && width.is_multiple_of(2 * x) {
            (x, y) = (2 * x, y / 2);
        }
    }
    [x, y, z]
}

#[cfg(test)]
mod tests {
    use super::widened;

    #[test]
    fn a_group_grows_only_as_far_as_divides_the_launch() {
        assert_eq!(widened([1, 1, 1], 1 << 20, false), [64, 1, 1]);
        assert_eq!(widened([3, 2, 1], 3 * 4 * 1001, false), [12, 2, 1]);
        assert_eq!(widened([16, 16, 1], 4096, false), [16, 16, 1]);
        assert_eq!(widened([16, 16, 1], 4096, true), [64, 4, 1]);
        assert_eq!(widened([16, 16, 1], 32 * 1001, true), [32, 8, 1]);
        assert_eq!(widened([16, 3, 2], 4096, true), [16, 3, 2]);
    }
}
