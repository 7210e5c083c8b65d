//! The asynchronous copies that a group has begun and not yet waited for. Their data has moved at
//! once, so this only finds what would go wrong on a device that takes its time.

use super::Machine;
use crate::code::{Reg, Site};
use crate::findings::{Fault, Misuse};
use crate::memory::{Kind, Request};
use crate::object::pointer;
use clport_source::Span;

/// Older ones are taken as done.
const MOST_PENDING: usize = 64;

pub struct Pending<'a> {
    site: Site,
    /// `None` if any wait may be for it.
    awaited_by: Option<&'a [Span]>,
    source: Footprint,
    target: Footprint,
    is_reported: bool,
}

/// Elements of one object, a step apart.
#[derive(Default)]
struct Footprint {
    object: usize,
    first: u32,
    last: u32,
    step: u32,
    /// Of an element; 0 if there is none.
    size: u32,
}

impl Footprint {
    fn add(&mut self, object: usize, offset: u32, size: u32) {
        if self.size == 0 {
            *self = Footprint { object, first: offset, last: offset, step: 0, size };
        }
        let (mut a, mut b) = (offset.abs_diff(self.first), self.step);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        (self.step, self.first, self.last) = (a, self.first.min(offset), self.last.max(offset));
    }

    fn meets(&self, offset: u32, size: u32) -> bool {
        let Some(reach) = (offset + size - 1).min(self.last).checked_sub(self.first) else {
            return false;
        };
        let nearest = self.first + reach - reach.checked_rem(self.step).unwrap_or(0);
        nearest + self.size > offset
    }
}

impl<'a> Machine<'a> {
    /// `copy` indexes the module's copies, and `arguments` are what all work-items must agree on.
    pub(super) fn start_copy(&mut self, site: Site, copy: usize, arguments: &[Reg]) {
        let active = &self.lanes.active;
        let unlike = arguments.iter().map(|&it| &self.registers[it]).find_map(|values| {
            active.iter().copied().find(|&lane| values.get(lane) != values.get(active[0]))
        });
        let misuse = match self.lanes.absent() {
            Some(absent) => Some((Misuse::Divergent, absent)),
            None => unlike.map(|lane| (Misuse::Unlike, lane)),
        };
        if let Some((misuse, lane)) = misuse {
            self.memory.checker.raise(Fault::Copy(misuse), site, 0, lane);
        }
        if self.copies.len() == MOST_PENDING {
            self.copies.remove(0);
        }
        let awaited_by = self.exe.module.group_copies[copy].awaited_by.as_deref();
        let (source, target) = Default::default();
        self.copies.push(Pending {
            site,
            awaited_by,
            source,
            target,
            is_reported: misuse.is_some(),
        });
    }

    pub(super) fn wait(&mut self, site: Site) {
        let span = self.exe.sites[site as usize];
        self.copies.retain(|copy| copy.awaited_by.is_some_and(|waits| !waits.contains(&span)));
    }

    /// Holds the access in `self.targets[slot]` against the copies, or adds it to its own.
    #[cold]
    pub(super) fn check_copies(&mut self, slot: usize, request: Request) {
        let Request { kind, site, size, .. } = request;
        for batch in self.targets[slot].batches() {
            if self.exe.group_copies.contains(&site) {
                let Some(copy) = self.copies.last_mut().filter(|it| it.site == site) else {
                    return;
                };
                let side = if kind == Kind::Write { &mut copy.target } else { &mut copy.source };
                batch.spots.iter().for_each(|spot| side.add(batch.object, spot.offset, size));
                continue;
            }
            for copy in self.copies.iter_mut().filter(|copy| !copy.is_reported) {
                let sides = [Some(&copy.target), kind.writes().then_some(&copy.source)];
                let mut sides = sides.into_iter().flatten().filter(|it| it.object == batch.object);
                let met = sides
                    .find_map(|side| batch.spots.iter().find(|it| side.meets(it.offset, size)));
                if let Some(spot) = met {
                    copy.is_reported = true;
                    let fault = Fault::Copy(Misuse::Early { copy: copy.site, kind, size });
                    self.memory.checker.raise(
                        fault,
                        site,
                        pointer(batch.object, spot.offset),
                        spot.lane,
                    );
                }
            }
        }
    }

    /// At the kernel's end.
    pub(super) fn abandon_copies(&mut self) {
        for copy in self.copies.drain(..).filter(|copy| !copy.is_reported) {
            self.memory.checker.raise(Fault::Copy(Misuse::NeverAwaited), copy.site, 0, 0);
        }
    }
}
