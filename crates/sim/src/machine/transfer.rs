//! Instructions that touch memory.

use super::register::Others;
use super::{Lane, Machine, Stop, Unset};
use crate::code::{Address, Piece, Reg, Site, Transfer};
use crate::findings::Decision;
use crate::memory::{Batch, Kind, Request, Update};
use clport_ir::{AtomicOp, MemoryOrder, Scalar, Space};

impl Machine<'_> {
    /// Finds where an access of `width` bytes goes for each lane, into `self.targets[slot]`.
    fn aim(&mut self, slot: usize, at: Address, width: u32, kind: Kind) -> Result<Request, Stop> {
        self.decide(at.pointer, Decision::Address(at.space), at.site);
        self.memory.checker.check_way()?;
        let at = Address { site: self.blame(at.site), ..at };
        let request = Request { kind, site: at.site, offset: 0, size: width };
        let (targets, pointers) = (&mut self.targets[slot], &self.registers[at.pointer]);
        targets.resolve(at, pointers, &self.lanes.active, request, &mut self.memory);
        self.memory.account(targets, request);
        if let Some(recorder) = &mut self.recorder {
            recorder.access(targets, request);
        }
        if !self.copies.is_empty() {
            self.check_copies(slot, request);
        }
        Ok(request)
    }

    /// Whether the access that was aimed into `slot` goes to global memory.
    fn is_global(&self, slot: usize, at: Address) -> bool {
        let is_buffer = |batch: Batch| self.exe.objects[batch.object].is_in(Space::Global);
        at.space == Space::Global
            || at.space == Space::Generic && self.targets[slot].batches().all(is_buffer)
    }

    pub(super) fn load(&mut self, transfer: &Transfer, is_guess: bool) -> Result<(), Stop> {
        let Transfer { at, size, ref values } = *transfer;
        let kind = if is_guess { Kind::Guess } else { Kind::Read };
        let whole = self.aim(0, at, size * values.len() as u32, kind)?;
        for (index, &to) in (0..).zip(values) {
            let request = whole.part(index * size, size);
            self.memory.load(&self.targets[0], request, &mut self.registers[to])?;
        }
        Ok(())
    }

    pub(super) fn store(&mut self, transfer: &Transfer) -> Result<(), Stop> {
        let Transfer { at, size, ref values } = *transfer;
        let whole = self.aim(0, at, size * values.len() as u32, Kind::Write)?;
        let mut escaped = Vec::new();
        for (index, &from) in (0..).zip(values) {
            let from = &self.registers[from];
            self.memory.store(&self.targets[0], whole.part(index * size, size), from)?;
            if from.is_tainted() && self.is_global(0, at) && !self.exe.launch.is_copy() {
                let unset = from.unset_lanes(&self.lanes.active);
                escaped
                    .extend(unset.filter(|(_, unset)| unset.bits & crate::bytes::mask(size) != 0));
            }
        }
        self.report_escaped(escaped, values.len(), whole.site);
        Ok(())
    }

    pub(super) fn copy(
        &mut self,
        to: Address,
        from: Address,
        size: u32,
        pieces: &[Piece],
    ) -> Result<(), Stop> {
        let (read, write) =
            (self.aim(0, from, size, Kind::Read)?, self.aim(1, to, size, Kind::Write)?);
        self.steps += (pieces.len() * self.lanes.active.len()) as u64;
        let mut escaped = Vec::new();
        for &Piece { offset, size, may_be_unset } in pieces {
            self.memory.load(&self.targets[0], read.part(offset, size), &mut self.carried)?;
            self.memory.store(&self.targets[1], write.part(offset, size), &self.carried)?;
            if !may_be_unset && self.is_global(1, to) {
                escaped.extend(self.carried.unset_lanes(&self.lanes.active));
            }
        }
        if !escaped.is_empty() {
            let parts = pieces.iter().filter(|piece| !piece.may_be_unset).count();
            self.report_escaped(escaped, parts, write.site);
        }
        Ok(())
    }

    /// Reports the unset scalars of a value, of `parts` in all, that went to global memory.
    fn report_escaped(&mut self, mut escaped: Vec<(Lane, Unset)>, parts: usize, site: Site) {
        escaped.sort_by_key(|&(lane, _)| lane);
        for unset in escaped.chunk_by(|a, b| a.0 == b.0) {
            let origin = unset[0].1.origin;
            let is_whole = unset.len() == parts && !origin.is_spare;
            let decision = if is_whole { Decision::Store } else { Decision::PartialStore };
            self.memory.checker.unset(origin, decision, site);
        }
    }

    pub(super) fn atomic(
        &mut self,
        op: AtomicOp,
        scalar: Scalar,
        at: Address,
        operands: [Reg; 2],
        result: Option<Reg>,
        order: Option<MemoryOrder>,
    ) -> Result<(), Stop> {
        let kind = match result {
            _ if op == AtomicOp::Load => Kind::Guess,
            Some(_) => Kind::AtomicRead,
            None => Kind::Atomic,
        };
        let request = self.aim(0, at, scalar.size(), kind)?;
        let (old, operands) = match result {
            Some(result) => {
                let (old, others) = Others::split(&mut self.registers, result);
                (old, operands.map(|operand| others.get(operand)))
            }
            None => (&mut self.carried, operands.map(|operand| &self.registers[operand])),
        };
        self.memory.atomic(&self.targets[0], request, Update { op, scalar, operands, order }, old)
    }
}
