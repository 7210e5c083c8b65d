//! Which sub-group each work-item of a group is in.

use crate::code::{Executable, coordinates};
use crate::machine::Lane;

#[derive(Clone, Copy)]
pub struct SubGroups {
    pub size: u32,
    /// The size of this group, which may be a smaller last one, and the launch's local size.
    own: [u32; 3],
    whole: [u32; 3],
}

impl SubGroups {
    pub fn of(exe: &Executable, group: u64) -> SubGroups {
        SubGroups {
            size: exe.sub_group_size,
            own: exe.size_of_group(group),
            whole: exe.launch.local,
        }
    }

    /// Its `get_local_linear_id()`.
    pub fn index(self, lane: Lane) -> u32 {
        if self.own == self.whole {
            return lane;
        }
        let [x, y, z] = coordinates(lane.into(), self.whole);
        (z * self.own[1] + y) * self.own[0] + x
    }

    pub fn number(self, lane: Lane) -> u32 {
        self.index(lane) / self.size
    }

    /// Within its sub-group.
    pub fn place(self, lane: Lane) -> u32 {
        self.index(lane) % self.size
    }

    /// Cuts lanes, which are in order, where a sub-group ends.
    pub fn split(self, lanes: &[Lane]) -> impl Iterator<Item = &[Lane]> {
        lanes.chunk_by(move |&a, &b| self.number(a) == self.number(b))
    }
}
