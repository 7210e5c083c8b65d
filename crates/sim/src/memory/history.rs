//! What happens before what, by C11's releases and acquires, and by the barriers of sub-groups.
//!
//! A release leaves a work-item's clock at an atomic's address, and an acquire takes it from there. OpenCL
//! orders local and global memory apart, so there is a clock for each, which `space` indexes.

use super::checker::MAX_REMEMBERED;
use super::clock::Clock;
use super::stamp::{ATOMIC, Layout, PLAIN, Stamp};
use crate::code::Executable;
use crate::machine::{Lane, extent};
use crate::sub_groups::SubGroups;
use clport_ir::{MemoryOrder, MemoryScope};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const MAX_READS: usize = 1 << 22;
const SCOPES: [MemoryScope; 3] = [MemoryScope::SubGroup, MemoryScope::Group, MemoryScope::Device];

type Clocks = [Clock; 2];

pub struct History<'a> {
    exe: &'a Executable<'a>,
    layout: Layout,
    group: u64,
    items: Vec<Item>,
    /// For each of [`SCOPES`], by address and sub-group. Only the device's outlive a group.
    released: [FxHashMap<(u64, Lane), Release>; 3],
    /// Each work-item's last read of each kind since the last write, by space and address.
    reads: [BTreeMap<(u64, u64, Stamp), Stamp>; 2],
    /// A release could not be kept, so all get the benefit of the doubt.
    is_full: bool,
}

/// Whose doings an entry of a clock is about.
#[derive(Clone, Copy)]
enum Who {
    Item(Lane),
    SubGroupOf(Lane),
    Group,
}

#[derive(Clone, Default)]
struct Item {
    past: Clocks,
    /// For each of [`SCOPES`]: what its fences have left for its atomics to release.
    fenced: [Clocks; 3],
    /// Likewise, what its atomics have found for a fence to acquire.
    found: [Clocks; 3],
}

#[derive(Default)]
struct Release {
    clocks: Clocks,
    /// The key of the work-item that added to it last.
    by: u64,
}

impl<'a> History<'a> {
    pub fn new(exe: &'a Executable<'a>, layout: Layout) -> Self {
        History {
            layout,
            group: 0,
            exe,
            items: vec![Item::default(); exe.group_size()],
            released: Default::default(),
            reads: Default::default(),
            is_full: false,
        }
    }

    pub fn start_group(&mut self, group: u64) {
        self.group = group;
        self.items.fill(Item::default());
        self.released[..2].iter_mut().for_each(|released| released.clear());
        self.reads[0].clear();
    }

    fn key(&self, group: u64, who: Who) -> u64 {
        let items = self.items.len() as u64;
        let within = match who {
            Who::Group => 0,
            Who::Item(lane) => 1 + u64::from(lane),
            Who::SubGroupOf(lane) => {
                1 + items + u64::from(SubGroups::of(self.exe, group).number(lane))
            }
        };
        group * (2 * items + 1) + within + 1
    }

    /// Whether what left `stamp` happens before what `lane` does now.
    pub fn is_before(&self, stamp: Stamp, lane: Lane, space: usize) -> bool {
        let past = &self.items[lane as usize].past[space];
        let (group, other) = (self.layout.group(stamp), self.layout.lane(stamp));
        let keys =
            [Who::Item(other), Who::SubGroupOf(other), Who::Group].map(|who| self.key(group, who));
        self.is_full || keys.into_iter().any(|key| stamp <= past.get(key))
    }

    /// All that `lane` has done, and all that lies before that.
    fn up_to_now(&self, lane: Lane, space: usize, epoch: Stamp) -> Clock {
        let mut clock = Clock::of(self.key(self.group, Who::Item(lane)), self.layout.end_of(epoch));
        clock.join(&self.items[lane as usize].past[space]);
        clock
    }

    /// Each index into [`SCOPES`] that an atomic reaches, with its key among what is released there.
    fn reach(
        &self,
        lane: Lane,
        space: usize,
        address: u64,
        order: Option<MemoryOrder>,
    ) -> impl Iterator<Item = (usize, (u64, Lane))> + use<> {
        let widest = [MemoryScope::Group, MemoryScope::Device][space];
        let scope = order.map_or(widest, |order| order.scope.min(widest));
        let sub_groups = [SubGroups::of(self.exe, self.group).number(lane), 0, 0];
        within(scope).map(move |level| (level, (address, sub_groups[level])))
    }

    /// Of the whole group, or of the sub-group that has these lanes.
    pub fn barrier(&mut self, sub_group: Option<&[Lane]>, spaces: [bool; 2], epoch: Stamp) {
        let key = self.key(self.group, sub_group.map_or(Who::Group, |it| Who::SubGroupOf(it[0])));
        let lanes = sub_group.map_or(0..self.items.len(), extent);
        let items = &mut self.items[lanes];
        for space in (0..2).filter(|&space| spaces[space]) {
            let mut all = Clock::of(key, self.layout.end_of(epoch));
            items.iter().for_each(|item| all.join(&item.past[space]));
            items.iter_mut().for_each(|item| item.past[space] = all.clone());
        }
    }

    pub fn fence(&mut self, lane: Lane, spaces: [bool; 2], order: MemoryOrder, epoch: Stamp) {
        for space in (0..2).filter(|&space| spaces[space]) {
            let item = &mut self.items[lane as usize];
            for level in within(order.scope).filter(|_| order.acquires) {
                item.past[space].join(&item.found[level][space]);
            }
            if order.releases {
                let now = self.up_to_now(lane, space, epoch);
                let fenced = &mut self.items[lane as usize].fenced;
                within(order.scope).for_each(|level| fenced[level][space] = now.clone());
            }
        }
    }

    /// An atomic reads `address`.
    pub fn receive(&mut self, lane: Lane, space: usize, address: u64, order: Option<MemoryOrder>) {
        for (level, key) in self.reach(lane, space, address, order) {
            let Some(Release { clocks, .. }) = self.released[level].get(&key) else { continue };
            let item = &mut self.items[lane as usize];
            join(&mut item.found[level], clocks);
            if order.is_some_and(|order| order.acquires) {
                item.past[space].join(&clocks[space]);
            }
        }
    }

    /// An atomic writes `address`.
    pub fn send(
        &mut self,
        lane: Lane,
        space: usize,
        address: u64,
        order: Option<MemoryOrder>,
        epoch: Stamp,
    ) {
        let releases = order.is_some_and(|order| order.releases);
        let now = if releases { self.up_to_now(lane, space, epoch) } else { Clock::default() };
        let me = self.key(self.group, Who::Item(lane));
        for (level, key) in self.reach(lane, space, address, order) {
            let mut clocks = self.items[lane as usize].fenced[level].clone();
            clocks[space].join(&now);
            if clocks.iter().all(Clock::is_empty) {
                continue;
            }
            self.is_full |= self.released[level].len() >= MAX_REMEMBERED;
            if !self.is_full {
                let release = self.released[level].entry(key).or_default();
                join(&mut release.clocks, &clocks);
                release.by = me;
            }
        }
    }

    /// An atomic store passes on nothing of what others have released at `address`, as an update does.
    pub fn end_sequence(&mut self, lane: Lane, address: u64) {
        let me = self.key(self.group, Who::Item(lane));
        for (level, key) in self.reach(lane, 1, address, None) {
            if self.released[level].get(&key).is_some_and(|release| release.by != me) {
                self.released[level].remove(&key);
            }
        }
    }

    pub fn note_read(&mut self, space: usize, address: u64, read: Stamp) {
        let reader = self.key(self.layout.group(read), Who::Item(self.layout.lane(read)));
        if self.reads[space].len() < MAX_READS {
            self.reads[space].insert((address, reader, read & (PLAIN | ATOMIC)), read);
        }
    }

    pub fn reads(&self, space: usize, address: u64) -> impl Iterator<Item = Stamp> {
        self.reads[space].range((address, 0, 0)..(address + 1, 0, 0)).map(|(_, &read)| read)
    }

    /// A write comes after them, or has been reported, so it stands for them from now on.
    pub fn forget_reads(&mut self, space: usize, address: u64) {
        self.reads[space].extract_if((address, 0, 0)..(address + 1, 0, 0), |_, _| true).count();
    }
}

/// The indices of those [`SCOPES`] that `scope` takes in.
fn within(scope: MemoryScope) -> impl Iterator<Item = usize> {
    (0..SCOPES.len()).filter(move |&level| SCOPES[level] <= scope)
}

fn join(clocks: &mut Clocks, others: &Clocks) {
    clocks.iter_mut().zip(others).for_each(|(clock, other)| clock.join(other));
}
