//! Follows one group's accesses to local memory, and takes the snapshots.

use super::{Access, Cell, LocalObject, Snapshot, Trace, value};
use crate::code::{Executable, Site};
use crate::launch::Traced;
use crate::memory::{Memory, Request, Targets};
use crate::object::{Home, Object, split};
use clport_ir::{Type, TypeId};
use clport_source::{Sources, Span};
use std::ops::Range;

/// Past this many cells in all snapshots, or this many snapshots, only one stretch of barriers
/// and the end are kept.
const MAX_CELLS: usize = 200_000;
const MAX_SNAPSHOTS: usize = 1000;
const MAX_LISTED_READERS: usize = 8;

pub struct Recorder<'a> {
    exe: &'a Executable<'a>,
    sources: &'a Sources,
    trace: Trace,
    /// One for each of the trace's objects.
    followed: Vec<Followed>,
    /// The barriers to keep, and how many have passed.
    kept: Range<u64>,
    passed: u64,
}

struct Followed {
    object: usize,
    element: TypeId,
    stride: u32,
    /// All but their values, which are read when a snapshot is taken.
    cells: Vec<Cell>,
    /// For each cell, a bit for each work-item that has read it. Empty while none has.
    readers: Vec<Vec<u64>>,
    /// For each cell, the first few work-items to read it since the last barrier.
    recent_readers: Vec<Vec<Access>>,
    /// The cells that were used since the last barrier.
    touched: Vec<usize>,
}

impl<'a> Recorder<'a> {
    pub fn new(exe: &'a Executable<'a>, sources: &'a Sources, traced: Traced) -> Self {
        let (objects, followed): (_, Vec<_>) =
            shown(exe).map(|(id, object)| follow(exe, id, object)).unzip();
        let cells: usize = followed.iter().map(|followed| followed.cells.len()).sum();
        let stretch = (MAX_CELLS / cells.max(1)).clamp(1, MAX_SNAPSHOTS) as u64;
        let first = traced.moment - traced.moment % stretch;
        let trace = Trace {
            kernel: exe.launch.kernel.clone(),
            group: traced.group,
            local_size: exe.launch.local,
            first_item: exe.global_id(traced.index, 0),
            dimensions: exe.launch.dimensions,
            objects,
            snapshots: Vec::new(),
            earlier_barriers: 0,
            omitted_barriers: 0,
        };
        Recorder {
            exe,
            sources,
            trace,
            followed,
            kept: first..first.saturating_add(stretch),
            passed: 0,
        }
    }

    fn line(&self, span: Span) -> u32 {
        self.sources.locate(span).map_or(0, |location| location.line)
    }

    pub fn access(&mut self, targets: &Targets, request: Request) {
        let line = self.line(self.exe.sites[request.site as usize]);
        for batch in targets.batches() {
            let Some(followed) = self.followed.iter_mut().find(|it| it.object == batch.object)
            else {
                continue;
            };
            for spot in batch.spots {
                let end = (spot.offset + request.size).div_ceil(followed.stride) as usize;
                for index in (spot.offset / followed.stride) as usize..end.min(followed.cells.len())
                {
                    followed.touch(index, Access { item: spot.lane, line }, request.kind.writes());
                }
            }
        }
    }

    pub fn barrier(&mut self, site: Site, memory: &mut Memory) {
        if self.kept.contains(&self.passed) {
            self.snapshot(Some(self.exe.sites[site as usize]), memory);
        } else if self.passed < self.kept.start {
            self.trace.earlier_barriers += 1;
            memory.checker.marks.iter_mut().for_each(|marks| marks.clear());
        } else {
            self.trace.omitted_barriers += 1;
        }
        self.followed.iter_mut().for_each(Followed::pass_barrier);
        self.passed += 1;
    }

    pub fn finish(mut self, memory: &mut Memory) -> Trace {
        self.snapshot(None, memory);
        self.trace
    }

    fn snapshot(&mut self, span: Option<Span>, memory: &mut Memory) {
        for (address, code) in memory.checker.marks.iter_mut().flat_map(|marks| marks.drain()) {
            let (object, offset) = split(address);
            let cell =
                self.followed.iter_mut().find(|it| it.object == object).and_then(|followed| {
                    followed.cells.get_mut(usize::try_from(offset).ok()? / followed.stride as usize)
                });
            if let Some(cell) = cell
                && let Err(place) = cell.faults.binary_search(&code)
            {
                cell.faults.insert(place, code);
            }
        }
        let objects = self.followed.iter_mut().map(|it| it.snapshot(self.exe, memory)).collect();
        let line = span.map(|span| self.line(span));
        self.trace.snapshots.push(Snapshot { line, span, objects });
    }
}

/// The `__local` objects that a trace has, with their numbers among all objects.
fn shown<'a>(exe: &'a Executable) -> impl Iterator<Item = (usize, &'a Object)> {
    exe.objects
        .iter()
        .enumerate()
        .filter(|(_, object)| object.home == Home::Local && !object.is_ours())
}

/// The object of a trace, and the cell of that, at an address.
pub fn locate_cell(exe: &Executable, address: u64) -> Option<(usize, usize)> {
    let (id, offset) = split(address);
    let (position, (_, object)) = shown(exe).enumerate().find(|(_, it)| it.0 == id)?;
    let offset = u32::try_from(offset).ok().filter(|&offset| offset < object.size)?;
    let index = (offset / exe.module.types.size(layout(exe, object).0).max(1)) as usize;
    (index < MAX_CELLS).then_some((position, index))
}

/// The type of its cells, and its dimensions.
fn layout(exe: &Executable, object: &Object) -> (TypeId, Vec<u32>) {
    let types = &exe.module.types;
    let mut element =
        if object.ty == TypeId::VOID { TypeId::scalar(clport_ir::Scalar::U8) } else { object.ty };
    let outermost = object.is_argument.then(|| object.size / types.size(element).max(1));
    let mut shape: Vec<_> = outermost.into_iter().collect();
    while let Type::Array(inner, len) = types[element] {
        shape.push(len);
        element = inner;
    }
    (element, shape)
}

fn follow(exe: &Executable, id: usize, object: &Object) -> (LocalObject, Followed) {
    let (types, (element, shape)) = (&exe.module.types, layout(exe, object));
    let len = shape.iter().product::<u32>().min(MAX_CELLS as u32) as usize;
    let followed = Followed {
        object: id,
        element,
        stride: types.size(element).max(1),
        cells: vec![Cell::default(); len],
        readers: vec![Vec::new(); len],
        recent_readers: vec![Vec::new(); len],
        touched: Vec::new(),
    };
    (
        LocalObject {
            name: object.name.clone(),
            element: types.name(element),
            shape,
            span: object.span,
        },
        followed,
    )
}

impl Followed {
    fn touch(&mut self, index: usize, access: Access, is_write: bool) {
        let (cell, readers) = (&mut self.cells[index], &mut self.readers[index]);
        let recent = &mut self.recent_readers[index];
        if !cell.fresh && recent.is_empty() {
            self.touched.push(index);
        }
        let is_other = |other: &Access| other.item != access.item;
        if is_write {
            let before = [cell.writer, cell.earlier_writer].into_iter().flatten();
            cell.earlier_writer = before.filter(|_| cell.fresh).find(is_other);
            cell.earlier_readers = recent.iter().copied().filter(is_other).collect();
            (cell.writer, cell.fresh, cell.reader_count) = (Some(access), true, 0);
            cell.readers.clear();
            return readers.clear();
        }
        if recent.len() < MAX_LISTED_READERS && recent.iter().all(is_other) {
            recent.push(access);
        }
        let (word, bit) = (access.item as usize / 64, 1 << (access.item % 64));
        readers.resize(readers.len().max(word + 1), 0);
        if readers[word] & bit == 0 {
            readers[word] |= bit;
            cell.reader_count += 1;
            cell.readers.extend((cell.readers.len() < MAX_LISTED_READERS).then_some(access));
        }
    }

    fn pass_barrier(&mut self) {
        for index in self.touched.drain(..) {
            self.cells[index].fresh = false;
            self.recent_readers[index].clear();
        }
    }

    fn snapshot(&mut self, exe: &Executable, memory: &Memory) -> Vec<Cell> {
        let size = exe.module.types.size(self.element);
        let take = |(index, cell): (u32, &mut Cell)| {
            let offsets = index * size..(index + 1) * size;
            let bytes: Vec<_> = offsets.map(|at| memory.local_byte(self.object, at)).collect();
            let value =
                bytes.iter().any(Option::is_some).then(|| value::text(exe, self.element, &bytes));
            let taken = Cell { value, number: value::number(self.element, &bytes), ..cell.clone() };
            cell.faults.clear();
            taken
        };
        (0..).zip(&mut self.cells).map(take).collect()
    }
}
