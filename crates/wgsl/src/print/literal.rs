//! Numbers as WGSL text, exactly.

use clport_ir::Scalar;
use std::fmt::Write;

/// `typed`: the place where it stands gives it its type. `as_bits`: it is a mask.
pub fn literal(out: &mut String, scalar: Scalar, bits: u64, typed: bool, as_bits: bool) {
    let value = scalar.integer_value(bits);
    match scalar {
        Scalar::Bool => out.push_str(if bits == 1 { "true" } else { "false" }),
        Scalar::F32 => float(out, f32::from_bits(bits as u32)),
        Scalar::F64 => _ = write!(out, "{:?}lf", f64::from_bits(bits)),
        // The literal is the number without its sign, which is one too large here. In a `const`, naga
        // can subtract only abstract integers.
        Scalar::I64 if value == scalar.least() => _ = write!(out, "i64({} - 1)", i64::MIN + 1),
        _ => {
            match value {
                0..=9 => out.push(char::from(b'0' + value as u8)),
                _ if (as_bits && value >= 0xff) || reads_better_in_hex(value) => {
                    _ = write!(out, "{:#x}", value as u64)
                }
                _ => _ = write!(out, "{}", value as i64),
            }
            out.push_str(match scalar {
                Scalar::U64 => "lu",
                Scalar::I64 => "li",
                Scalar::U32 if !typed => "u",
                _ => "",
            });
        }
    }
}

fn reads_better_in_hex(value: i128) -> bool {
    value >= 1 << 31 || value >= 1 << 23 && (value % (1 << 16) == 0 || (value + 1) % (1 << 16) == 0)
}

/// WGSL reads a literal as a `double` first. Where that would round to another float, or lie past the
/// greatest, the `double`'s own digits are exact.
fn float(out: &mut String, value: f32) {
    let start = out.len();
    _ = write!(out, "{value:?}");
    if !out[start..]
        .parse::<f64>()
        .is_ok_and(|read| read as f32 == value && read.abs() <= f32::MAX.into())
    {
        out.truncate(start);
        _ = write!(out, "{:?}", f64::from(value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn literal(scalar: Scalar, bits: u64, typed: bool, as_bits: bool) -> String {
        let mut text = String::new();
        super::literal(&mut text, scalar, bits, typed, as_bits);
        text
    }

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
