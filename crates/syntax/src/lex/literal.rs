//! The values of numbers, characters and strings.

use crate::ast::{ExprKind, FloatLiteral, FloatSuffix, IntLiteral};

/// An [`ExprKind::Int`] or an [`ExprKind::Float`].
pub(crate) fn number(text: &str) -> Result<ExprKind, String> {
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let length = body.find(|c: char| !c.is_digit(radix)).unwrap_or(body.len());
    let (digits, suffix) = body.split_at(length);
    match (radix, suffix.as_bytes()) {
        (10, [b'.' | b'e' | b'E', ..]) | (16, [b'.' | b'p' | b'P', ..]) => {
            let invalid = || format!("`{text}` is not a valid floating-point number");
            float(body, radix == 16).map(ExprKind::Float).ok_or_else(invalid)
        }
        (10, [b'f' | b'F']) => Err(format!("`{text}` needs a decimal point: write `{digits}.0f`")),
        (10, _) if digits.starts_with('0') => integer(text, digits, 8, suffix),
        _ => integer(text, digits, radix, suffix),
    }
}

fn integer(text: &str, digits: &str, radix: u32, suffix: &str) -> Result<ExprKind, String> {
    let size = suffix.strip_prefix(['u', 'U']).or(suffix.strip_suffix(['u', 'U']));
    let is_long = match size.unwrap_or(suffix) {
        "" => false,
        "l" | "L" | "ll" | "LL" => true,
        _ => {
            return Err(format!("`{text}` is not a number: `{suffix}` is no suffix of an integer"));
        }
    };
    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => format!("`{text}` does not fit in 64 bits"),
        std::num::IntErrorKind::Empty => format!("`{text}` has no digits"),
        _ => format!("`{text}` starts with 0 and so is octal, which has no 8 or 9"),
    })?;
    let is_decimal = radix == 10 || text == "0";
    Ok(ExprKind::Int(IntLiteral { value, is_unsigned: size.is_some(), is_long, is_decimal }))
}

fn float(text: &str, is_hex: bool) -> Option<FloatLiteral> {
    let suffix = match text.as_bytes().last()? {
        b'f' | b'F' => FloatSuffix::Float,
        b'h' | b'H' => FloatSuffix::Half,
        b'l' | b'L' => FloatSuffix::Long,
        _ => FloatSuffix::None,
    };
    let digits = &text[..text.len() - usize::from(suffix != FloatSuffix::None)];
    let value = match (is_hex, suffix) {
        (true, FloatSuffix::Float) => f64::from(hex_float(digits, 24, -149)? as f32),
        (true, _) => hex_float(digits, 53, -1074)?,
        (false, FloatSuffix::Float) => f64::from(digits.parse::<f32>().ok()?),
        (false, _) => digits.parse().ok()?,
    };
    Some(FloatLiteral { value, suffix })
}

/// Rounds once, to `precision` bits of which none is worth less than `2^least`.
fn hex_float(text: &str, precision: i64, least: i64) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut bits = 0u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if bits >> 64 == 0 {
            bits = bits << 4 | digit;
        } else {
            bits |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    let width = i64::from(128 - bits.leading_zeros());
    let dropped = (width - precision).max(least - exponent).max(0);
    if dropped > width || bits == 0 {
        return Some(0.0);
    }
    if dropped > 0 {
        bits = (bits + (1 << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
    }
    let exponent = (exponent + dropped).min(2000);
    let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
    Some(bits as f64 * power(exponent / 2) * power(exponent - exponent / 2))
}

pub(crate) fn character(text: &str) -> Result<i32, String> {
    match string(text)?[..] {
        [] => Err("a character literal cannot be empty; the NUL character is `'\\0'`".into()),
        [byte] => Ok(i32::from(byte as i8)),
        _ if !text.is_ascii() => Err(format!("{text} does not fit in a `char`")),
        ref bytes => Ok(bytes.iter().fold(0, |value, &byte| value << 8 | i32::from(byte))),
    }
}

/// The bytes of a literal that still has its quotes.
pub(crate) fn string(text: &str) -> Result<Vec<u8>, String> {
    let mut rest = &text[1..text.len() - 1];
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend_from_slice(plain.as_bytes());
        let length = escape(escaped, &mut bytes).ok_or_else(|| {
            let shown: String = escaped.chars().take_while(char::is_ascii_alphanumeric).collect();
            format!("the escape `\\{shown}` is incomplete or out of range")
        })?;
        rest = &escaped[length..];
    }
    bytes.extend_from_slice(rest.as_bytes());
    Ok(bytes)
}

/// Decodes the escape whose backslash precedes `text`, and gives its length.
fn escape(text: &str, bytes: &mut Vec<u8>) -> Option<usize> {
    let digits = |skip: usize, most: usize, radix: u32| {
        let count = text[skip..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        Some((u32::from_str_radix(&text[skip..skip + count], radix).ok()?, skip + count))
    };
    let (value, length) = match text.chars().next()? {
        '0'..='7' => digits(0, 3, 8)?,
        'x' => digits(1, usize::MAX, 16)?,
        marker @ ('u' | 'U') => {
            let (code, length) = digits(1, if marker == 'u' { 4 } else { 8 }, 16)?;
            bytes.extend_from_slice(char::from_u32(code)?.encode_utf8(&mut [0; 4]).as_bytes());
            return Some(length);
        }
        'e' => (27, 1),
        other if !other.is_ascii() => return Some(0),
        other => ("abtnvfr".find(other).map_or(other as u32, |index| 7 + index as u32), 1),
    };
    bytes.push(u8::try_from(value).ok()?);
    Some(length)
}
