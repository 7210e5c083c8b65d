//! Tables of numbers as text: any usual separator, and decimal commas.

use super::sheet::{Row, Sheet};
use super::{Table, Wanted, cell, fault, room_for, shape_in_elements};
use crate::number::show;
use crate::{Buffer, Element, text};
use clport_source::Diagnostic;
use std::borrow::Cow;

/// Whether a short row is a mistake.
#[derive(PartialEq)]
pub(super) enum Rows {
    Equal,
    Any,
}

pub(super) fn read(
    file: &[u8],
    element: &Element,
    wanted: Wanted,
    widths: Rows,
) -> Result<Table, Diagnostic> {
    let text = text::decode(file);
    let sheet = Sheet::new(&text);
    let is_split = sheet.separator == ',' && has_decimal_commas(&sheet, element, wanted.len)?;
    let width_of = |row: &Row| if is_split { 1 } else { row.cells.len() };
    let first = sheet.rows().next().map(|row| (row.line, width_of(&row)));
    let (first_line, width) = first.ok_or_else(|| fault("it holds no numbers"))?;
    let (mut count, mut is_even) = (0, true);
    for row in sheet.rows() {
        let (line, cells) = (row.line, width_of(&row));
        if cells != width && widths == Rows::Equal {
            return Err(fault(format!(
                "line {line} has {cells} values, but line {first_line} has {width}"
            ))
            .hint("fill in the missing ones; a .txt file may have rows of any length"));
        }
        (count, is_even) = (count + cells, is_even && cells == width);
    }
    let cells = || {
        sheet.rows().flat_map(|Row { line, mut cells }| {
            let joined = is_split.then(|| Cow::from(std::mem::take(&mut cells).join(".")));
            cells.into_iter().map(Cow::from).chain(joined).map(move |cell| (line, cell))
        })
    };
    // Where semicolons part the cells, or numbers must be whole, `4.000` may well be 4000.
    let is_whole = element.lanes.iter().all(|lane| !lane.scalar.is_float());
    let doubts_point = sheet.separator == ';' || is_whole && (sheet.separator != ',' || width == 1);
    let decimal = decimal_mark(cells, sheet.separator, doubts_point)?;
    let mut bytes = room_for(element, count, wanted.room)?;
    let mut cells = cells();
    element.write_numbers(&mut bytes, |scalar| {
        let (line, text) = cells.next().unwrap_or_default();
        let bits = match cell::read(&text, decimal) {
            Some(number) => number.bits(scalar),
            None if text.is_empty() => Err("a value is missing".into()),
            None => Err(format!("`{text:.100}` is not a number")),
        };
        bits.map_err(|why| fault(format!("line {line}: {why}")))
    })?;
    let shape = if is_even { vec![width, count / width] } else { Vec::new() };
    Ok(Table { bytes, shape: shape_in_elements(shape, element) })
}

/// Rows like `1,5` are one number or two. The header, the type or the length has to say which.
fn has_decimal_commas(
    sheet: &Sheet,
    element: &Element,
    len: Option<u64>,
) -> Result<bool, Diagnostic> {
    let is_digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
    let could_be = |row: Row| match &row.cells[..] {
        [whole, rest @ ..] if rest.len() <= 1 && is_digits(whole.trim_start_matches('-')) => {
            rest.iter().all(|fraction| is_digits(fraction.split(['e', 'E']).next().unwrap_or("")))
        }
        _ => false,
    };
    let is_float = element.dense_scalar().is_some_and(|scalar| scalar.is_float());
    if !is_float || !sheet.rows().all(could_be) || sheet.is_spaced() {
        return Ok(false);
    }
    let Some(pair) = sheet.rows().find(|row| row.cells.len() == 2) else { return Ok(false) };
    let rows = sheet.rows().count();
    match len.map(|len| len.saturating_mul(element.lanes.len() as u64)) {
        Some(numbers) => Ok(numbers == rows as u64),
        None if sheet.header.len() == 2 || element.lanes.len() == 2 => Ok(false),
        None => {
            let (line, text) = (pair.line, pair.cells.join(","));
            Err(fault(format!("line {line}: `{text}` is two numbers, or one with a decimal comma"))
                .hint(format!("say which with `len`: {rows} for one a row")))
        }
    }
}

fn decimal_mark<'a, Cells: Iterator<Item = (usize, Cow<'a, str>)>>(
    cells: impl Fn() -> Cells,
    separator: char,
    doubts_point: bool,
) -> Result<char, Diagnostic> {
    let with = |mark| cells().find(|(_, text)| text.contains(mark));
    let comma = with(',');
    let has_comma = comma.is_some();
    let Some((line, text)) = comma.or_else(|| doubts_point.then(|| with('.')).flatten()) else {
        return Ok('.');
    };
    match cells().find_map(|(_, text)| cell::proven_decimal(&text)) {
        Some(mark) => Ok(mark),
        None if has_comma && separator == ';' || !cell::is_number(&text) => Ok(','),
        None => {
            let mark = if has_comma { "comma" } else { "point" };
            Err(fault(format!("line {line}: the {mark} in `{text}` may mark thousands or decimals"))
                .hint("save the numbers with no mark between thousands, and with a decimal point before more or fewer than three digits"))
        }
    }
}

/// A line for each row of the buffer's shape, or else for each element.
pub(super) fn write(buffer: &Buffer, bytes: &[u8], separator: &str) -> Vec<u8> {
    let element = &buffer.element;
    let width = buffer.shape.first().map_or(1, |&width| width.max(1));
    let line = |row| {
        let cells: Vec<String> =
            element.numbers(row).map(|(lane, bits)| show(lane, bits)).collect();
        cells.join(separator) + "\n"
    };
    bytes.chunks(width * element.size as usize).map(line).collect::<String>().into_bytes()
}
