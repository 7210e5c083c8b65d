/// The type of one lane. A value of it travels as a `u64`: its bits, zero-extended.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Scalar {
    /// 0 or 1; one byte in memory.
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

use Scalar::*;

impl Scalar {
    pub const ALL: [Scalar; 12] = [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64];

    pub const fn size(self) -> u32 {
        match self {
            Bool | I8 | U8 => 1,
            I16 | U16 | F16 => 2,
            I32 | U32 | F32 => 4,
            I64 | U64 | F64 => 8,
        }
    }

    pub const fn bits(self) -> u32 {
        self.size() * 8
    }

    pub const fn is_float(self) -> bool {
        matches!(self, F16 | F32 | F64)
    }

    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Bool)
    }

    /// True for signed integers only.
    pub const fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    /// The integer type of `size` bytes.
    pub const fn integer(size: u32, signed: bool) -> Scalar {
        match (size, signed) {
            (1, true) => I8,
            (1, false) => U8,
            (2, true) => I16,
            (2, false) => U16,
            (4, true) => I32,
            (4, false) => U32,
            (_, true) => I64,
            (_, false) => U64,
        }
    }

    /// The unsigned integer type of the same size.
    pub const fn unsigned(self) -> Scalar {
        Scalar::integer(self.size(), false)
    }

    /// The signed integer type of the same size.
    pub const fn signed(self) -> Scalar {
        Scalar::integer(self.size(), true)
    }

    /// All the bits that a value of this type may have set.
    pub const fn mask(self) -> u64 {
        if matches!(self, Bool) { 1 } else { u64::MAX >> (64 - self.bits()) }
    }

    /// The number that an integer's `bits` stand for.
    pub const fn integer_value(self, bits: u64) -> i128 {
        let spare = 64 - self.bits();
        if self.is_signed() { ((bits << spare) as i64 >> spare) as i128 } else { bits as i128 }
    }

    /// The number that `bits` stand for; wide integers are rounded.
    pub fn float_value(self, bits: u64) -> f64 {
        match self {
            F16 => half::f16::from_bits(bits as u16).to_f64(),
            F32 => f32::from_bits(bits as u32).into(),
            F64 => f64::from_bits(bits),
            _ => self.integer_value(bits) as f64,
        }
    }

    /// The bits for `value`: rounded to nearest even for floats, truncated and saturated otherwise.
    pub fn bits_of(self, value: f64) -> u64 {
        match self {
            Bool => (value != 0.0).into(),
            F16 => half::f16::from_f32(round_to_odd(value)).to_bits().into(),
            F32 => (value as f32).to_bits().into(),
            F64 => value.to_bits(),
            _ => (value as i128).clamp(self.least(), self.greatest()) as u64 & self.mask(),
        }
    }

    /// The least value of an integer type.
    pub const fn least(self) -> i128 {
        if self.is_signed() { -self.greatest() - 1 } else { 0 }
    }

    /// The greatest value of an integer type.
    pub const fn greatest(self) -> i128 {
        (self.mask() >> self.is_signed() as u32) as i128
    }

    /// As OpenCL spells it: `uchar`.
    pub const fn name(self) -> &'static str {
        [
            "bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half",
            "float", "double",
        ][self as usize]
    }

    /// As it ends the names of library functions: `u8`.
    pub const fn suffix(self) -> &'static str {
        ["bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"]
            [self as usize]
    }
}

/// Narrows so that a second rounding, to `half`, gives what one rounding would have.
fn round_to_odd(value: f64) -> f32 {
    let near = value as f32;
    if f64::from(near) == value || !near.is_finite() {
        return near;
    }
    let toward_zero = near.to_bits() - u32::from(f64::from(near).abs() > value.abs());
    f32::from_bits(toward_zero | 1)
}
