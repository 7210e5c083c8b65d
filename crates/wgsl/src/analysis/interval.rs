//! The values that an integer may have. A 64-bit one counts as signed whatever its type, so that
//! `get_global_id(0) - 1` is a small interval and not two far apart.

use clport_ir::{BinaryOp, MathOp, Scalar};

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    /// Of code that is never reached, or a variable that is never set.
    pub const EMPTY: Interval = Interval { low: 1, high: 0 };

    pub fn new(low: i128, high: i128) -> Interval {
        if low > high { Interval::EMPTY } else { Interval { low, high } }
    }

    pub fn of_type(scalar: Scalar) -> Interval {
        let scalar = if scalar.size() == 8 { Scalar::I64 } else { scalar };
        Interval::new(scalar.least(), scalar.greatest())
    }

    pub fn of_bits(scalar: Scalar, bits: u64) -> Interval {
        let value = if scalar.size() == 8 { Scalar::I64 } else { scalar }.integer_value(bits);
        Interval::new(value, value)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_within(self, low: i128, high: i128) -> bool {
        self.is_empty() || low <= self.low && self.high <= high
    }

    pub fn fits(self, scalar: Scalar) -> bool {
        let all = Interval::of_type(scalar);
        self.is_within(all.low, all.high)
    }

    pub fn join(self, other: Interval) -> Interval {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Interval::new(self.low.min(other.low), self.high.max(other.high)),
        }
    }

    pub fn meet(self, other: Interval) -> Interval {
        Interval::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// As [`Self::join`], but an end that moves goes as far as it can, so that it moves only once.
    pub fn widen(self, other: Interval) -> Interval {
        if self.is_empty() || other.is_empty() {
            return self.join(other);
        }
        let all = Interval::of_type(Scalar::I64);
        let low = match other.low {
            low if low >= self.low => self.low,
            0.. => 0,
            _ => all.low,
        };
        Interval::new(low, if other.high > self.high { all.high } else { self.high })
    }

    /// What remains once the values are held in `scalar`.
    pub fn wrapped(self, scalar: Scalar) -> Interval {
        if self.fits(scalar) { self } else { Interval::of_type(scalar) }
    }

    /// Whether `scalar` orders these values as they are ordered here.
    pub fn is_in_order(self, scalar: Scalar) -> bool {
        scalar.is_signed() || self.low >= 0
    }

    pub fn negated(self) -> Interval {
        Interval::new(-self.high, -self.low)
    }

    fn times(self, other: Interval) -> Interval {
        let ends = [self.low, self.high].map(|a| [a * other.low, a * other.high]).concat();
        ends.into_iter().fold(Interval::EMPTY, |all, end| all.join(Interval::new(end, end)))
    }

    pub fn binary(op: BinaryOp, scalar: Scalar, a: Interval, b: Interval) -> Interval {
        use BinaryOp::*;
        if a.is_empty() || b.is_empty() {
            return Interval::EMPTY;
        }
        let (a_is_natural, b_is_natural) = (a.low >= 0, b.low >= 0);
        let is_count = b.is_within(0, i128::from(scalar.bits()) - 1);
        let result = match op {
            Add => Interval::new(a.low + b.low, a.high + b.high),
            Subtract => Interval::new(a.low - b.high, a.high - b.low),
            Multiply => a.times(b),
            ShiftLeft if is_count => a.times(Interval::new(1 << b.low, 1 << b.high)),
            ShiftRight if a_is_natural && is_count => {
                Interval::new(a.low >> b.high, a.high >> b.low)
            }
            ShiftRight if a_is_natural => Interval::new(0, a.high),
            Divide if a_is_natural && b_is_natural => Interval::new(0, a.high / b.low.max(1)),
            Remainder if a_is_natural && b_is_natural => {
                Interval::new(0, a.high.min((b.high - 1).max(0)))
            }
            Remainder if a_is_natural => Interval::new(0, a.high),
            Remainder if b_is_natural && !scalar.is_signed() => {
                Interval::new(0, (b.high - 1).max(0))
            }
            Divide if a_is_natural && !scalar.is_signed() => Interval::new(0, a.high),
            Divide | Remainder | ShiftRight if scalar.is_signed() => a.join(a.negated()),
            And if a_is_natural && b_is_natural => Interval::new(0, a.high.min(b.high)),
            And if a_is_natural || b_is_natural => {
                Interval::new(0, if a_is_natural { a } else { b }.high)
            }
            Or | Xor if a_is_natural && b_is_natural => {
                Interval::new(0, (a.high.max(b.high) as u128 + 1).next_power_of_two() as i128 - 1)
            }
            _ => Interval::of_type(scalar),
        };
        result.wrapped(scalar)
    }

    pub fn math(op: MathOp, scalar: Scalar, operands: &[Interval]) -> Interval {
        if operands.iter().any(|operand| operand.is_empty()) {
            return Interval::EMPTY;
        }
        let is_ordered = operands.iter().all(|operand| operand.is_in_order(scalar));
        match (op, operands) {
            (MathOp::Min, [a, b]) if is_ordered => {
                Interval::new(a.low.min(b.low), a.high.min(b.high))
            }
            (MathOp::Min, [a, b]) if a.low >= 0 || b.low >= 0 => {
                Interval::new(0, if a.low >= 0 { a } else { b }.high)
            }
            (MathOp::Max, [a, b]) if is_ordered => {
                Interval::new(a.low.max(b.low), a.high.max(b.high))
            }
            (MathOp::Min | MathOp::Max, [a, b]) => a.join(*b),
            (MathOp::Clamp, &[x, low, high]) => {
                let raised = Interval::math(MathOp::Max, scalar, &[x, low]);
                Interval::math(MathOp::Min, scalar, &[raised, high])
            }
            (MathOp::LeadingZeros | MathOp::PopCount, _) => Interval::new(0, scalar.bits().into()),
            _ => Interval::of_type(scalar),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Interval;
    use clport_ir::{BinaryOp::*, MathOp, Scalar, eval};

    const ENDS: [i128; 14] = [
        i64::MIN as i128,
        -(1 << 32),
        -(1 << 31),
        -7,
        -1,
        0,
        1,
        5,
        31,
        40,
        (1 << 31) - 1,
        (1 << 32) - 1,
        1 << 40,
        i64::MAX as i128,
    ];

    #[test]
    fn every_result_lies_in_its_interval() {
        for scalar in [Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64] {
            let all = ENDS.iter().flat_map(|&low| ENDS.map(|high| Interval::new(low, high)));
            let all: Vec<_> = all.filter(|it| !it.is_empty() && it.fits(scalar)).collect();
            for (&a, &b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
                check(scalar, a, b);
            }
        }
    }

    fn check(scalar: Scalar, a: Interval, b: Interval) {
        let samples = |it: Interval| {
            [it.low, it.high, 1.clamp(it.low, it.high), (-1).clamp(it.low, it.high)]
                .map(|value| value as u64 & scalar.mask())
        };
        for (x, y) in samples(a).into_iter().flat_map(|x| samples(b).map(|y| (x, y))) {
            let holds =
                |all: Interval, bits| Interval::of_bits(scalar, bits).is_within(all.low, all.high);
            for op in
                [Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, And, Or, Xor]
            {
                let is_undefined = y == 0 && matches!(op, Divide | Remainder);
                let (all, one) =
                    (Interval::binary(op, scalar, a, b), eval::binary(op, scalar, x, y));
                assert!(is_undefined || holds(all, one), "{op:?} {scalar:?} {a:?} {b:?}");
            }
            for op in [MathOp::Min, MathOp::Max] {
                let one = eval::math(op, scalar, &[x, y]).unwrap();
                assert!(
                    holds(Interval::math(op, scalar, &[a, b]), one),
                    "{op:?} {scalar:?} {a:?} {b:?}"
                );
            }
        }
    }
}
