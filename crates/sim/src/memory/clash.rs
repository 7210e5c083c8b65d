//! What it means when two accesses meet.

use super::access::Access;
use super::stamp::{ATOMIC, MANY, OTHERS, Stamp};
use super::{Kind, Request, Spot};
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
    #[cold]
    pub(super) fn report(&mut self, spot: Spot, clash: Clash) -> Result<(), Stop> {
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
