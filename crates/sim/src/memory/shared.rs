//! What all the groups of a launch have in common.

use super::contents::{Contents, Fixed};
use super::stamp::Layout;
use super::watched::{Pages, Watched};
use crate::code::Executable;
use crate::launch::Task;
use crate::object::{Home, Object};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub struct Shared<'a> {
    pub exe: &'a Executable<'a>,
    pub task: &'a Task<'a>,
    pub(super) layout: Layout,
    /// By object, as are the next three.
    pub(super) granules: &'a [Option<u32>],
    pub(super) followed: &'a [bool],
    pub(super) views: Vec<View<'a>>,
    pub read_bytes: Vec<ByteSet>,
}

pub enum View<'a> {
    /// Each group or work-item has its own.
    Own,
    /// Nothing writes it, so nothing can race on it.
    Fixed(Fixed<'a>),
    Watched(Watched<'a>),
}

impl<'a> Shared<'a> {
    /// `granules` has a size for each object that is to be watched.
    pub fn new(
        exe: &'a Executable<'a>,
        task: &'a Task<'a>,
        buffers: &'a [Contents],
        granules: &'a [Option<u32>],
        followed: &'a [bool],
    ) -> Self {
        let view = |(object, granule): (&'a Object, &Option<u32>)| match (&object.home, *granule) {
            (Home::Buffer { index, .. }, Some(granule)) => {
                View::Watched(Watched::new(object.size, granule, Some(buffers[*index].view())))
            }
            (Home::Buffer { index, .. }, None) => View::Fixed(buffers[*index].view()),
            (Home::Constant(bytes), _) => View::Fixed(Fixed { bytes, unset: &[] }),
            _ => View::Own,
        };
        let views = exe.objects.iter().zip(granules).map(view).collect();
        let read_bytes = exe.objects.iter().map(|object| {
            let is_counted = matches!(object.home, Home::Buffer { .. }) && task.is_first_round;
            ByteSet::new(if is_counted { object.size } else { 0 })
        });
        let layout = Layout::new(exe).expect("the launch is within the limits");
        Shared { exe, task, layout, granules, followed, views, read_bytes: read_bytes.collect() }
    }

    /// What was written, by the plan's buffer.
    pub fn into_changes(self) -> Vec<(usize, Pages)> {
        let change = |(view, object): (View, &Object)| match (view, &object.home) {
            (View::Watched(watched), Home::Buffer { index, .. }) => Some((*index, watched.pages)),
            _ => None,
        };
        self.views.into_iter().zip(self.exe.objects.iter()).filter_map(change).collect()
    }
}

/// A bit for each byte of an object, or none if nobody is counting.
pub struct ByteSet(Box<[AtomicU32]>);

impl ByteSet {
    fn new(size: u32) -> Self {
        ByteSet((0..size.div_ceil(32)).map(|_| AtomicU32::new(0)).collect())
    }

    pub fn is_counting(&self) -> bool {
        !self.0.is_empty()
    }

    /// Adds `size` bytes from each of `starts`.
    #[inline]
    pub fn add(&self, starts: impl Iterator<Item = u32>, size: u32) {
        // Neighbours mostly read on from each other, and are then added as one run.
        let mut run = 0..0;
        for start in starts {
            if !(run.start..=run.end).contains(&start) {
                self.add_run(std::mem::replace(&mut run, start..start));
            }
            run.end = run.end.max(start + size);
        }
        self.add_run(run);
    }

    #[inline]
    fn add_run(&self, std::ops::Range { mut start, end }: std::ops::Range<u32>) {
        while start < end {
            let count = (end - start).min(32 - start % 32);
            let (word, bits) =
                (&self.0[start as usize / 32], u32::MAX >> (32 - count) << (start % 32));
            if word.load(Relaxed) & bits != bits {
                word.fetch_or(bits, Relaxed);
            }
            start += count;
        }
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.load(Relaxed).count_ones())).sum()
    }
}
