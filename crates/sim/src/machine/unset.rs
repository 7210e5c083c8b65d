//! Unset bits travel with values. They are reported only where they decide something.

use super::lanes::Lane;
use crate::code::{Op, Site};
use clport_ir::{BinaryOp, MathOp, Scalar, UnaryOp, eval};

#[derive(Clone, Copy)]
pub struct Unset {
    pub bits: u64,
    pub origin: Origin,
}

/// The read that met memory or a variable which nothing had set.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub address: u64,
    pub site: Site,
    pub lane: Lane,
    /// It is an unused lane of a vector whose other lanes are set.
    pub is_spare: bool,
}

impl Origin {
    pub const fn new(address: u64, site: Site, lane: Lane) -> Origin {
        Origin { address, site, lane, is_spare: false }
    }
}

impl Unset {
    pub const NONE: Unset = Unset { bits: 0, origin: Origin::new(0, 0, 0) };
}

/// What is unset in the result of `op`.
pub fn propagate(op: Op, values: [u64; 3], unset: [Unset; 3]) -> Unset {
    if matches!(op, Op::Select) && unset[0].bits == 0 {
        return unset[if values[0] != 0 { 1 } else { 2 }];
    }
    let Some(first) = unset.iter().find(|unset| unset.bits != 0) else { return Unset::NONE };
    let [a, b, _] = unset.map(|unset| unset.bits);
    let bits = match op {
        Op::Unary(UnaryOp::Not, scalar) => a & scalar.mask(),
        Op::Binary(op, _) if op.is_comparison() => 1,
        Op::Binary(op, scalar) if !scalar.is_float() => {
            let mask = scalar.mask();
            integer(op, scalar, [values[0], values[1]], [a & mask, b & mask]) & mask
        }
        Op::Convert(from, to) if !from.is_float() && !to.is_float() => {
            eval::convert(from, to, a & from.mask())
        }
        Op::Math(MathOp::Abs, scalar) if scalar.is_float() => a & scalar.mask() >> 1,
        _ => u64::MAX,
    };
    Unset { bits, ..*first }
}

fn integer(op: BinaryOp, scalar: Scalar, [x, y]: [u64; 2], [a, b]: [u64; 2]) -> u64 {
    // Carries run upward from the lowest unset bit.
    let upward = (a | b) | (a | b).wrapping_neg();
    match op {
        BinaryOp::And => a & b | a & y | b & x,
        BinaryOp::Or => a & b | a & !y | b & !x,
        BinaryOp::Xor => a | b,
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if b == 0 => eval::binary(op, scalar, a, y),
        BinaryOp::Multiply if x | a == 0 || y | b == 0 => 0,
        BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply => upward,
        _ => u64::MAX,
    }
}
