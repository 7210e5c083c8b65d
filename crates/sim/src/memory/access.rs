//! Reading and writing watched memory. Each access is held against the stamps that earlier ones
//! left, so a race is found whichever of its two sides comes first.

use super::checker::Checker;
use super::clash::Clash;
use super::history::History;
use super::stamp::{ATOMIC, MANY, OTHERS, PLAIN, SET, Stamp, Window};
use super::watched::{Granule, Watched};
use super::{Kind, Request, Spot};
use crate::machine::{Lane, Origin, Register, Stop, Unset};
use crate::object::pointer;

/// One instruction's dealings with one object.
pub struct Access<'a, 'b> {
    watched: &'b Watched<'a>,
    pub(super) checker: &'b mut Checker<'a>,
    pub(super) object: usize,
    pub(super) is_local: bool,
    pub(super) is_contended: bool,
    /// Each of its reads is kept, since a release and an acquire may order some and not others.
    pub(super) is_followed: bool,
    pub(super) request: Request,
    pub(super) window: Window,
    /// What all its stamps have in common.
    common: Stamp,
}

/// What a read met.
pub struct Seen {
    pub value: u64,
    pub is_set: bool,
    /// Another work-item wrote it.
    is_exchange: bool,
}

impl<'a, 'b> Access<'a, 'b> {
    #[inline]
    pub fn new(
        watched: &'b Watched<'a>,
        object: usize,
        is_local: bool,
        request: Request,
        checker: &'b mut Checker<'a>,
    ) -> Self {
        let (window, is_contended) = (checker.window(is_local), !is_local && !checker.is_alone);
        let by_anyone = checker.shared.exe.group_copies.contains(&request.site);
        let common = checker.epoch
            | window.layout.site_field(request.site)
            | if by_anyone { MANY } else { 0 };
        let is_followed = checker.shared.followed[object];
        Access {
            watched,
            checker,
            object,
            is_local,
            is_contended,
            is_followed,
            request,
            window,
            common,
        }
    }

    pub fn load(mut self, spots: &[Spot], into: &mut Register) -> Result<(), Stop> {
        let (flag, rival) = if self.request.kind == Kind::Read { (PLAIN, ATOMIC) } else { (0, 0) };
        let mut is_exchanged = false;
        for &spot in spots {
            let seen = self.read(spot, flag, rival)?;
            is_exchanged |= seen.is_exchange;
            into.set(spot.lane, seen.value);
            if !seen.is_set {
                into.mark(spot.lane, self.unset(spot));
            }
        }
        self.checker.tally.usage[self.object].is_exchanged |= is_exchanged;
        Ok(())
    }

    pub fn store(mut self, spots: &[Spot], from: &Register) -> Result<(), Stop> {
        for &spot in spots {
            let (value, me) = (from.get(spot.lane), self.stamp(spot.lane));
            let mut clash = None;
            for (shift, granule) in self.granules(spot) {
                let address = self.address(spot) + u64::from(shift / 8);
                match (self.write(granule, address, value >> shift, me), clash) {
                    (None, _) | (_, Some(Clash::Write(_) | Clash::Reads(_))) => {}
                    (found, _) => clash = found,
                }
                if self.is_followed {
                    self.follow(|history, space| history.forget_reads(space, address));
                }
            }
            if from.is_tainted() {
                self.put_unset(spot, from.unset(spot.lane));
            }
            if let Some(clash) = clash {
                self.report(spot, clash)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn stamp(&self, lane: Lane) -> Stamp {
        self.common | self.window.layout.lane_field(lane)
    }

    /// Indexes what is kept for local, then global memory.
    pub(super) fn space(&self) -> usize {
        usize::from(!self.is_local)
    }

    pub(super) fn follow(&mut self, note: impl FnOnce(&mut History, usize)) {
        let space = self.space();
        if let Some(history) = &mut self.checker.history {
            note(history, space);
        }
    }

    #[inline(always)]
    pub(super) fn address(&self, spot: Spot) -> u64 {
        pointer(self.object, spot.offset + self.request.offset)
    }

    #[inline(always)]
    pub(super) fn granules(&self, spot: Spot) -> Granules<'a, 'b> {
        let (start, size) = (spot.offset + self.request.offset, self.request.size);
        Granules { watched: self.watched, is_contended: self.is_contended, start, size, done: 0 }
    }

    /// `flag` is this read's kind, and `rival` the kind that it races with.
    #[inline(always)]
    pub(super) fn read(&mut self, spot: Spot, flag: Stamp, rival: Stamp) -> Result<Seen, Stop> {
        let (window, me) = (self.window, self.stamp(spot.lane) | flag);
        let (mut seen, mut clash) = (Seen { value: 0, is_set: true, is_exchange: false }, None);
        for (shift, granule) in self.granules(spot) {
            let reads = granule.update_reads(|reads| window.add_read(reads, me));
            let write = granule.write();
            let address = self.address(spot) + u64::from(shift / 8);
            if self.races_with_write(write, me) {
                clash = Some(Clash::Write(write));
            } else if reads & rival != 0
                && let Some(read) = self.racing_read(address, reads, rival, me)
            {
                clash = Some(Clash::Reads(read));
            }
            if self.is_followed {
                self.follow(|history, space| history.note_read(space, address, me));
            }
            seen.value |= granule.value() << shift;
            seen.is_set &= write & SET != 0;
            seen.is_exchange |= window.is_neighbour(write, me);
        }
        if let Some(clash) = clash {
            self.report(spot, clash)?;
        }
        Ok(seen)
    }

    #[inline(always)]
    fn write(&self, granule: Granule, address: u64, value: u64, me: Stamp) -> Option<Clash> {
        let window = self.window;
        let write = granule.update_write(|_| me | SET);
        let (is_change, is_unordered) =
            (granule.set_value(value), self.races_with_write(write, me));
        let with_reads = || self.racing_read(address, granule.reads(), 0, me).map(Clash::Reads);
        if write & OTHERS == 0 && !is_unordered {
            return with_reads();
        }
        if is_change {
            // A missing fence may be forgiven, so it must not hide a missing barrier.
            let lacks_only_fence = write < window.now && !window.is_foreign(write);
            return lacks_only_fence.then(with_reads).flatten().or(Some(Clash::Write(write)));
        }
        // Whatever this races with has been found against the write that it repeats.
        let is_neighbour = is_unordered && !window.is_foreign(write);
        let company = if is_neighbour { MANY | write & OTHERS } else { OTHERS };
        granule.update_write(|_| me | SET | company);
        Some(Clash::SameValue(write))
    }

    #[cold]
    pub(super) fn unset(&self, spot: Spot) -> Unset {
        let address = self.address(spot);
        let here = Origin::new(address, self.request.site, spot.lane);
        let unset = self.granules(spot).filter(|(_, granule)| granule.write() & SET == 0);
        unset.fold(Unset::NONE, |found, (shift, granule)| {
            let stored = self.checker.recall_unset(address + u64::from(shift / 8));
            let part = stored.unwrap_or(Unset { bits: granule.mask(), origin: here });
            let origin = if found.bits == 0 { part.origin } else { found.origin };
            Unset { bits: found.bits | part.bits << shift, origin }
        })
    }

    #[cold]
    pub(super) fn put_unset(&mut self, spot: Spot, unset: Unset) {
        for (shift, granule) in self.granules(spot) {
            let bits = unset.bits >> shift & granule.mask();
            granule.update_write(|write| if bits == 0 { write | SET } else { write & !SET });
            if bits != 0 {
                let address = self.address(spot) + u64::from(shift / 8);
                self.checker.remember_unset(address, Unset { bits, ..unset });
            }
        }
    }
}

/// Those of one scalar, each with the shift of its bits in the value. Written out, as adapters
/// are not inlined in a build for size.
pub struct Granules<'a, 'b> {
    watched: &'b Watched<'a>,
    is_contended: bool,
    start: u32,
    size: u32,
    done: u32,
}

impl<'b> Iterator for Granules<'_, 'b> {
    type Item = (u32, Granule<'b>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let done = self.done;
        if done >= self.size {
            return None;
        }
        self.done += 1 << self.watched.pages.grain;
        Some((8 * done, self.watched.granule(self.start + done, self.is_contended)))
    }
}
