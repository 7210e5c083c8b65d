//! One number in a table, as a spreadsheet in any country writes it.

use crate::number::Number;

/// What may stand between groups of three digits, besides the mark that is not the decimal one.
const GROUPING: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// What programs write in place of a number. It must not pass for a header.
const LOST: [&str; 5] = ["n/a", "na", "null", "none", "err:"];

/// Reads `1,234.5` or `1.234,5`, as `decimal` says. Zeros in front do not make it octal.
pub(crate) fn read(cell: &str, decimal: char) -> Option<Number> {
    let cell = cell.trim_start_matches('\'').replace('−', "-");
    let digits = cell.trim_start_matches(['-', '+']);
    if digits.starts_with("0x") || digits.starts_with("0X") {
        return Number::from_c(&cell);
    }
    let (whole, fraction) = cell.split_once(decimal).unzip();
    let other = if decimal == '.' { ',' } else { '.' };
    let mut groups = whole.unwrap_or(&cell).split(|mark| mark == other || GROUPING.contains(&mark));
    let mut plain = groups.next()?.to_owned();
    let lead = plain.trim_start_matches(['-', '+']);
    let may_group = (1..=3).contains(&lead.len()) && !lead.starts_with('0');
    for group in groups {
        let is_three_digits = group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        plain.push_str(Some(group).filter(|_| may_group && is_three_digits)?);
    }
    if let Some(fraction) = fraction {
        plain = format!("{plain}.{fraction}");
    }
    plain.parse().map(Number::Integer).or_else(|_| plain.parse().map(Number::Float)).ok()
}

pub(super) fn is_number(cell: &str) -> bool {
    read(cell, '.').or_else(|| read(cell, ',')).is_some()
}

/// The decimal mark, where `cell` can be read with only one of the two.
pub(super) fn proven_decimal(cell: &str) -> Option<char> {
    if !cell.contains([',', '.']) {
        return None;
    }
    match (read(cell, '.'), read(cell, ',')) {
        (Some(_), None) => Some('.'),
        (None, Some(_)) => Some(','),
        _ => None,
    }
}

pub(super) fn has_fraction(cell: &str) -> bool {
    proven_decimal(cell).is_some()
}

/// Whether text begins as a number does, unlike a title or a column's name.
pub(super) fn starts_as_data(text: &str) -> bool {
    let text =
        text.trim_start_matches(|mark: char| mark.is_whitespace() || "\"'+-−.,;|".contains(mark));
    let word = text.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    let is_lost_number = |mark: &&str| {
        let rest = text.get(..mark.len()).filter(|start| start.eq_ignore_ascii_case(mark));
        rest.is_some() && !text[mark.len()..].starts_with(char::is_alphabetic)
    };
    // `(2)`, `<0.5` and `$3` are no titles either.
    let is_marked_number = || {
        !text.starts_with('#')
            && text.contains(char::is_numeric)
            && !text.contains(char::is_alphabetic)
    };
    text.starts_with(char::is_numeric)
        || is_marked_number()
        || word.parse::<f64>().is_ok()
        || LOST.iter().any(is_lost_number)
}
