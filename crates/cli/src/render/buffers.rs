//! Buffers as people want to look at them: a list, a grid or a text.

use super::{Align, BOLD, DIM, Table, clean, paint};
use clport_ir::Scalar;
use clport_job::number::{grouped, show};
use clport_job::{Buffer, Element, Plan, Run};

const WIDTH: usize = 96;
const MOST_ROWS: usize = 16;
const MOST_TEXT: usize = 2000;

/// What the kernels changed, in full if it is small, and a line for each other buffer.
pub fn buffers(plan: &Plan, run: &Run) -> String {
    let mut text = String::new();
    for (index, buffer) in plan.buffers.iter().enumerate().filter(|_| run.outcome.buffers.is_some())
    {
        let bytes = run.buffer(index);
        let is_input = buffer.has_content && buffer.bytes == bytes;
        let (values, is_whole) = values(buffer, bytes, if is_input { 1 } else { MOST_ROWS });
        let remark = match is_input {
            true => "unchanged".into(),
            false if is_whole => String::new(),
            false => statistics(&buffer.element, bytes),
        };
        let about = format!("{}  {remark}", kind(buffer));
        text +=
            &format!("\n{}  {}\n{values}", paint(BOLD, &buffer.name), paint(DIM, about.trim_end()));
    }
    text
}

/// `float[640 × 480]`.
fn kind(buffer: &Buffer) -> String {
    let sizes = if buffer.shape.is_empty() { &[buffer.len][..] } else { &buffer.shape };
    let sizes: Vec<String> = sizes.iter().map(|&size| grouped(size as u64)).collect();
    format!("{}[{}]", buffer.element.name, sizes.join(" × "))
}

/// Also whether that is all of them.
fn values(buffer: &Buffer, bytes: &[u8], most_rows: usize) -> (String, bool) {
    if let Some(text) = as_text(&buffer.element, bytes) {
        return (format!("  \"{}\"\n", clean(text).replace('\n', "\\n")), true);
    }
    let size = buffer.element.size as usize;
    let cell = |index: usize| cell(&buffer.element, &bytes[index * size..][..size]);
    let sample = (0..buffer.len.min(256)).chain(buffer.len.saturating_sub(64)..buffer.len);
    let widest = sample.map(|index| cell(index).chars().count()).max().unwrap_or(1);
    let most_columns = 1 << ((WIDTH - 8) / (widest + 2)).clamp(1, 16).ilog2();
    let row_len = buffer.shape.first().copied().unwrap_or(most_columns).max(1);
    let rows = buffer.len.div_ceil(row_len);
    let mut table = Table::new(&[Align::Right]);
    for row in some_of(rows, most_rows) {
        let Some(row) = row else {
            table.row([paint(DIM, "⋮")]);
            continue;
        };
        let (start, label) =
            (row * row_len, if buffer.shape.is_empty() { row * row_len } else { row });
        let columns = some_of(row_len.min(buffer.len - start), most_columns);
        let cells = columns.map(|column| column.map_or(paint(DIM, "…"), |at| cell(start + at)));
        table.row([paint(DIM, format!("  [{label}]"))].into_iter().chain(cells));
    }
    (table.to_string(), rows <= most_rows && row_len <= most_columns)
}

/// All of `0..count`, or the first few, `None` for the gap, and the last few.
pub fn some_of(count: usize, most: usize) -> impl Iterator<Item = Option<usize>> {
    let (head, tail) = if count <= most { (count, 0) } else { (most.div_ceil(2), most / 4) };
    (0..head).map(Some).chain((count > most).then_some(None)).chain((count - tail..count).map(Some))
}

fn cell(element: &Element, bytes: &[u8]) -> String {
    const MOST_LANES: usize = 16;
    let numbers = element.numbers(bytes).map(|(scalar, bits)| show(scalar, bits));
    let named = element.lanes.iter().zip(numbers).take(MOST_LANES).map(|(lane, number)| {
        let is_vector = element.name.starts_with(lane.scalar.name());
        if is_vector {
            number
        } else {
            format!("{} {number}", clean(lane.path.trim_start_matches('.')))
        }
    });
    let more = (element.lanes.len() > MOST_LANES).then(|| "…".into());
    match &named.chain(more).collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        lanes => format!("({})", lanes.join(", ")),
    }
}

/// A short `char` buffer that reads as text, with any NULs after it.
fn as_text<'a>(element: &Element, bytes: &'a [u8]) -> Option<&'a str> {
    let is_short_chars = *element == Element::scalar(Scalar::I8) && bytes.len() <= MOST_TEXT;
    let text = str::from_utf8(bytes).ok().filter(|_| is_short_chars)?.trim_end_matches('\0');
    let is_prose = text.chars().all(|letter| !letter.is_control() || "\n\t".contains(letter));
    (is_prose && text.contains(char::is_alphabetic)).then_some(text)
}

fn statistics(element: &Element, bytes: &[u8]) -> String {
    let (mut least, mut most) = (None::<(f64, Scalar, u64)>, None::<(f64, Scalar, u64)>);
    let (mut sum, mut count, mut nans) = (0.0, 0u64, 0);
    for (scalar, bits) in element.numbers(bytes) {
        let value = scalar.float_value(bits);
        if value.is_nan() {
            nans += 1;
            continue;
        }
        least = least.filter(|least| least.0 <= value).or(Some((value, scalar, bits)));
        most = most.filter(|most| most.0 >= value).or(Some((value, scalar, bits)));
        (sum, count) = (sum + value, count + 1);
    }
    let range = least.zip(most).map(|(least, most)| {
        let mean = (sum / count as f64) as f32;
        format!("min {}, max {}, mean {mean:?}", show(least.1, least.2), show(most.1, most.2))
    });
    let nans = (nans > 0).then(|| format!("{} NaN", grouped(nans)));
    range.into_iter().chain(nans).collect::<Vec<_>>().join(", ")
}
