//! Numbers as WGSL text, exactly.

use clport_ir::Scalar;

/// `typed`: the place where it stands gives it its type. `as_bits`: it is a mask.
pub fn literal(scalar: Scalar, bits: u64, typed: bool, as_bits: bool) -> String {
    let value = scalar.integer_value(bits);
    let digits = if (as_bits && value >= 0xff) || reads_better_in_hex(value) {
        format!("{value:#x}")
    } else {
        value.to_string()
    };
    match scalar {
        Scalar::Bool => (bits == 1).to_string(),
        Scalar::F32 => float(f32::from_bits(bits as u32)),
        Scalar::F64 => format!("{:?}lf", f64::from_bits(bits)),
        Scalar::U64 => format!("{digits}lu"),
        // The literal is the number without its sign, which is one too large here.
        Scalar::I64 if value == scalar.least() => format!("({}li - 1li)", value + 1),
        Scalar::I64 => format!("{digits}li"),
        Scalar::U32 if !typed => format!("{digits}u"),
        _ => digits,
    }
}

fn reads_better_in_hex(value: i128) -> bool {
    value >= 1 << 31 || value >= 1 << 23 && (value % (1 << 16) == 0 || (value + 1) % (1 << 16) == 0)
}

/// WGSL reads a literal as a `double` first. Where that would round to another float, or lie past the
/// greatest, the `double`'s own digits are exact.
fn float(value: f32) -> String {
    let short = format!("{value:?}");
    match short.parse::<f64>() {
        Ok(read) if read as f32 == value && read.abs() <= f32::MAX.into() => short,
        _ => format!("{:?}", f64::from(value)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_greatest_float_stays_in_range() {
        let text = literal(Scalar::F32, f32::MAX.to_bits().into(), true, false);
        assert_eq!(text.parse::<f64>(), Ok(f32::MAX.into()));
    }

    #[test]
    fn unsigned_numbers_have_a_suffix_where_nothing_else_types_them() {
        assert_eq!(literal(Scalar::U32, 7, false, false), "7u");
        assert_eq!(literal(Scalar::U32, 255, true, true), "0xff");
        assert_eq!(literal(Scalar::I32, 0xffff_ffff, true, true), "-1");
    }
}
