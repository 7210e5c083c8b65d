//! Float operations under a [`Variation`].

use super::register::Others;
use super::{Machine, alu, rounding};
use crate::code::{Executable, Leeway, Op, Reg};
use crate::object::Objects;
use crate::variation::{Variation, mix};
use clport_ir::BinaryOp::{Add, Multiply, Subtract};
use clport_ir::Scalar::{self, F32};

impl Machine<'_> {
    /// `place` tells this instruction from all others.
    pub(super) fn vary(&mut self, op: Op, leeway: Leeway, to: Reg, from: [Reg; 3], place: usize) {
        self.compute(op, to, from);
        let seed = match self.exe.variation {
            Some(Variation::Rounding { seed, steps }) if self.steps <= steps => seed,
            Some(Variation::Flushing) => return self.flush(op, leeway, to, from),
            _ => return,
        };
        // One product may be fused with a sum in one place, and rounded in another.
        let is_own = seed % 2 == 1 && matches!(op, Op::Binary(Multiply, _));
        let seed = mix(mix(seed.wrapping_add(1)) ^ if is_own { place as u64 } else { 0 });
        // What is common gets a loop in which the operation and its type are constants.
        macro_rules! plain {
            ($op:ident) => {
                self.revise(to, from, |operands, bits| {
                    rounding::rounded(Op::Binary($op, F32), F32, operands, bits, seed)
                })
            };
        }
        match op {
            Op::Binary(Add, F32) => plain!(Add),
            Op::Binary(Subtract, F32) => plain!(Subtract),
            Op::Binary(Multiply, F32) => plain!(Multiply),
            _ => self.revise(to, from, |operands, bits| {
                rounding::perturbed(op, leeway, operands, bits, seed)
            }),
        }
    }

    fn flush(&mut self, op: Op, leeway: Leeway, to: Reg, from: [Reg; 3]) {
        let objects = &self.exe.objects;
        self.revise(to, from, |operands, _| flushing(op, leeway, operands, objects));
    }

    /// Replaces each result in `to` by what `change` makes of its operands and itself.
    #[inline(always)]
    fn revise(&mut self, to: Reg, from: [Reg; 3], change: impl Fn([u64; 3], u64) -> u64) {
        let (to, others) = Others::split(&mut self.registers, to);
        let [a, b, c] = from.map(|operand| others.get(operand));
        let is_uniform = to.uniform().is_some();
        for &lane in &self.lanes.active {
            let changed = change([a.get(lane), b.get(lane), c.get(lane)], to.get(lane));
            if is_uniform {
                return to.set_uniform(changed);
            }
            to.set(lane, changed);
        }
    }
}

/// A correctly rounded operation for one work-item, whose group has taken so many `steps`.
pub fn single_lane(
    exe: &Executable,
    steps: u64,
    op: Op,
    scalar: Scalar,
    operands: [u64; 3],
) -> u64 {
    let (bits, leeway) =
        (alu::single_lane(op, operands, &exe.objects), Leeway::exact(scalar, scalar));
    match exe.variation.filter(|_| scalar.is_float()) {
        Some(Variation::Rounding { seed, steps: most }) if steps <= most => {
            rounding::perturbed(op, leeway, operands, bits, mix(seed.wrapping_add(1)))
        }
        Some(Variation::Flushing) => flushing(op, leeway, operands, &exe.objects),
        _ => bits,
    }
}

fn flushing(op: Op, leeway: Leeway, operands: [u64; 3], objects: &Objects) -> u64 {
    let operands = operands.map(|bits| flushed(leeway.operands, bits));
    let result = flushed(leeway.result, alu::single_lane(op, operands, objects));
    result ^ u64::from(leeway.result.float_value(result).is_nan())
}

fn flushed(scalar: Scalar, bits: u64) -> u64 {
    let is_flushed = scalar == F32 && f32::from_bits(bits as u32).is_subnormal();
    if is_flushed { bits & 1 << 31 } else { bits }
}
