//! Memory, and the checks on it.

mod access;
mod atomic;
mod checker;
mod clash;
mod clock;
mod contents;
mod history;
mod private;
mod request;
mod shared;
mod stamp;
mod targets;
mod watched;

pub use atomic::Update;
pub use contents::Contents;
pub use request::{Kind, Request};
pub use shared::Shared;
pub use stamp::Layout;
pub use targets::{Batch, Spot, Targets};
pub use watched::Pages;

use crate::bytes;
use crate::machine::{Lane, Origin, Register, Stop, Unset};
use crate::object::{Home, pointer};
use crate::traffic::Model;
use access::Access;
use checker::Checker;
use clport_ir::image::HEADER_BYTES;
use contents::Fixed;
use private::Private;
use shared::View;
use watched::Watched;

/// Memory as one group sees it.
pub struct Memory<'a> {
    shared: &'a Shared<'a>,
    /// By object.
    own: Vec<Own<'a>>,
    locals: Vec<usize>,
    model: Model,
    pub checker: Checker<'a>,
}

enum Own<'a> {
    Nothing,
    Local(Watched<'a>),
    Private(Private),
}

/// Where a batch's object is.
enum Store<'a, 'b> {
    Fixed(Fixed<'a>),
    Watched(Access<'a, 'b>),
    Private(&'b mut Private),
}

impl<'a> Memory<'a> {
    /// `is_alone` says that no other group runs meanwhile.
    pub fn new(shared: &'a Shared<'a>, is_alone: bool) -> Self {
        let objects = &shared.exe.objects;
        let own = objects.iter().enumerate().map(|(id, object)| match object.home {
            Home::Local => {
                Own::Local(Watched::new(object.size, shared.granules[id].unwrap_or(1), None))
            }
            Home::Private => Own::Private(Private::new(id, object.size, shared.exe.group_size())),
            _ => Own::Nothing,
        });
        Memory {
            shared,
            own: own.collect(),
            locals: (0..objects.len()).filter(|&id| objects[id].home == Home::Local).collect(),
            model: Model::default(),
            checker: Checker::new(shared, is_alone),
        }
    }

    /// Gives the number of bytes cleared, as does the next.
    pub fn start_group(&mut self, group: u64, is_traced: bool) -> u64 {
        self.checker.start_group(group, is_traced);
        for &local in &self.locals {
            if let Own::Local(watched) = &mut self.own[local] {
                watched.reset();
            }
        }
        self.locals.iter().map(|&local| u64::from(self.shared.exe.objects[local].size)).sum()
    }

    pub fn clear(&mut self, object: usize, zero: bool, lanes: &[Lane]) -> u64 {
        if let Own::Private(private) = &mut self.own[object] {
            private.clear(zero, lanes);
        }
        u64::from(self.shared.exe.objects[object].size) * lanes.len() as u64
    }

    /// A byte of local memory, if it is set.
    pub fn local_byte(&self, object: usize, offset: u32) -> Option<u8> {
        let Own::Local(watched) = &self.own[object] else { return None };
        let granule = watched.granule(offset, false);
        let shift = 8 * (offset % (1 << watched.pages.grain));
        (granule.write() & stamp::SET != 0).then(|| (granule.value() >> shift) as u8)
    }

    /// Counts a whole access, whatever its parts.
    pub fn account(&mut self, targets: &Targets, request: Request) {
        for batch in targets.batches() {
            let object = &self.shared.exe.objects[batch.object];
            let is_header = object.image().is_some() && (batch.offset_bits as usize) < HEADER_BYTES;
            if matches!(object.home, Home::Private) || is_header {
                continue;
            }
            let (group, tally) = (self.checker.group, &mut self.checker.tally);
            tally.usage[batch.object].note(request, group, !targets.is_uniform);
            let read_bytes = &self.shared.read_bytes[batch.object];
            if request.kind.reads() && read_bytes.is_counting() {
                let spots = if targets.is_uniform { &batch.spots[..1] } else { batch.spots };
                read_bytes.add(spots.iter().map(|spot| spot.offset), request.size);
            }
            if self.shared.task.traffic {
                let flow =
                    self.model.measure(batch.spots, request.size, object.home == Home::Local);
                *tally.flows.entry((batch.object, request.site, request.kind)).or_default() += flow;
            }
        }
    }

    #[inline]
    fn open<'b>(&'b mut self, batch: Batch, request: Request) -> Result<Store<'a, 'b>, Stop> {
        let alignment = (batch.offset_bits | request.offset | request.size | 4).trailing_zeros();
        let finer = Stop::Watch { object: batch.object, granule: 1 << alignment };
        let (watched, is_local) =
            match (&mut self.own[batch.object], &self.shared.views[batch.object]) {
                (Own::Private(private), _) => return Ok(Store::Private(private)),
                (Own::Local(watched), _) => (&*watched, true),
                (_, View::Watched(watched)) => (watched, false),
                (_, View::Fixed(fixed)) if !request.kind.writes() => {
                    return Ok(Store::Fixed(*fixed));
                }
                _ => return Err(finer),
            };
        if alignment < watched.pages.grain {
            return Err(finer);
        }
        Ok(Store::Watched(Access::new(watched, batch.object, is_local, request, &mut self.checker)))
    }

    pub fn load(
        &mut self,
        targets: &Targets,
        request: Request,
        into: &mut Register,
    ) -> Result<(), Stop> {
        into.overwrite();
        targets.missed.iter().for_each(|&lane| into.set(lane, 0));
        for batch in targets.batches() {
            let raised = self.checker.raised;
            // Two readers of one address leave the same marks as any number.
            let (first, rest) = batch.spots.split_at(batch.spots.len().min(2));
            let spots = if targets.is_uniform { first } else { batch.spots };
            self.load_batch(Batch { spots, ..batch }, request, into)?;
            if !targets.is_uniform {
                continue;
            }
            let may_differ = matches!(self.own[batch.object], Own::Private(_)) && first.len() > 1;
            if may_differ || into.is_tainted() || self.checker.raised != raised {
                self.load_batch(Batch { spots: rest, ..batch }, request, into)?;
            } else {
                into.set_uniform(into.get(first[0].lane));
            }
        }
        Ok(())
    }

    fn load_batch(
        &mut self,
        batch: Batch,
        request: Request,
        into: &mut Register,
    ) -> Result<(), Stop> {
        match self.open(batch, request)? {
            Store::Fixed(fixed) => load_fixed(fixed, batch, request, into),
            Store::Watched(access) => access.load(batch.spots, into)?,
            Store::Private(private) => private.load(batch.spots, request, into),
        }
        Ok(())
    }

    pub fn store(
        &mut self,
        targets: &Targets,
        request: Request,
        from: &Register,
    ) -> Result<(), Stop> {
        for batch in targets.batches() {
            match self.open(batch, request)? {
                Store::Watched(access) => access.store(batch.spots, from)?,
                Store::Private(private) => private.store(batch.spots, request, from),
                Store::Fixed(_) => unreachable!("what is written is watched"),
            }
        }
        Ok(())
    }

    pub fn atomic(
        &mut self,
        targets: &Targets,
        request: Request,
        update: Update,
        old: &mut Register,
    ) -> Result<(), Stop> {
        old.overwrite();
        targets.missed.iter().for_each(|&lane| old.set(lane, 0));
        for batch in targets.batches() {
            match self.open(batch, request)? {
                Store::Watched(access) => access.atomic(batch.spots, update, old)?,
                // Only a load gets to these.
                Store::Fixed(fixed) => load_fixed(fixed, batch, request, old),
                Store::Private(private) => private.load(batch.spots, request, old),
            }
        }
        Ok(())
    }
}

fn load_fixed(fixed: Fixed, batch: Batch, request: Request, into: &mut Register) {
    let (size, row) = (request.size as usize, into.row_mut());
    for &Spot { lane, offset } in batch.spots {
        row[lane as usize] = bytes::get(&fixed.bytes[(offset + request.offset) as usize..][..size]);
    }
    if fixed.unset.is_empty() {
        return;
    }
    for &Spot { lane, offset } in batch.spots {
        let offset = offset + request.offset;
        let origin = Origin::new(pointer(batch.object, offset), request.site, lane);
        into.mark(lane, Unset { bits: fixed.unset_bits(offset as usize, size), origin });
    }
}
