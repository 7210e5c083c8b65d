//! What is known of the launches that a shader serves.

use super::interval::Interval;
use crate::family::Family;
use crate::{Argument, Launch, Memory, Target};
use clport_ir::{BinaryOp, Kernel, Query, Scalar};

/// No device has larger groups.
const MOST_GROUP_ITEMS: u32 = 1024;
/// Of an object that is no buffer.
const MOST_VARIABLE_BYTES: u64 = 1 << 30;
const MOST_BUFFER_BYTES: u64 = 1 << 32;

pub struct Launches {
    /// In bytes.
    pub largest_object: u64,
    local: [Interval; 3],
    groups: [Interval; 3],
    global: [Interval; 3],
    offset: [Interval; 3],
    last_id: u32,
}

fn exactly(value: u32) -> Interval {
    Interval::new(value.into(), value.into())
}

fn up_to(most: u32) -> [Interval; 3] {
    [Interval::new(1, most.into()); 3]
}

impl Launches {
    pub fn of(kernel: &Kernel, launch: Option<&Launch>, target: &Target) -> Launches {
        let bytes = |argument: &Argument| match *argument {
            Argument::Buffer(Memory { bytes, .. }) => bytes,
            _ => 0,
        };
        let any_size = up_to(target.max_group_items.max(MOST_GROUP_ITEMS));
        let local = launch.map(|launch| launch.local).or(kernel.required_group_size);
        let local = local.map_or(any_size, |size| size.map(exactly));
        let groups = launch.map_or(up_to(target.max_groups), |it| it.groups().map(exactly));
        Launches {
            largest_object: launch.map_or(MOST_BUFFER_BYTES, |launch| {
                launch.arguments.iter().map(bytes).fold(MOST_VARIABLE_BYTES, u64::max)
            }),
            local,
            groups,
            global: [0, 1, 2]
                .map(|d| Interval::binary(BinaryOp::Multiply, Scalar::I64, local[d], groups[d])),
            offset: launch.map_or([0; 3], |launch| launch.offset).map(exactly),
            last_id: u32::MAX,
        }
    }

    pub fn in_family(family: &Family) -> Launches {
        let last_id = family.last_id();
        Launches {
            largest_object: MOST_BUFFER_BYTES,
            local: family.local().map_or(up_to(MOST_GROUP_ITEMS), |size| size.map(exactly)),
            groups: up_to(last_id.saturating_add(1)),
            global: up_to(last_id.saturating_add(1)),
            offset: [Interval::new(0, last_id.into()); 3],
            last_id,
        }
    }

    /// In one group.
    pub fn most_items(&self) -> u32 {
        let items = |end: fn(&Interval) -> i128| self.local.iter().map(end).product::<i128>();
        let most = items(|it| it.high).min(MOST_GROUP_ITEMS.into()).max(items(|it| it.low));
        most.try_into().unwrap_or(u32::MAX)
    }

    pub fn answers(&self, query: Query, d: usize) -> Interval {
        let (local, groups, global, offset) =
            (self.local[d], self.groups[d], self.global[d], self.offset[d]);
        match query {
            Query::GlobalId => {
                Interval::new(offset.low, (offset.high + global.high - 1).min(self.last_id.into()))
            }
            Query::LocalId => Interval::new(0, local.high - 1),
            Query::GroupId => Interval::new(0, groups.high - 1),
            Query::GlobalSize => global,
            Query::LocalSize | Query::EnqueuedLocalSize => local,
            Query::NumGroups => groups,
            Query::GlobalOffset => offset,
            Query::SubGroupSize => Interval::new(1, 128),
            Query::WorkDim => Interval::new(1, 3),
        }
    }
}
