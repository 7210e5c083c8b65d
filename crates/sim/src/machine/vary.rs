//! Float operations under a [`Variation`].

use super::{Machine, alu};
use crate::code::{Leeway, Op, Reg};
use crate::variation::{Variation, mix};
use clport_ir::{BinaryOp, MathOp, Scalar};

/// A rounded result moves by 1 to this many ULP. That is far more than rounding's half, so that a
/// few runs are enough to show each element's error, and two moves seldom cancel.
const ROUNDING_ULP: u64 = 8;

impl Machine<'_> {
    /// `place` tells this instruction from all others.
    pub(super) fn vary(&mut self, op: Op, leeway: Leeway, to: Reg, from: [Reg; 3], place: usize) {
        self.compute(op, to, from);
        let seed = match self.exe.variation {
            Some(Variation::Rounding { seed, steps }) if self.steps <= steps => {
                // One product may be fused with a sum in one place, and rounded in another.
                let is_own = seed % 2 == 1 && matches!(op, Op::Binary(BinaryOp::Multiply, _));
                Some(mix(mix(seed.wrapping_add(1)) ^ if is_own { place as u64 } else { 0 }))
            }
            Some(Variation::Flushing) => None,
            _ => return,
        };
        let is_uniform = self.registers[to].uniform().is_some();
        for &lane in &self.lanes.active {
            let operands = from.map(|operand| self.registers[operand].get(lane));
            let varied = match seed {
                Some(seed) => perturbed(op, leeway, operands, self.registers[to].get(lane), seed),
                None => {
                    let operands = operands.map(|bits| flushed(leeway.operands, bits));
                    let result =
                        flushed(leeway.result, alu::single_lane(op, operands, &self.exe.objects));
                    result ^ u64::from(leeway.result.float_value(result).is_nan())
                }
            };
            if is_uniform {
                return self.registers[to].set_uniform(varied);
            }
            self.registers[to].set(lane, varied);
        }
    }
}

fn flushed(scalar: Scalar, bits: u64) -> u64 {
    let is_flushed = scalar == Scalar::F32 && f32::from_bits(bits as u32).is_subnormal();
    if is_flushed { bits & 1 << 31 } else { bits }
}

fn perturbed(op: Op, leeway: Leeway, operands: [u64; 3], bits: u64, seed: u64) -> u64 {
    let scalar = leeway.result;
    let result = scalar.float_value(bits);
    if !scalar.is_float() || !result.is_finite() {
        return bits;
    }
    let [x, y, z] = operands.map(|bits| scalar.float_value(bits));
    // The sum, so that `a * b` and `b * a` agree.
    let chance = mix(seed ^ bits.rotate_left(32) ^ operands[0].wrapping_add(operands[1]));
    let moved = |ulp: u64| {
        let steps = 1 + (chance >> 1 & 0xffff) % ulp.max(ROUNDING_ULP);
        step(scalar, bits, if chance & 1 == 0 { steps as i64 } else { -(steps as i64) })
    };
    let share = (chance >> 32) as f64 / 2f64.powi(32);
    let lost = match op {
        Op::Binary(BinaryOp::Add, _) => lost_in_sum(x, y, result),
        Op::Binary(BinaryOp::Subtract, _) => lost_in_sum(x, -y, result),
        Op::Binary(BinaryOp::Multiply, _) => lost_in_product(scalar, x, y, result),
        Op::Math(MathOp::Fma, _) => {
            lost_in_sum(x * y, z, result) + lost_in_product(scalar, x, y, x * y)
        }
        // These are correctly rounded for `double`, as is any division by a power of two.
        Op::Binary(BinaryOp::Divide, _) if scalar == Scalar::F64 || y.to_bits() << 12 == 0 => {
            -lost_in_product(scalar, result, y, x) / y
        }
        Op::Math(MathOp::Sqrt, Scalar::F64) => {
            -lost_in_product(scalar, result, result, x) / (2.0 * result)
        }
        _ => {
            let near_one = || scalar.float_value(scalar.bits_of(1.0) + u64::from(leeway.ulp)) - 1.0;
            return match approximation(op, x, y, result).or(leeway.is_absolute.then(near_one)) {
                Some(error) if error.is_finite() => {
                    let result = scalar.float_value(moved(leeway.ulp.into()));
                    scalar.bits_of(result + error * (2.0 * share - 1.0))
                }
                _ if leeway.ulp == 0 => bits,
                _ => moved(leeway.ulp.into()),
            };
        }
    };
    if lost == 0.0 || !lost.is_finite() {
        return bits;
    }
    // Adding 2^23 or 1.5 * 2^23 is the usual way to round to a whole number, and meant as it stands.
    let ulp = |toward| (scalar.float_value(step(scalar, bits, toward)) - result).abs();
    let is_sum = matches!(op, Op::Binary(BinaryOp::Add | BinaryOp::Subtract, _));
    let large = x.abs().max(y.abs());
    if is_sum && large.to_bits() << 13 == 0 && (0.5..=1.0).contains(&ulp(1)) {
        return bits;
    }
    // A term that is too small to change a sum does not make it uncertain: `FLT_MAX + 1`.
    let is_absorbed = if is_sum {
        result.abs() == large
    } else {
        matches!(op, Op::Math(MathOp::Fma, _)) && result == z
    };
    let varied = if is_absorbed { bits } else { moved(0) };
    // What was lost comes back as often as its size says, for losses may all go one way.
    let toward = if (lost > 0.0) == (result > 0.0) { 1 } else { -1 };
    if share * ulp(toward) < lost.abs() { step(scalar, varied, toward) } else { varied }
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
fn lost_in_sum(x: f64, y: f64, result: f64) -> f64 {
    let (sum, (large, small)) = (x + y, if x.abs() < y.abs() { (y, x) } else { (x, y) });
    (sum - result) + (small - (sum - large))
}

/// The exact product less `result`. A `double` holds any product of narrower floats.
fn lost_in_product(scalar: Scalar, x: f64, y: f64, result: f64) -> f64 {
    if scalar == Scalar::F64 { libm::fma(x, y, -result) } else { x * y - result }
}

/// The float that is `steps` farther from 0. A zero stays one, and no other becomes 0 or infinite.
fn step(scalar: Scalar, bits: u64, steps: i64) -> u64 {
    let magnitude = bits & scalar.mask() >> 1;
    let greatest = match scalar {
        Scalar::F16 => 0x7bff,
        Scalar::F32 => f32::MAX.to_bits().into(),
        _ => f64::MAX.to_bits(),
    };
    let moved = magnitude.saturating_add_signed(steps).clamp(1, greatest);
    if magnitude == 0 { bits } else { bits ^ magnitude | moved }
}
