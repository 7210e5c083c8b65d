//! Another result that a device might give for one operation, by a seed's choice.

use crate::code::{Leeway, Op};
use crate::variation::mix;
use clport_ir::BinaryOp::{Add, Divide, Multiply, Subtract};
use clport_ir::{MathOp, Scalar};

/// A rounded result moves by 1 to this many ULP. That is far more than rounding's half, so that a
/// few runs are enough to show each element's error, and two moves seldom cancel.
const ROUNDING_ULP: u64 = 8;

/// Random bits that depend only on the seed and the operation's numbers.
#[derive(Clone, Copy)]
struct Chance(u64);

impl Chance {
    #[inline(always)]
    fn new(seed: u64, operands: [u64; 3], result: u64) -> Chance {
        // The sum, so that `a * b` and `b * a` agree.
        Chance(mix(seed ^ result.rotate_left(32) ^ operands[0].wrapping_add(operands[1])))
    }

    /// From `-most` to `most`, but not 0.
    #[inline(always)]
    fn steps(self, most: u64) -> i64 {
        (1 + (((self.0 >> 1 & 0xffff) * most) >> 16) as i64) * (1 - 2 * (self.0 & 1) as i64)
    }

    /// From 0 to 1.
    #[inline(always)]
    fn share(self) -> f64 {
        f64::from((self.0 >> 32) as u32) / (1u64 << 32) as f64
    }
}

/// `bits` is what `op` gives for `operands`.
pub fn perturbed(op: Op, leeway: Leeway, operands: [u64; 3], bits: u64, seed: u64) -> u64 {
    let scalar = leeway.result;
    let [x, y, result] = [operands[0], operands[1], bits].map(|bits| value(scalar, bits));
    let is_correctly_rounded = match op {
        Op::Binary(Add | Subtract | Multiply, _) | Op::Math(MathOp::Fma, _) => true,
        Op::Binary(Divide, _) => scalar == Scalar::F64 || has_bits(y, 1),
        // WGSL allows either neighbour, and SwiftShader rounds such a `uint` twice.
        Op::Convert(Scalar::U32, _) => operands[0] >> 31 != 0,
        Op::Math(MathOp::Sqrt, _) => scalar == Scalar::F64,
        _ => false,
    };
    if is_correctly_rounded {
        return rounded(op, scalar, operands, bits, seed);
    }
    let near_one = || value(scalar, scalar.bits_of(1.0) + u64::from(leeway.ulp)) - 1.0;
    let error = approximation(op, x, y, result).or(leeway.is_absolute.then(near_one));
    let chance = Chance::new(seed, operands, bits);
    let moved = step(scalar, bits, chance.steps(ROUNDING_ULP.max(leeway.ulp.into())));
    match error.filter(|error| error.is_finite()) {
        _ if !result.is_finite() => bits,
        Some(error) => scalar.bits_of(value(scalar, moved) + error * (2.0 * chance.share() - 1.0)),
        None if leeway.ulp == 0 => bits,
        None => moved,
    }
}

/// As [`perturbed`], for an operation that is correctly rounded: it moves only if it lost something.
#[inline(always)]
pub fn rounded(op: Op, scalar: Scalar, operands: [u64; 3], bits: u64, seed: u64) -> u64 {
    let (x, y) = (value(scalar, operands[0]), value(scalar, operands[1]));
    let (z, result) = (value(scalar, operands[2]), value(scalar, bits));
    let lost = match op {
        Op::Binary(Add, _) => lost_in_sum(x, y, result),
        Op::Binary(Subtract, _) => lost_in_sum(x, -y, result),
        Op::Binary(Multiply, _) => lost_in_product(scalar, x, y, result),
        Op::Convert(..) => operands[0] as f64 - result,
        Op::Binary(..) => -lost_in_product(scalar, result, y, x) / y,
        Op::Math(MathOp::Sqrt, _) => -lost_in_product(scalar, result, result, x) / (2.0 * result),
        _ => lost_in_sum(x * y, z, result) + lost_in_product(scalar, x, y, x * y),
    };
    let ulp = (value(scalar, step(scalar, bits, 1)) - result).abs();
    let (is_sum, large) = (matches!(op, Op::Binary(Add | Subtract, _)), x.abs().max(y.abs()));
    // Adding 2^23 or 1.5 * 2^23 is the usual way to round to a whole number, and meant as it stands.
    let is_meant = is_sum && (0.5..=1.0).contains(&ulp) && has_bits(large, 2);
    // A term that is too small to change a sum does not make it uncertain: `FLT_MAX + 1`.
    let is_absorbed = match is_sum {
        true => result.abs() == large,
        false => matches!(op, Op::Math(MathOp::Fma, _)) && result == z,
    };
    let chance = Chance::new(seed, operands, bits);
    let noise = if is_absorbed { 0 } else { chance.steps(ROUNDING_ULP) };
    // What was lost comes back as often as its size says, for losses may all go one way.
    let toward = 2 * i64::from((lost > 0.0) == (result > 0.0)) - 1;
    let regained = toward * i64::from(chance.share() * ulp < lost.abs());
    let moves = (lost != 0.0) & lost.is_finite() & !is_meant;
    step(scalar, bits, (noise + regained) * i64::from(moves))
}

/// The absolute error that WGSL allows a device's own instruction. OpenCL sets no bound for these.
fn approximation(op: Op, x: f64, y: f64, result: f64) -> Option<f64> {
    let Op::Math(op, _) = op else { return None };
    let (ulp, of_wave) = (2f64.powi(-23), 2f64.powi(-11) + x.abs() * 2f64.powi(-23));
    let of_logarithm = |x: f64| if (0.5..=2.0).contains(&x) { 2f64.powi(-21) } else { 0.0 };
    Some(match op {
        MathOp::NativeSin | MathOp::NativeCos => of_wave,
        MathOp::NativeTan => of_wave * (1.0 + result.abs()).powi(2),
        MathOp::NativeExp | MathOp::NativeExp2 => 2.0 * x.abs() * ulp * result,
        MathOp::NativeLog | MathOp::NativeLog2 => of_logarithm(x),
        MathOp::NativePow => {
            let exponent = f64::from((result.to_bits() >> 52 & 0x7ff) as i32 - 1023).abs() + 1.0;
            (5.0 * exponent * ulp + of_logarithm(x) * y.abs()) * result
        }
        _ => return None,
    })
}

/// The exact sum less `result`.
#[inline(always)]
fn lost_in_sum(x: f64, y: f64, result: f64) -> f64 {
    let sum = x + y;
    let of_y = sum - x;
    (sum - result) + ((x - (sum - of_y)) + (y - of_y))
}

/// The exact product less `result`. A `double` holds any product of narrower floats.
#[inline(always)]
fn lost_in_product(scalar: Scalar, x: f64, y: f64, result: f64) -> f64 {
    if matches!(scalar, Scalar::F64) { libm::fma(x, y, -result) } else { x * y - result }
}

/// Whether so many significant bits are enough for it.
#[inline(always)]
fn has_bits(number: f64, count: u32) -> bool {
    number.to_bits() << (11 + count) == 0
}

#[inline(always)]
fn value(scalar: Scalar, bits: u64) -> f64 {
    match scalar {
        Scalar::F32 => f32::from_bits(bits as u32).into(),
        _ => scalar.float_value(bits),
    }
}

/// The float that is `steps` farther from 0. No other becomes 0 or infinite, and those stay.
#[inline(always)]
fn step(scalar: Scalar, bits: u64, steps: i64) -> u64 {
    let (sign, greatest) = match scalar {
        Scalar::F16 => (1 << 15, 0x7bff),
        Scalar::F32 => (1 << 31, f32::MAX.to_bits().into()),
        _ => (1 << 63, f64::MAX.to_bits()),
    };
    let magnitude = bits & !sign;
    let moved = (magnitude as i64).wrapping_add(steps).max(1).min(greatest as i64) as u64;
    if magnitude.wrapping_sub(1) < greatest { bits & sign | moved } else { bits }
}
