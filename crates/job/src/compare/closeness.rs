//! When two numbers count as the same.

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

    pub fn gap(self) -> f64 {
        match self.steps() {
            Some(steps) if !self.scalar.is_float() => steps as f64,
            _ => (self.values().0 - self.values().1).abs(),
        }
    }

    /// That of the larger.
    pub fn magnitude(self) -> f64 {
        self.values().0.abs().max(self.values().1.abs())
    }

    /// NaN equals NaN, and -0 equals 0, whatever the tolerance.
    pub fn is_within(self, tolerance: Tolerance) -> bool {
        let gap = self.gap();
        gap.is_finite() && gap <= tolerance.abs.max(tolerance.rel * self.values().1.abs())
            || self.steps().is_some_and(|steps| steps as f64 <= tolerance.ulp)
    }

    pub fn may_be_flushed(self) -> bool {
        let (found, wanted) = self.values();
        let has_zero = self.scalar == Scalar::F32 && (found == 0.0 || wanted == 0.0);
        has_zero && self.gap() < f32::MIN_POSITIVE.into()
    }

    /// Whether the gap is more than this share of the numbers, and more than a subnormal.
    pub fn is_apart_by(self, share: f64) -> bool {
        self.gap() > (share * self.magnitude()).max(f32::MIN_POSITIVE.into())
    }

    pub fn are_nans(self) -> bool {
        self.values().0.is_nan() && self.values().1.is_nan()
    }

    /// Whether they are NaNs whose payloads may be data, as `as_float(-2)` is. Those that hardware
    /// and `NAN` give have only their first bit set, or all.
    pub fn may_hide_integers(self) -> bool {
        let is_usual = |bits: u64| {
            let quiet = self.scalar.bits_of(f64::NAN);
            [quiet, self.scalar.mask() >> 1].contains(&(bits & self.scalar.mask() >> 1))
        };
        self.are_nans()
            && self.scalar != Scalar::F16
            && !(is_usual(self.found) && is_usual(self.wanted))
    }

    /// About the size of `count` ULP of the larger; none if that is subnormal.
    pub fn few_ulp(self, count: u64) -> f64 {
        let (fraction_bits, least_normal) = match self.scalar {
            Scalar::F16 => (10, 0.0),
            Scalar::F32 => (23, f32::MIN_POSITIVE.into()),
            _ => (52, f64::MIN_POSITIVE),
        };
        let power = f64::from_bits(self.magnitude().to_bits() >> 52 << 52);
        if power < least_normal { 0.0 } else { count as f64 * power * 2f64.powi(-fraction_bits) }
    }
}
