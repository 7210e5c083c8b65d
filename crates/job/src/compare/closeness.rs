//! When two numbers count as the same.

use crate::Element;
use clport_ir::Scalar;

/// A number passes if it is within any of the three.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub ulp: f64,
    pub abs: f64,
    pub rel: f64,
}

/// A number, and the one that it should equal.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub scalar: Scalar,
    pub found: u64,
    pub wanted: u64,
}

/// Orders bits as the numbers that they stand for; neighbouring floats are one apart.
pub(super) fn rank(scalar: Scalar, bits: u64) -> i128 {
    let sign = 1 << (scalar.bits() - 1);
    match scalar.is_float() {
        true if scalar.float_value(bits).is_nan() => i128::MAX,
        true if bits & sign != 0 => -i128::from(bits ^ sign),
        true => bits.into(),
        false => scalar.integer_value(bits),
    }
}

impl Pair {
    fn values(self) -> (f64, f64) {
        (self.scalar.float_value(self.found), self.scalar.float_value(self.wanted))
    }

    /// How many values of the type apart they are. `None` between a NaN and a number.
    pub fn steps(self) -> Option<u64> {
        let [found, wanted] = [self.found, self.wanted].map(|bits| rank(self.scalar, bits));
        ((found == i128::MAX) == (wanted == i128::MAX)).then(|| found.abs_diff(wanted) as u64)
    }

    pub fn ulp(self) -> Option<u64> {
        self.steps().filter(|_| self.scalar.is_float())
    }

    fn gap(self) -> f64 {
        match self.steps() {
            Some(steps) if !self.scalar.is_float() => steps as f64,
            _ => (self.values().0 - self.values().1).abs(),
        }
    }

    /// NaN equals NaN, -0 equals 0, and a subnormal `float` equals 0, whatever the tolerance.
    pub fn is_within(self, tolerance: Tolerance) -> bool {
        let ((found, wanted), gap) = (self.values(), self.gap());
        let may_be_flushed = self.scalar == Scalar::F32 && (found == 0.0 || wanted == 0.0);
        gap.is_finite() && gap <= tolerance.abs.max(tolerance.rel * wanted.abs())
            || self.steps().is_some_and(|steps| steps as f64 <= tolerance.ulp)
            || may_be_flushed && gap < f32::MIN_POSITIVE.into()
    }

    /// The rule between engines. Sums of rounded terms err in proportion to the terms, not to the
    /// sum, so the buffer's `typical` magnitude counts where the numbers are smaller than that.
    pub fn is_close(self, typical: f64) -> bool {
        let (found, wanted) = self.values();
        let was_float = |value: f64| f64::from(value as f32) == value;
        let share = match self.scalar {
            Scalar::F16 => 2f64.powi(-8),
            Scalar::F64 if !was_float(found) || !was_float(wanted) => 2f64.powi(-36),
            Scalar::F32 | Scalar::F64 => 2f64.powi(-14),
            _ => return self.found == self.wanted,
        };
        let abs = share * typical.max(found.abs()).max(wanted.abs());
        self.is_within(Tolerance { ulp: 2.0, abs, rel: 0.0 })
    }

    /// Whether one rounding of a number as large as `input` explains the gap; or one of a product of
    /// two, if one side then kept only its leading bits, as a difference of near numbers does.
    pub fn may_be_cancellation(self, input: f64) -> bool {
        let fraction_bits = match self.scalar {
            Scalar::F16 => 10,
            Scalar::F32 => 23,
            Scalar::F64 => 52,
            _ => return false,
        };
        let (gap, (found, wanted)) = (self.gap(), self.values());
        let rounding = 4.0 * input * 2f64.powi(-fraction_bits);
        let grain = f64::from_bits(gap.to_bits() >> 52 << 52) * 2.0;
        let is_coarse = |value: f64| value % grain == 0.0;
        gap <= rounding || gap <= rounding * input && (is_coarse(found) || is_coarse(wanted))
    }
}

/// The finite magnitudes other than 0 of one float lane, from an even sample of `bytes`, in order.
pub(super) fn magnitudes(element: &Element, lane: usize, bytes: &[u8]) -> Vec<f64> {
    const SAMPLE: usize = 4096;
    let (lane, elements) = (&element.lanes[lane], bytes.chunks_exact(element.size as usize));
    let step = (elements.len() / SAMPLE) | 1;
    let sample = elements.step_by(step).filter(|_| lane.scalar.is_float());
    let values = sample.map(|element| lane.scalar.float_value(lane.read(element)).abs());
    let mut magnitudes: Vec<f64> = values.filter(|value| value.is_normal()).collect();
    magnitudes.sort_unstable_by(f64::total_cmp);
    magnitudes
}
