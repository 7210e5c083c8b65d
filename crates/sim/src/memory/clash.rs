//! What it means when two accesses meet.

use super::access::Access;
use super::stamp::{ATOMIC, MANY, OTHERS, Stamp};
use super::{Kind, Request, Spot};
use crate::code::Features;
use crate::findings::{Cause, Conflict, Fault, Party};
use crate::machine::Stop;

/// An earlier access that nothing orders before this one.
#[derive(Clone, Copy)]
pub enum Clash {
    Write(Stamp),
    SameValue(Stamp),
    Reads(Stamp),
}

impl Access<'_, '_> {
    /// Whether nothing orders the last write before what `me` does.
    #[inline(always)]
    pub(super) fn races_with_write(&self, write: Stamp, me: Stamp) -> bool {
        self.window.races_with_write(write, me) && !self.has_acquired(write, me)
    }

    /// A read of the granule at `address` that nothing orders before what `me` does. `kinds` are the
    /// flags of which it must have one, or 0 if any read will do.
    #[inline(always)]
    pub(super) fn racing_read(
        &self,
        address: u64,
        reads: Stamp,
        kinds: Stamp,
        me: Stamp,
    ) -> Option<Stamp> {
        let races = |read: Stamp| {
            (kinds == 0 || read & kinds != 0) && self.window.races_with_reads(read, me)
        };
        if !races(reads) {
            return None;
        }
        match self.checker.history.as_ref().filter(|_| self.is_followed) {
            Some(history) => (history.reads(self.space(), address))
                .find(|&read| races(read) && !self.has_acquired(read, me)),
            None => Some(reads),
        }
    }

    #[cold]
    fn has_acquired(&self, other: Stamp, me: Stamp) -> bool {
        let lane = self.window.layout.lane(me);
        self.checker.history.as_ref().is_some_and(|it| it.is_before(other, lane, self.space()))
    }

    #[cold]
    pub(super) fn report(&mut self, spot: Spot, clash: Clash) -> Result<(), Stop> {
        let Features { acquires, releases, .. } = self.checker.shared.exe.features;
        if acquires && releases && !self.is_followed {
            return Err(Stop::Follow { object: self.object });
        }
        let (Clash::Write(other) | Clash::SameValue(other) | Clash::Reads(other)) = clash;
        let Request { kind, site, size, .. } = self.request;
        let (layout, address) = (self.window.layout, self.address(spot));
        let is_foreign = self.window.is_foreign(other);
        // Where other groups only repeated this group's write, they cannot change what it reads.
        let reads_a_write = !kind.writes() && matches!(clash, Clash::Write(_));
        let between_groups = is_foreign || other & OTHERS != 0 && !reads_a_write;
        if between_groups && self.is_contended {
            return Err(Stop::Serialize);
        }
        let may_be_own = reads_a_write && !is_foreign && other & MANY != 0;
        if may_be_own && self.checker.has_agreed(address, spot.lane) {
            return Ok(());
        }
        let (group, lane) = (layout.group(other), layout.lane(other));
        let party = match is_foreign {
            false if between_groups => Party::OtherGroup,
            false if lane == spot.lane && other & MANY != 0 => Party::Neighbour,
            _ => Party::Item { group, lane },
        };
        let theirs = match clash {
            Clash::Reads(reads) if reads & ATOMIC != 0 && !kind.is_atomic() => Kind::Atomic,
            Clash::Reads(_) => Kind::Read,
            _ => Kind::Write,
        };
        let cause = self.cause(other, between_groups);
        let conflict =
            Conflict { kind, size, theirs, their_site: layout.site(other), party, cause };
        let fault = if let Clash::SameValue(_) = clash {
            self.checker.agree(address, spot.lane);
            self.checker.agree(address, if is_foreign { spot.lane } else { lane });
            Fault::SameValue(conflict)
        } else {
            Fault::Race(conflict)
        };
        self.checker.raise(fault, site, address, spot.lane);
        Ok(())
    }

    fn cause(&self, other: Stamp, between_groups: bool) -> Cause {
        if self.checker.hands_over(between_groups) {
            Cause::HandOver
        } else if between_groups {
            Cause::OtherGroup
        } else if other < self.window.now {
            let is_forgiven = self.checker.shared.exe.forgives_fences;
            Cause::WrongFence { barrier: self.checker.last_barrier, is_forgiven }
        } else {
            Cause::NoBarrier
        }
    }
}
