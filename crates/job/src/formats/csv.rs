//! Tables of numbers as text: any usual separator, and decimal commas.

use super::rows::Row;
use super::sheet::Sheet;
use super::{Table, Wanted, cell, fault, room_for, shape_in_elements};
use crate::number::{Number, show};
use crate::{Buffer, Element, text};
use clport_source::Diagnostic;

/// Whether a short row is a mistake.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Widths {
    Equal,
    Any,
}

pub(super) fn read(
    file: &[u8],
    element: &Element,
    wanted: Wanted,
    widths: Widths,
) -> Result<Table, Diagnostic> {
    let text = text::decode(file);
    if text.trim_end_matches('\0').contains('\0') {
        return Err(fault("it holds NUL bytes").hint(text::SAVE_AS_UTF_8));
    }
    let mut sheet = Sheet::new(&text)?;
    let numbers = wanted.len.map(|len| len.saturating_mul(element.lanes.len() as u64));
    let is_split = is_one_column(&sheet, element, numbers, widths)?;
    if !is_split {
        sheet.match_header(numbers)?;
    }
    let width_of = |row: &Row| if is_split { 1 } else { row.cells.len() };
    let first = sheet.rows().next().map(|row| (row.line, width_of(&row)));
    let (first_line, width) = first.ok_or_else(|| fault("it holds no numbers"))?;
    let (mut count, mut is_even) = (0, true);
    for row in sheet.rows() {
        let (line, cells) = (row.line, width_of(&row));
        if cells != width && widths == Widths::Equal {
            if let Some(error) = row.cells.iter().find(|cell| cell.starts_with('#')) {
                return Err(not_a_number(line, error));
            }
            return Err(fault(format!(
                "line {line} has {cells} values, but line {first_line} has {width}"
            ))
            .hint("fill in the missing ones; a .txt file may have rows of any length"));
        }
        (count, is_even) = (count + cells, is_even && cells == width);
    }
    let cells = || {
        sheet.rows().flat_map(|row| {
            let (line, cells) =
                (row.line, if is_split { vec![whole(&row).into()] } else { row.cells });
            cells.into_iter().map(move |cell| (line, cell))
        })
    };
    // Where semicolons part the cells, or numbers must be whole, `4.000` may well be 4000.
    let is_whole = element.lanes.iter().all(|lane| !lane.scalar.is_float());
    let doubts_point = sheet.separator == ';' || is_whole && (sheet.separator != ',' || width == 1);
    let decimal = match is_split && is_whole && sheet.separator == ',' {
        true => '.',
        false => decimal_mark(cells, sheet.separator, doubts_point)?,
    };
    let mut bytes = room_for(element, count, wanted.room)?;
    let mut cells = cells();
    element.write_numbers(&mut bytes, |scalar| {
        let (line, text) = cells.next().unwrap_or_default();
        let bits = match cell::read(&text, decimal) {
            Some(number) => number.bits(scalar),
            None if text.is_empty() => Err("a value is missing".into()),
            None => return Err(not_a_number(line, &text)),
        };
        bits.map_err(|why| fault(format!("line {line}: {why}")))
    })?;
    let shape = if is_even { vec![width, count / width] } else { Vec::new() };
    Ok(Table { bytes, shape: shape_in_elements(shape, element) })
}

fn not_a_number(line: usize, cell: &str) -> Diagnostic {
    let error = fault(format!("line {line}: `{cell:.100}` is not a number"));
    if cell.contains(char::REPLACEMENT_CHARACTER) {
        error.hint(text::SAVE_AS_UTF_8)
    } else if cell.starts_with('#') {
        error.hint("it looks like a spreadsheet's error; a comment starts with `#` and a space")
    } else {
        error
    }
}

/// A row as one cell.
fn whole<'a>(row: &Row<'a>) -> &'a str {
    row.text.trim().trim_end_matches(',')
}

/// Rows like `1,5`, `1,234.5` and `1 234` are one number or two. The header, the type or the
/// length has to say which.
fn is_one_column(
    sheet: &Sheet,
    element: &Element,
    numbers: Option<u64>,
    widths: Widths,
) -> Result<bool, Diagnostic> {
    let is_float = element.dense_scalar().is_some_and(|scalar| scalar.is_float());
    let all_read = |decimal| {
        let fits = |number: Number| is_float || matches!(number, Number::Integer(_));
        let is_error = |row: &Row| row.text.starts_with('#');
        sheet.rows().all(|row| is_error(&row) || cell::read(whole(&row), decimal).is_some_and(fits))
    };
    let has_decimal_commas = all_read(',');
    if sheet.columns_before > 0 || !has_decimal_commas && !all_read('.') {
        return Ok(false);
    }
    let Some(split) = sheet.rows().find(|row| row.cells.len() > 1) else { return Ok(false) };
    let (rows, width, named) = (sheet.rows().count(), split.cells.len(), sheet.header.cells.len());
    let cells: usize = sheet.rows().map(|row| row.cells.len()).sum();
    if let Some(numbers) = numbers.filter(|&it| it == rows as u64 || it == cells as u64) {
        return Ok(numbers == rows as u64);
    }
    let is_even = sheet.rows().all(|row| row.cells.len() == width);
    let is_doubtful = match sheet.separator {
        _ if is_even && width == element.lanes.len() => false,
        ' ' => named == 1 || !is_even || widths == Widths::Equal || split.text.contains(','),
        _ => named != width && (named == 1 || !is_even || has_decimal_commas),
    };
    if !is_doubtful || sheet.rows().any(|row| row.text.starts_with('#')) {
        return Ok(false);
    }
    let (line, text) = (split.line, whole(&split));
    let mark = match sheet.separator {
        ',' if has_decimal_commas => "a decimal comma",
        _ => "its thousands marked",
    };
    Err(fault(format!("line {line}: `{text}` is {width} numbers, or one with {mark}"))
        .hint(format!("say which with `len`: {rows} for one a row")))
}

fn decimal_mark<Cells: Iterator<Item = (usize, String)>>(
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
