//! Atomics. They are stamped as reads, which keeps in view the plain write that came before them.

use super::access::Access;
use super::stamp::{ATOMIC, PLAIN};
use super::{Kind, Spot};
use crate::bytes;
use crate::code::Op;
use crate::findings::Decision;
use crate::machine::{Register, Stop, Unset, propagate};
use clport_ir::{AtomicOp, BinaryOp, MathOp, MemoryOrder, Scalar};

/// What an atomic does to memory. The operands are the same, unless it compares and swaps.
#[derive(Clone, Copy)]
pub struct Update<'a> {
    pub op: AtomicOp,
    pub scalar: Scalar,
    pub operands: [&'a Register; 2],
    pub order: Option<MemoryOrder>,
}

impl Update<'_> {
    #[inline]
    fn apply(&self, old: u64, spot: Spot) -> u64 {
        let mask = bytes::mask(self.scalar.size());
        let [first, last] = self.operands.map(|operand| operand.get(spot.lane) & mask);
        let sign = u64::from(self.scalar.is_signed()) << (self.scalar.bits() - 1);
        mask & match self.op {
            AtomicOp::Load => old,
            AtomicOp::Add => old.wrapping_add(last),
            AtomicOp::Subtract => old.wrapping_sub(last),
            AtomicOp::And => old & last,
            AtomicOp::Or => old | last,
            AtomicOp::Xor => old ^ last,
            AtomicOp::Min => (old ^ sign).min(last ^ sign) ^ sign,
            AtomicOp::Max => (old ^ sign).max(last ^ sign) ^ sign,
            AtomicOp::CompareExchange if old != first => old,
            AtomicOp::Store | AtomicOp::Exchange | AtomicOp::CompareExchange => last,
        }
    }

    /// Whether it stores, given what it found.
    fn writes(&self, old: u64, spot: Spot) -> bool {
        let expected = self.operands[0].get(spot.lane) & bytes::mask(self.scalar.size());
        self.op != AtomicOp::Load && (self.op != AtomicOp::CompareExchange || old == expected)
    }

    /// An operation that spreads unset bits as this does; `None` if it only exchanges.
    fn likeness(&self) -> Option<Op> {
        Some(match self.op {
            AtomicOp::Add | AtomicOp::Subtract => Op::Binary(BinaryOp::Add, self.scalar),
            AtomicOp::And => Op::Binary(BinaryOp::And, self.scalar),
            AtomicOp::Or => Op::Binary(BinaryOp::Or, self.scalar),
            AtomicOp::Xor => Op::Binary(BinaryOp::Xor, self.scalar),
            AtomicOp::Min | AtomicOp::Max => Op::Math(MathOp::Min, self.scalar),
            AtomicOp::Load | AtomicOp::Store | AtomicOp::Exchange | AtomicOp::CompareExchange => {
                return None;
            }
        })
    }
}

impl Access<'_, '_> {
    pub fn atomic(
        mut self,
        spots: &[Spot],
        update: Update,
        old: &mut Register,
    ) -> Result<(), Stop> {
        let is_tainted = update.operands.iter().any(|operand| operand.is_tainted());
        let (variation, count) = (self.checker.shared.exe.variation, spots.len() as u64);
        let (flag, rival) = if update.op == AtomicOp::Load { (0, 0) } else { (ATOMIC, PLAIN) };
        for position in 0..count {
            let spot = spots[variation.map_or(position, |it| it.turn(position, count)) as usize];
            let (address, lane, epoch) = (self.address(spot), spot.lane, self.checker.epoch);
            if update.op != AtomicOp::Store {
                self.follow(|history, space| history.receive(lane, space, address, update.order));
            }
            let seen = self.read(spot, flag, rival)?;
            let new = update.apply(seen.value, spot);
            for (shift, granule) in self.granules(spot) {
                granule.set_value(new >> shift);
            }
            old.set(lane, seen.value);
            if !seen.is_set || is_tainted {
                old.mark(lane, self.follow_unset(spot, update, seen.value));
            }
            if self.checker.history.is_some() && update.writes(seen.value, spot) {
                self.follow(|history, space| {
                    if update.op == AtomicOp::Store {
                        history.end_sequence(lane, address);
                    }
                    history.send(lane, space, address, update.order, epoch)
                });
            }
        }
        update.order.into_iter().for_each(|order| self.checker.end_release(order));
        let space = self.space();
        self.checker.has_acquired[space] |= self.request.kind != Kind::Atomic;
        self.checker.tally.usage[self.object].is_exchanged = true;
        Ok(())
    }

    /// Marks what is unset in the new value, and gives what was in the old.
    #[cold]
    fn follow_unset(&mut self, spot: Spot, update: Update, before: u64) -> Unset {
        let (old, site) = (self.unset(spot), self.request.site);
        if update.op == AtomicOp::Load {
            return old;
        }
        let [first, last] = update.operands.map(|operand| operand.unset(spot.lane));
        let operand = update.operands[1].get(spot.lane);
        if update.op == AtomicOp::CompareExchange
            && let Some(unset) = [old, first].into_iter().find(|unset| unset.bits != 0)
        {
            self.checker.unset(unset.origin, Decision::Branch, site);
        }
        let new = update
            .likeness()
            .map_or(last, |op| propagate(op, [before, operand, operand], [old, last, last]));
        if new.bits != 0 && !self.is_local {
            self.checker.unset(new.origin, Decision::Store, site);
        }
        self.put_unset(spot, new);
        old
    }
}
