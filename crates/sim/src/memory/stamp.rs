//! Who touched a granule of memory, when and where, in one word.
//!
//! From the top: group, epoch, lane, site, flags. An epoch ends at a barrier, or at a release that is
//! followed, and counts from 1. The fields are as wide as the launch needs, and the epoch gets the rest.

use crate::code::{Executable, Site};
use crate::machine::Lane;

pub type Stamp = u64;

/// On a write: the granule holds a value that is set. It may stand with no stamp.
pub const SET: Stamp = 1;
/// Other work-items of the group did the same, unordered with this, or may have done it instead.
pub const MANY: Stamp = 2;
/// Other groups did the same.
pub const OTHERS: Stamp = 4;
/// On a read: it was a plain one, or an atomic. One that is neither is a guess.
pub const PLAIN: Stamp = 8;
pub const ATOMIC: Stamp = 16;
const FLAG_BITS: u32 = 5;
const LEAST_EPOCH_BITS: u32 = 8;

#[derive(Clone, Copy)]
pub struct Layout {
    lane_shift: u32,
    epoch_shift: u32,
    group_shift: u32,
}

impl Layout {
    /// `None` if the launch is too large.
    pub fn new(exe: &Executable) -> Option<Layout> {
        let bits = |count: u64| u64::BITS - count.saturating_sub(1).leading_zeros();
        let lane_shift = FLAG_BITS + bits(exe.sites.len() as u64);
        let epoch_shift = lane_shift + bits(exe.group_size() as u64);
        let group_shift = u64::BITS - bits(exe.group_count()).max(1);
        let layout = Layout { lane_shift, epoch_shift, group_shift };
        (epoch_shift + LEAST_EPOCH_BITS <= group_shift).then_some(layout)
    }

    /// The first epoch of a group.
    pub fn start(self, group: u64) -> Stamp {
        group << self.group_shift | 1 << self.epoch_shift
    }

    pub fn next_epoch(self, now: Stamp) -> Option<Stamp> {
        now.checked_add(1 << self.epoch_shift).filter(|&next| self.group(next) == self.group(now))
    }

    /// The greatest stamp of an epoch.
    pub fn end_of(self, epoch: Stamp) -> Stamp {
        epoch | ((1 << self.epoch_shift) - 1)
    }

    /// Whether half of the group's epochs are spent.
    pub fn is_late(self, epoch: Stamp) -> bool {
        epoch >> (self.group_shift - 1) & 1 != 0
    }

    #[inline]
    pub fn lane_field(self, lane: Lane) -> Stamp {
        Stamp::from(lane) << self.lane_shift
    }

    #[inline]
    pub fn site_field(self, site: Site) -> Stamp {
        Stamp::from(site) << FLAG_BITS
    }

    pub fn group(self, stamp: Stamp) -> u64 {
        stamp >> self.group_shift
    }

    pub fn lane(self, stamp: Stamp) -> Lane {
        ((stamp & ((1 << self.epoch_shift) - 1)) >> self.lane_shift) as Lane
    }

    pub fn site(self, stamp: Stamp) -> Site {
        ((stamp & ((1 << self.lane_shift) - 1)) >> FLAG_BITS) as Site
    }

    pub fn window(self, now: Stamp, fenced: Stamp) -> Window {
        let lane_bits = (1 << self.epoch_shift) - (1 << self.lane_shift);
        Window { layout: self, now, fenced, lane_bits, group_bits: !0 << self.group_shift }
    }
}

/// A group's moment, as it bears on one address space.
#[derive(Clone, Copy)]
pub struct Window {
    pub layout: Layout,
    /// The first epoch since the last barrier.
    pub now: Stamp,
    /// The first epoch since a barrier that fenced this space.
    fenced: Stamp,
    lane_bits: Stamp,
    group_bits: Stamp,
}

impl Window {
    /// Whether another group left this stamp.
    #[inline]
    pub fn is_foreign(self, stamp: Stamp) -> bool {
        (stamp ^ self.now) & self.group_bits != 0 && stamp >> FLAG_BITS != 0
    }

    #[inline]
    pub fn is_neighbour(self, stamp: Stamp, me: Stamp) -> bool {
        (stamp ^ me) & self.lane_bits | (stamp | me) & MANY != 0
    }

    /// Any barrier orders a read before later writes, as it waits for the value; but it takes a
    /// fence to publish an atomic's write.
    #[inline]
    fn is_recent_read(self, read: Stamp) -> bool {
        read >= if read & ATOMIC != 0 { self.fenced } else { self.now }
    }

    /// Whether nothing orders the last write before what `me` does.
    #[inline]
    pub fn races_with_write(self, write: Stamp, me: Stamp) -> bool {
        self.is_foreign(write) || write >= self.fenced && self.is_neighbour(write, me)
    }

    #[inline]
    pub fn races_with_reads(self, reads: Stamp, me: Stamp) -> bool {
        reads & OTHERS != 0
            || self.is_foreign(reads)
            || self.is_recent_read(reads) && self.is_neighbour(reads, me)
    }

    /// The record of reads once `me`, which has its kind's flag, is among them.
    #[inline]
    pub fn add_read(self, reads: Stamp, me: Stamp) -> Stamp {
        let kinds = PLAIN | ATOMIC;
        if reads & OTHERS != 0 || self.is_foreign(reads) {
            reads | OTHERS | me & kinds
        } else if !self.is_recent_read(reads) {
            me
        } else if reads & MANY != 0 || !self.is_neighbour(reads, me) {
            reads | me & kinds
        } else {
            me | MANY | reads & kinds
        }
    }
}
