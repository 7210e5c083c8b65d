//! What one group's local memory held at each barrier.

mod recorder;
mod value;

pub(crate) use recorder::Recorder;

use crate::Group;
use clport_source::{Code, Span};
use serde::{Deserialize, Serialize};

/// Work-items are named by their place in the group, x first: see [`Trace::local_id`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub kernel: String,
    pub group: Group,
    pub local_size: [u32; 3],
    pub dimensions: u32,
    pub objects: Vec<LocalObject>,
    /// One for each barrier, then one for the end of the kernel.
    pub snapshots: Vec<Snapshot>,
    /// Barriers after the last one shown, left out to bound the trace's size.
    pub omitted_barriers: u64,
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
    /// The findings about it since the barrier before.
    pub faults: Vec<Code>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    pub item: u32,
    pub line: u32,
}

impl Trace {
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
