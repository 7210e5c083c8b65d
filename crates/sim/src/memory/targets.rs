//! Where one access goes for each work-item, once its bounds are checked.

use super::{Memory, Request};
use crate::code::Address;
use crate::findings::Fault;
use crate::machine::{Lane, Register};
use crate::object::{pointer, split};
use crate::tally::Usage;

#[derive(Clone, Copy)]
pub struct Spot {
    pub lane: Lane,
    pub offset: u32,
}

/// The work-items that reach one object, in order.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub object: usize,
    pub spots: &'a [Spot],
    /// All their offsets, or-ed: it tells their alignment.
    pub offset_bits: u32,
}

#[derive(Default)]
pub struct Targets {
    spots: Vec<Spot>,
    /// The object, the end in `spots` and the offset bits of each batch.
    batches: Vec<(usize, usize, u32)>,
    /// Out of bounds: these read zero and write nothing.
    pub missed: Vec<Lane>,
    /// All go to one address.
    pub is_uniform: bool,
}

impl Targets {
    #[inline]
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.batches.iter().scan(0, |start, &(object, end, offset_bits)| {
            let spots = &self.spots[std::mem::replace(start, end)..end];
            Some(Batch { object, spots, offset_bits })
        })
    }

    pub fn resolve(
        &mut self,
        at: Address,
        pointers: &Register,
        lanes: &[Lane],
        request: Request,
        memory: &mut Memory,
    ) {
        self.batches.clear();
        self.missed.clear();
        self.is_uniform = pointers.uniform().is_some();
        let (objects, mixes_spaces) = (&memory.shared.exe.objects, memory.shared.exe.mixes_spaces);
        let address = |lane| pointers.get(lane).wrapping_add(at.offset.into());
        let fits = |object: usize, offset: u64| {
            let object = objects.get(object).filter(|it| it.is_in(at.space) || mixes_spaces);
            let object = object.filter(|it| it.allows(request.kind));
            let last = object.and_then(|object| object.size.checked_sub(request.size));
            last.is_some_and(|last| offset <= last.into())
        };

        let object = split(address(lanes[0])).0;
        let start = pointer(object, 0).wrapping_sub(at.offset.into());
        let (furthest, offset_bits) = self.measure_from(start, pointers, lanes);
        let group = memory.checker.group;
        let reach = |usage: &mut [Usage], object: usize, offset: u64| {
            // An offset this far has wrapped around from before the start.
            if let Some(usage) = usage.get_mut(object).filter(|_| offset < 1 << 31) {
                usage.note_reach(request.kind, offset + u64::from(request.size), group);
            }
        };
        if fits(object, furthest) {
            reach(&mut memory.checker.tally.usage, object, furthest);
            return self.batches.push((object, lanes.len(), offset_bits));
        }

        let mut scattered = Vec::new();
        for &lane in lanes {
            let (object, offset) = split(address(lane));
            reach(&mut memory.checker.tally.usage, object, offset as u64);
            if fits(object, offset as u64) {
                scattered.push((object, Spot { lane, offset: offset as u32 }));
                continue;
            }
            self.missed.push(lane);
            // An address that is unset has been reported as that.
            if pointers.unset(lane).bits == 0 {
                let fault =
                    Fault::OutOfBounds { kind: request.kind, size: request.size, space: at.space };
                memory.checker.raise(fault, at.site, address(lane), lane);
            }
        }
        self.gather(&scattered);
    }

    /// Takes every lane's offset from `start`, and gives the greatest and their bits.
    fn measure_from(&mut self, start: u64, pointers: &Register, lanes: &[Lane]) -> (u64, u32) {
        self.spots.resize(lanes.len(), Spot { lane: 0, offset: 0 });
        let spots = self.spots.iter_mut().zip(lanes);
        if let Some(pointer) = pointers.uniform() {
            let offset = pointer.wrapping_sub(start);
            spots.for_each(|(spot, &lane)| *spot = Spot { lane, offset: offset as u32 });
            return (offset, offset as u32);
        }
        let row = pointers.row();
        spots.fold((0, 0), |(furthest, bits), (spot, &lane)| {
            let offset = row[lane as usize].wrapping_sub(start);
            *spot = Spot { lane, offset: offset as u32 };
            (offset.max(furthest), bits | offset as u32)
        })
    }

    fn gather(&mut self, scattered: &[(usize, Spot)]) {
        self.spots.clear();
        for &(object, _) in scattered {
            if self.batches.iter().all(|batch| batch.0 != object) {
                let start = self.spots.len();
                self.spots.extend(scattered.iter().filter(|it| it.0 == object).map(|it| it.1));
                let offset_bits =
                    self.spots[start..].iter().fold(0, |bits, spot| bits | spot.offset);
                self.batches.push((object, self.spots.len(), offset_bits));
            }
        }
    }
}
