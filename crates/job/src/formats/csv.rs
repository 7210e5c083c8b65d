//! Tables of numbers as text: any usual separator, decimal commas, titles and headers.

use super::{Table, cell, fault, room_for, shape_in_elements};
use crate::number::show;
use crate::{Buffer, Element, text};
use clport_source::Diagnostic;

/// What programs write in place of a number. It must not pass for a header or a comment.
const LOST: [&str; 9] = ["n/a", "na", "null", "none", "#n/a", "#div/", "#value", "#ref", "#num"];

/// Whether a short row is a mistake.
#[derive(PartialEq)]
pub(super) enum Rows {
    Equal,
    Any,
}

struct Row {
    line: usize,
    cells: Vec<String>,
}

pub(super) fn read(
    file: &[u8],
    element: &Element,
    len: Option<u64>,
    widths: Rows,
) -> Result<Table, Diagnostic> {
    let text = text::decode(file);
    let separator = separator(&text);
    let (header, mut rows) = split(&text, separator);
    drop_row_numbers(&header, &mut rows);
    if separator == ',' && has_decimal_commas(&text, &header, &rows, element, len)? {
        rows.iter_mut().for_each(|row| row.cells = vec![row.cells.join(".")]);
    }
    let first = rows.first().ok_or_else(|| fault("it holds no numbers"))?;
    let width = first.cells.len();
    let odd = rows.iter().find(|row| row.cells.len() != width);
    if let Some(odd) = odd.filter(|_| widths == Rows::Equal) {
        let (line, cells) = (odd.line, odd.cells.len());
        return Err(fault(format!(
            "line {line} has {cells} values, but line {} has {width}",
            first.line
        ))
        .hint("fill in the missing ones; a .txt file may have rows of any length"));
    }
    let cells = || rows.iter().flat_map(|row| row.cells.iter().map(|cell| (row.line, &**cell)));
    let decimal = decimal_mark(cells, separator)?;
    let mut bytes = room_for(element, cells().count()).map_err(fault)?;
    let mut cells = cells();
    element.write_numbers(&mut bytes, |scalar| {
        let (line, text) = cells.next().unwrap_or_default();
        let bits = match cell::read(text, decimal) {
            Some(number) => number.bits(scalar),
            None if text.is_empty() => Err("a value is missing".into()),
            None => Err(format!("`{text}` is not a number")),
        };
        bits.map_err(|why| fault(format!("line {line}: {why}")))
    })?;
    let shape = if odd.is_none() { vec![width, rows.len()] } else { Vec::new() };
    Ok(Table { bytes, shape: shape_in_elements(shape, element) })
}

/// Whether text begins as a number does, unlike a title or a column's name.
fn starts_as_data(text: &str) -> bool {
    let text =
        text.trim_start_matches(|mark: char| mark.is_whitespace() || "\"'+-−.,;|".contains(mark));
    let word = text.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    let is_lost_number = |mark: &&str| {
        let rest = text.get(..mark.len()).filter(|start| start.eq_ignore_ascii_case(mark));
        rest.is_some() && !text[mark.len()..].starts_with(char::is_alphabetic)
    };
    text.starts_with(char::is_numeric)
        || word.parse::<f64>().is_ok()
        || LOST.iter().any(is_lost_number)
}

/// A space stands for any run of white space.
fn separator(text: &str) -> char {
    if let Some(stated) = text.trim_start_matches('"').strip_prefix("sep=") {
        return stated.chars().next().filter(char::is_ascii).unwrap_or(',');
    }
    let data = text.lines().filter(|line| starts_as_data(line)).take(1000);
    let unquoted: Vec<String> =
        data.map(|line| line.trim().split('"').step_by(2).collect()).collect();
    let occurs = |mark: &str| unquoted.iter().any(|line| line.contains(mark));
    let spaces_part = occurs(" ") && !occurs(", ") && !occurs(" ,");
    match [';', '\t', '|'].into_iter().find(|mark| occurs(&mark.to_string())) {
        Some('\t') if occurs(",\t") => ',',
        Some(mark) => mark,
        None if spaces_part => ' ',
        None => ',',
    }
}

/// The last row of words above the numbers, and the rows of numbers.
fn split(text: &str, separator: char) -> (Vec<String>, Vec<Row>) {
    let (mut header, mut rows): (Vec<String>, Vec<Row>) = Default::default();
    for (line, text) in (1..).zip(text.trim_end_matches(['\u{1a}', '\0']).lines()) {
        let mut cells = cells(text, separator);
        let named = if rows.is_empty() && !starts_as_data(text) { 0 } else { header.len() };
        let is_blank = cells.iter().all(String::is_empty);
        while (is_blank || cells.len() > named) && cells.pop_if(|it| it.is_empty()).is_some() {}
        if cells.is_empty() || text.trim_start().starts_with(['#', '`']) && !starts_as_data(text) {
            continue;
        }
        let is_title = !starts_as_data(text) && (separator == ' ' || cells.len() == 1);
        let is_word = |cell: &String| !cell::is_number(cell) && !starts_as_data(cell);
        let numbers_columns = || cells[0].is_empty() && counts_up(cells[1..].iter());
        if rows.is_empty() && (is_title || cells.iter().all(is_word) || numbers_columns()) {
            header = cells;
        } else {
            rows.push(Row { line, cells });
        }
    }
    (header, rows)
}

fn cells(line: &str, separator: char) -> Vec<String> {
    let clean = |cell: &str| cell.trim().trim_matches('"').trim().to_owned();
    if separator == ' ' {
        return line.split_ascii_whitespace().map(clean).collect();
    }
    let mut is_quoted = false;
    let parts = |letter| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    };
    line.split(parts).map(clean).collect()
}

fn counts_up<'a>(cells: impl Iterator<Item = &'a String>) -> bool {
    let mut numbers = cells.map(|cell| cell.parse::<usize>().ok()).peekable();
    let start = numbers.peek().copied().flatten().filter(|&start| start <= 1);
    start.is_some_and(|start| numbers.zip(start..).all(|(number, next)| number == Some(next)))
}

/// pandas and R number the rows in a first column with no name. Spreadsheets leave empty ones.
fn drop_row_numbers(header: &[String], rows: &mut [Row]) {
    let is_unnamed = header.first().is_some_and(String::is_empty);
    let mut numbered = is_unnamed && counts_up(rows.iter().map(|row| &row.cells[0]));
    numbered &= rows.iter().all(|row| row.cells.len() > 1);
    while numbered || !rows.is_empty() && rows.iter().all(|row| row.cells[0].is_empty()) {
        rows.iter_mut().for_each(|row| drop(row.cells.remove(0)));
        numbered = false;
    }
}

/// Rows like `1,5` are one number or two. The header, the type or the length has to say which.
fn has_decimal_commas(
    text: &str,
    header: &[String],
    rows: &[Row],
    element: &Element,
    len: Option<u64>,
) -> Result<bool, Diagnostic> {
    let is_digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
    let could_be = |row: &Row| match &row.cells[..] {
        [whole, rest @ ..] if rest.len() <= 1 && is_digits(whole.trim_start_matches('-')) => {
            rest.iter().all(|fraction| is_digits(fraction.split(['e', 'E']).next().unwrap_or("")))
        }
        _ => false,
    };
    let pair = rows.iter().find(|row| row.cells.len() == 2);
    let is_float = element.dense_scalar().is_some_and(|scalar| scalar.is_float());
    let is_spaced = text.lines().any(|line| starts_as_data(line) && line.contains(", "));
    let Some(pair) = pair.filter(|_| is_float && !is_spaced && rows.iter().all(could_be)) else {
        return Ok(false);
    };
    match len.map(|len| len.saturating_mul(element.lanes.len() as u64)) {
        Some(numbers) => Ok(numbers == rows.len() as u64),
        None if header.len() == 2 || element.lanes.len() == 2 => Ok(false),
        None => {
            let (line, text) = (pair.line, pair.cells.join(","));
            Err(fault(format!("line {line}: `{text}` is two numbers, or one with a decimal comma"))
                .hint(format!("say which with `len`: {} for one a row", rows.len())))
        }
    }
}

fn decimal_mark<'a, Cells: Iterator<Item = (usize, &'a str)>>(
    cells: impl Fn() -> Cells,
    separator: char,
) -> Result<char, Diagnostic> {
    let Some((line, text)) = cells().find(|(_, text)| text.contains(',')) else { return Ok('.') };
    match cells().find_map(|(_, text)| cell::proven_decimal(text)) {
        Some(mark) => Ok(mark),
        None if separator == ';' || !cell::is_number(text) => Ok(','),
        None => {
            Err(fault(format!("line {line}: the comma in `{text}` may mark thousands or decimals"))
                .hint("save the numbers with a decimal point, and no mark between thousands"))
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
