//! Which bytes of an allocation the host has not written.

use super::query::slice;
use crate::{Kernel, Region};
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

pub(super) struct Unwritten {
    /// From the start of each gap to its end.
    gaps: BTreeMap<u64, u64>,
    /// The kernel parameters that took it, and may have filled any of them.
    pub given_to: HashSet<(Kernel, u32)>,
}

/// Rows of bytes within a buffer, or within an image's tightly packed pixels.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub start: u64,
    /// The bytes of a row, the rows of a layer, and the layers.
    pub size: [u64; 3],
    /// From one row to the next, and from one layer.
    pub pitches: [u64; 2],
}

impl Unwritten {
    pub fn new(bytes: u64) -> Self {
        Unwritten { gaps: [(0, bytes)].into(), given_to: HashSet::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.gaps.is_empty()
    }

    pub fn fill(&mut self, bytes: Range<u64>) {
        for gap in self.touching(&bytes).into_iter().filter(|_| !bytes.is_empty()) {
            self.gaps.remove(&gap.start);
            let left = [(gap.start, bytes.start), (bytes.end, gap.end)];
            self.gaps.extend(left.into_iter().filter(|(start, end)| start < end));
        }
    }

    /// Counted from the start of `bytes`.
    pub fn within(&self, bytes: Range<u64>) -> Vec<Range<u64>> {
        let cut = |at: u64| at.clamp(bytes.start, bytes.end) - bytes.start;
        self.touching(&bytes).into_iter().rev().map(|gap| cut(gap.start)..cut(gap.end)).collect()
    }

    /// The last first.
    fn touching(&self, bytes: &Range<u64>) -> Vec<Range<u64>> {
        let before_end = self.gaps.range(..bytes.end).rev().map(|(&start, &end)| start..end);
        before_end.take_while(|gap| gap.end > bytes.start).collect()
    }
}

impl Block {
    pub fn linear(start: usize, bytes: usize) -> Block {
        Block { start: start as u64, size: [bytes as u64, 1, 1], pitches: [0; 2] }
    }

    /// # Safety
    /// `origin` and `size` are null, or point at three numbers.
    pub unsafe fn rectangle(
        origin: *const usize,
        size: *const usize,
        pitches: [usize; 2],
    ) -> Block {
        let ([x, y, z], size) = unsafe { (triple(origin), triple(size)) };
        let or = |given: usize, tight: u64| if given == 0 { tight } else { given as u64 };
        let row = or(pitches[0], size[0]);
        let layer = or(pitches[1], row.saturating_mul(size[1]));
        let start = x.saturating_add(y.saturating_mul(row)).saturating_add(z.saturating_mul(layer));
        Block { start, size, pitches: [row, layer] }
    }

    /// # Safety
    /// As for [`Block::rectangle`], and the pixels lie within `region`.
    pub unsafe fn pixels(region: Region, origin: *const usize, size: *const usize) -> Block {
        let all = region.image.map_or([1; 3], |image| image.size.map(|size| size.max(1)));
        let pixel = region.bytes / all.iter().product::<u64>();
        let pitches = [all[0] as usize, (all[0] * all[1]) as usize];
        let Block { start, size: [x, y, z], pitches } =
            unsafe { Block::rectangle(origin, size, pitches) };
        Block {
            start: start * pixel,
            size: [x * pixel, y, z],
            pitches: pitches.map(|it| it * pixel),
        }
    }

    pub fn bytes(self) -> u64 {
        self.size.into_iter().fold(1, u64::saturating_mul)
    }

    pub fn rows(self) -> impl Iterator<Item = Range<u64>> {
        let Block { start, size: [bytes, rows, layers], pitches: [row, layer] } = self;
        let starts =
            (0..layers).flat_map(move |z| (0..rows).map(move |y| start + z * layer + y * row));
        starts.map(move |start| start..start + bytes)
    }
}

unsafe fn triple(numbers: *const usize) -> [u64; 3] {
    let numbers = unsafe { slice(numbers, 3) };
    [0, 1, 2].map(|at| numbers.get(at).map_or(0, |&number| number as u64))
}
