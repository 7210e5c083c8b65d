//! The scalar types, and the values at which their operations are most likely to go wrong.

use fastrand::Rng;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Number {
    pub kind: Kind,
    pub bits: u32,
}

impl Number {
    /// The type of the buffer that holds it.
    pub fn stored(self) -> Number {
        let kind = if self.kind == Kind::Float { Kind::Float } else { Kind::Unsigned };
        Number { kind, bits: self.bits.max(32) }
    }

    /// A value as C writes it.
    pub fn constant(self, random: &mut Rng) -> String {
        if self.kind != Kind::Float {
            let suffix = if self.bits == 64 { "ul" } else { "u" };
            return format!("(({self}){:#x}{suffix})", self.integer(random));
        }
        let text = match self.real(random) {
            value if value.is_nan() => "NAN".into(),
            value if value.is_infinite() => value.to_string().replace("inf", "INFINITY"),
            value => format!("{value:e}{}", if self.bits == 32 { "f" } else { "" }),
        };
        format!("(({self}){text})")
    }

    /// A value as a job file writes it.
    pub fn listed(self, random: &mut Rng) -> String {
        match self.kind {
            Kind::Float => format!("{:e}", self.real(random)).to_lowercase(),
            _ => format!("\"{:#x}\"", self.integer(random)),
        }
    }

    fn integer(self, random: &mut Rng) -> u64 {
        let (power, boundary) = (1 << random.u32(..self.bits), 1 << ((8 << random.u32(..4)) - 1));
        let choices = [random.u64(..4), random.u64(..70), random.u64(..), power, boundary];
        let near = choices[random.usize(..choices.len())];
        let value = [near, near, near.wrapping_sub(1), near.wrapping_neg()][random.usize(..4)];
        value & (u64::MAX >> (64 - self.bits))
    }

    /// Never so small that a product could be subnormal, which a device may flush.
    fn real(self, random: &mut Rng) -> f64 {
        let power = 2f64.powi([7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64][random.usize(..12)]);
        let magnitude = match random.u32(..12) {
            0 => 0.0,
            1 => 1.0,
            2 => f64::INFINITY,
            3 => return f64::NAN,
            4 => f64::from(f32::MAX),
            5 | 6 => f64::from(random.u32(..12)) / 2.0,
            7 => power,
            8 => power + [-1.0, -0.5, 0.5, 1.0][random.usize(..4)],
            9 if self.bits == 32 => (power as f32).next_down().into(),
            9 => power.next_down(),
            _ => (1.0 + random.f64()) * 2f64.powi(random.i32(-20..40)),
        };
        let value = if random.bool() { magnitude } else { -magnitude };
        if self.bits == 32 { (value as f32).into() } else { value }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let integer = ["char", "short", "int", "long"][self.bits.ilog2() as usize - 3];
        match self.kind {
            Kind::Signed => f.write_str(integer),
            Kind::Unsigned => write!(f, "u{integer}"),
            Kind::Float => f.write_str(if self.bits == 32 { "float" } else { "double" }),
        }
    }
}
