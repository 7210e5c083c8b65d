//! What one group's local memory held at each barrier.

mod recorder;
mod value;

pub(crate) use recorder::{Recorder, locate_cell};

use crate::Group;
use clport_source::{Code, Span};
use serde::{Deserialize, Serialize};

/// Work-items are named by their place in the group, x first: see [`Trace::local_id`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub kernel: String,
    pub group: Group,
    pub local_size: [u32; 3],
    /// The global id of its first work-item.
    pub first_item: [u32; 3],
    pub dimensions: u32,
    pub objects: Vec<LocalObject>,
    /// One for each barrier, then one for the end of the kernel.
    pub snapshots: Vec<Snapshot>,
    /// Barriers before the first one shown.
    pub earlier_barriers: u64,
    /// Barriers after the last one shown, left out to bound the trace's size.
    pub omitted_barriers: u64,
}

/// Where in a trace a finding can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub group: Group,
    /// As [`Trace::at`] takes it.
    pub moment: u64,
    /// Indexes [`Trace::objects`].
    pub object: usize,
    pub index: usize,
}

/// A `__local` variable or argument.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocalObject {
    pub name: String,
    /// The type of an element, as OpenCL spells it.
    pub element: String,
    /// Its dimensions, outermost first, as declared; none for a lone variable.
    pub shape: Vec<u32>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The barrier's line; `None` at the end of the kernel.
    pub line: Option<u32>,
    pub span: Option<Span>,
    /// For each of [`Trace::objects`], its elements in the order of memory; of a huge one, only the
    /// first.
    pub objects: Vec<Vec<Cell>>,
}

/// One element at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// `7`, `(1.5, ?)`, `{x: 1, y: 2}` or `&matrix[12]`, with `?` for a part that is unset.
    /// `None` if none of it is set.
    pub value: Option<String>,
    /// The value of a finite scalar, for a heat map.
    pub number: Option<f64>,
    /// The last write.
    pub writer: Option<Access>,
    /// That write came after the barrier before.
    pub fresh: bool,
    /// The first few work-items to read it since that write.
    pub readers: Vec<Access>,
    /// How many work-items have read it since that write.
    pub reader_count: u32,
    /// The first few reads by others that came before that write, with no barrier between.
    pub earlier_readers: Vec<Access>,
    /// Likewise, the last write by another.
    pub earlier_writer: Option<Access>,
    /// The findings about it since the barrier before.
    pub faults: Vec<Code>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    pub item: u32,
    pub line: u32,
}

impl Trace {
    /// How many barriers the group passed, kept or not.
    pub fn barriers(&self) -> u64 {
        self.earlier_barriers
            + self.snapshots.len().saturating_sub(1) as u64
            + self.omitted_barriers
    }

    /// The snapshot at a *moment*: a barrier's number from 0, or one more than the last for the end.
    pub fn at(&self, moment: u64) -> Option<&Snapshot> {
        let (end, at_barriers) = self.snapshots.split_last()?;
        if moment == self.barriers() {
            return Some(end);
        }
        at_barriers.get(usize::try_from(moment.checked_sub(self.earlier_barriers)?).ok()?)
    }

    /// The global id of an [`Access::item`] as text, which is how findings name it.
    pub fn global_name(&self, item: u32) -> String {
        let within = self.local_id(item);
        crate::names::id(
            [0, 1, 2].map(|d| self.first_item[d].wrapping_add(within[d])),
            self.dimensions,
        )
    }

    /// The local id of an [`Access::item`].
    pub fn local_id(&self, item: u32) -> [u32; 3] {
        crate::code::coordinates(item.into(), self.local_size)
    }

    /// Its local id as text: `5` or `(3, 1)`.
    pub fn item_name(&self, item: u32) -> String {
        crate::names::id(self.local_id(item), self.dimensions)
    }

    pub fn group_name(&self) -> String {
        crate::names::id(self.group.id, self.dimensions)
    }
}

impl LocalObject {
    /// `tile[3][17]`, for an index into its cells.
    pub fn element_name(&self, index: usize) -> String {
        let mut rest = index;
        let mut subscripts = String::new();
        for &len in self.shape.iter().rev() {
            subscripts.insert_str(0, &format!("[{}]", rest % len as usize));
            rest /= len as usize;
        }
        format!("{}{subscripts}", self.name)
    }
}
