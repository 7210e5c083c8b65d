//! Arithmetic on rows of values. What is common has a loop of its own, which the compiler
//! vectorises; the rest goes through [`eval`], which defines all of it.

use crate::code::Op;
use crate::object::{Objects, split};
use clport_ir::{BinaryOp, MathOp, Scalar, UnaryOp, eval};

/// Rows of one length.
pub struct Rows<'a> {
    pub to: &'a mut [u64],
    pub from: [&'a [u64]; 3],
}

impl Rows<'_> {
    #[inline(always)]
    fn map(&mut self, function: impl Fn(u64, u64, u64) -> u64) -> bool {
        let [a, b, c] = self.from;
        for (((to, &a), &b), &c) in self.to.iter_mut().zip(a).zip(b).zip(c) {
            *to = function(a, b, c);
        }
        true
    }
}

/// Runs `op` if it is cheap enough to run on idle lanes too; else gives `false`.
#[inline]
pub fn in_bulk(op: Op, rows: &mut Rows) -> bool {
    match op {
        Op::Select => rows.map(|condition, yes, no| if condition != 0 { yes } else { no }),
        Op::Offset(index, stride) => {
            let sign = sign_bit(index);
            let steps = |index: u64| (index ^ sign).wrapping_sub(sign);
            rows.map(|base, index, _| base.wrapping_add(steps(index).wrapping_mul(stride.into())))
        }
        Op::Unary(UnaryOp::Not, scalar) => flip(rows, scalar.mask()),
        Op::Unary(UnaryOp::Negate, scalar) if scalar.is_float() => {
            flip(rows, 1 << (scalar.bits() - 1))
        }
        Op::Convert(from, to) => convert(from, to, rows),
        Op::Binary(op, Scalar::F32) => single_binary(op, rows),
        Op::Binary(op, Scalar::F64) => double_binary(op, rows),
        Op::Binary(op, scalar) if !scalar.is_float() => integer_binary(op, scalar, rows),
        Op::Math(op, Scalar::F32) => single_math(op, rows),
        Op::Math(op, scalar) if !scalar.is_float() => integer_math(op, scalar, rows),
        _ => false,
    }
}

/// Any operation, for one lane.
#[inline]
pub fn single_lane(op: Op, [a, b, c]: [u64; 3], objects: &Objects) -> u64 {
    let mut to = [0];
    if in_bulk(op, &mut Rows { to: &mut to, from: [&[a], &[b], &[c]] }) {
        return to[0];
    }
    by_definition(op, [a, b, c], objects)
}

/// An operation that [`in_bulk`] declines, for one lane.
pub fn by_definition(op: Op, operands: [u64; 3], objects: &Objects) -> u64 {
    let [a, b, _] = operands;
    match op {
        Op::Unary(UnaryOp::Within(space), _) => {
            if objects.get(split(a).0).is_some_and(|object| object.is_in(space)) { a } else { 0 }
        }
        Op::Unary(op, scalar) => eval::unary(op, scalar, a),
        Op::Binary(op, scalar) => eval::binary(op, scalar, a, b),
        Op::Convert(from, to) => eval::convert(from, to, a),
        Op::Math(op, scalar) => eval::math(op, scalar, &operands).unwrap_or(0),
        Op::Library(math, scalar) => {
            scalar.bits_of(math(scalar.float_value(a), scalar.float_value(b)))
        }
        Op::Narrow => objects.narrow(a),
        Op::Widen => objects.widen(a),
        Op::Select | Op::Offset(..) => unreachable!("these always run in bulk"),
    }
}

/// Flipping this bit orders signed values as unsigned ones; subtracting it then extends the sign.
fn sign_bit(scalar: Scalar) -> u64 {
    u64::from(scalar.is_signed()) << (scalar.bits() - 1)
}

fn flip(rows: &mut Rows, bits: u64) -> bool {
    rows.map(|a, _, _| a ^ bits)
}

fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

fn single_bits(value: f32) -> u64 {
    value.to_bits().into()
}

fn convert(from: Scalar, to: Scalar, rows: &mut Rows) -> bool {
    let (sign, mask) = (sign_bit(from), to.mask());
    let extend = |a: u64| (a ^ sign).wrapping_sub(sign);
    match (from, to) {
        (Scalar::F32, Scalar::I32) => rows.map(|a, _, _| (single(a) as i32 as u32).into()),
        (Scalar::F32, Scalar::F64) => rows.map(|a, _, _| f64::from(single(a)).to_bits()),
        (Scalar::F64, Scalar::F32) => rows.map(|a, _, _| single_bits(f64::from_bits(a) as f32)),
        _ if from.is_float() => false,
        (_, Scalar::F32) if from != Scalar::U64 => {
            rows.map(|a, _, _| single_bits(extend(a) as i64 as f32))
        }
        _ => to.is_integer() && rows.map(|a, _, _| extend(a) & mask),
    }
}

macro_rules! float_binary {
    ($name:ident, $value:expr, $bits:expr) => {
        fn $name(op: BinaryOp, rows: &mut Rows) -> bool {
            match op {
                BinaryOp::Add => rows.map(|a, b, _| $bits($value(a) + $value(b))),
                BinaryOp::Subtract => rows.map(|a, b, _| $bits($value(a) - $value(b))),
                BinaryOp::Multiply => rows.map(|a, b, _| $bits($value(a) * $value(b))),
                BinaryOp::Divide => rows.map(|a, b, _| $bits($value(a) / $value(b))),
                _ => compare(op, rows, $value),
            }
        }
    };
}

float_binary!(single_binary, single, single_bits);
float_binary!(double_binary, f64::from_bits, f64::to_bits);

#[inline(always)]
fn compare<T: PartialOrd>(op: BinaryOp, rows: &mut Rows, value: impl Fn(u64) -> T) -> bool {
    if matches!(op, BinaryOp::Greater | BinaryOp::GreaterEqual) {
        rows.from.swap(0, 1);
    }
    match op {
        BinaryOp::Equal => rows.map(|a, b, _| (value(a) == value(b)).into()),
        BinaryOp::NotEqual => rows.map(|a, b, _| (value(a) != value(b)).into()),
        BinaryOp::Less | BinaryOp::Greater => rows.map(|a, b, _| (value(a) < value(b)).into()),
        BinaryOp::LessEqual | BinaryOp::GreaterEqual => {
            rows.map(|a, b, _| (value(a) <= value(b)).into())
        }
        _ => false,
    }
}

fn integer_binary(op: BinaryOp, scalar: Scalar, rows: &mut Rows) -> bool {
    let (sign, mask, counts) = (sign_bit(scalar), scalar.mask(), u64::from(scalar.bits() - 1));
    let extend = |a: u64| (a ^ sign).wrapping_sub(sign) as i64;
    let fits_signed = scalar != Scalar::U64;
    match op {
        BinaryOp::Add => rows.map(|a, b, _| a.wrapping_add(b) & mask),
        BinaryOp::Subtract => rows.map(|a, b, _| a.wrapping_sub(b) & mask),
        BinaryOp::Multiply => rows.map(|a, b, _| a.wrapping_mul(b) & mask),
        BinaryOp::And => rows.map(|a, b, _| a & b),
        BinaryOp::Or => rows.map(|a, b, _| a | b),
        BinaryOp::Xor => rows.map(|a, b, _| a ^ b),
        BinaryOp::ShiftLeft => rows.map(|a, b, _| a << (b & counts) & mask),
        BinaryOp::ShiftRight if sign == 0 => rows.map(|a, b, _| a >> (b & counts)),
        BinaryOp::ShiftRight => rows.map(|a, b, _| (extend(a) >> (b & counts)) as u64 & mask),
        BinaryOp::Divide if fits_signed => {
            rows.map(|a, b, _| extend(a).checked_div(extend(b)).map_or(a, |n| n as u64 & mask))
        }
        BinaryOp::Remainder if fits_signed => {
            rows.map(|a, b, _| extend(a).checked_rem(extend(b)).map_or(0, |n| n as u64 & mask))
        }
        BinaryOp::Divide => rows.map(|a, b, _| a.checked_div(b).unwrap_or(a)),
        BinaryOp::Remainder => rows.map(|a, b, _| a.checked_rem(b).unwrap_or(0)),
        _ => compare(op, rows, |a| a ^ sign),
    }
}

fn single_math(op: MathOp, rows: &mut Rows) -> bool {
    let double = |bits| f64::from(single(bits));
    match op {
        MathOp::Abs => rows.map(|a, _, _| a & 0x7fff_ffff),
        MathOp::Sqrt => rows.map(|a, _, _| single_bits(single(a).sqrt())),
        MathOp::InverseSqrt => rows.map(|a, _, _| single_bits((1.0 / double(a).sqrt()) as f32)),
        MathOp::Mad | MathOp::Fma => {
            rows.map(|a, b, c| single_bits(libm::fmaf(single(a), single(b), single(c))))
        }
        _ => extremes(op, rows, single),
    }
}

fn integer_math(op: MathOp, scalar: Scalar, rows: &mut Rows) -> bool {
    let sign = sign_bit(scalar);
    extremes(op, rows, |a| a ^ sign)
}

#[inline(always)]
fn extremes<T: PartialOrd>(op: MathOp, rows: &mut Rows, value: impl Fn(u64) -> T) -> bool {
    let is_nan = |a| value(a).partial_cmp(&value(a)).is_none();
    let min = |a, b| if value(b) < value(a) || is_nan(a) { b } else { a };
    let max = |a, b| if value(a) < value(b) || is_nan(a) { b } else { a };
    match op {
        MathOp::Min => rows.map(|a, b, _| min(a, b)),
        MathOp::Max => rows.map(|a, b, _| max(a, b)),
        MathOp::Clamp => rows.map(|a, low, high| min(max(a, low), high)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(scalar: Scalar) -> Vec<u64> {
        if scalar.is_float() {
            let values = [0.0, -0.0, 1.5, -2.25, 1e-40, 3e9, -3e9, f64::INFINITY, f64::NAN];
            return values.map(|value| scalar.bits_of(value)).into();
        }
        let top = 1 << (scalar.bits() - 1);
        [0, 1, 2, 7, 33, top - 1, top, top + 1, u64::MAX].map(|bits| bits & scalar.mask()).into()
    }

    /// Each with the type of its result.
    fn operations(scalar: Scalar) -> Vec<(Op, Scalar)> {
        use BinaryOp::*;
        let mut binary = vec![Add, Subtract, Multiply, Divide];
        let mut math = vec![MathOp::Min, MathOp::Max, MathOp::Clamp, MathOp::Abs];
        if scalar.is_float() {
            math.extend([MathOp::Sqrt, MathOp::InverseSqrt, MathOp::Mad]);
        } else {
            binary.extend([Remainder, ShiftLeft, ShiftRight, And, Or, Xor]);
        }
        let tests = [Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual];
        (binary.into_iter().map(|op| (Op::Binary(op, scalar), scalar)))
            .chain(tests.map(|op| (Op::Binary(op, scalar), Scalar::Bool)))
            .chain(math.into_iter().map(|op| (Op::Math(op, scalar), scalar)))
            .chain([(Op::Unary(UnaryOp::Negate, scalar), scalar)])
            .chain(Scalar::ALL[1..].iter().map(|&to| (Op::Convert(scalar, to), to)))
            .collect()
    }

    #[test]
    fn the_fast_loops_agree_with_the_definition() {
        let objects = Objects::default();
        for &scalar in &Scalar::ALL[1..] {
            let samples = samples(scalar);
            for (index, (op, result)) in operations(scalar).into_iter().enumerate() {
                for n in 0..samples.len().pow(3) {
                    let operands =
                        [0, 1, 2].map(|i| samples[n / samples.len().pow(i) % samples.len()]);
                    let [fast, defined] =
                        [single_lane, by_definition].map(|run| run(op, operands, &objects));
                    let both_nan = [fast, defined].iter().all(|&x| result.float_value(x).is_nan());
                    assert!(fast == defined || both_nan, "{scalar:?} #{index} of {operands:x?}");
                }
            }
        }
    }
}
