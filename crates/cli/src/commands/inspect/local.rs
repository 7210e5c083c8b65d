//! A group's local memory at each barrier, as grids.

use crate::render::{ACCENT, Align, BAD, BOLD, DIM, Table, clean, paint, some_of};
use clport_job::number::counted;
use clport_job::text::listed;
use clport_sim::{Cell, LocalObject, Snapshot, Trace};
use std::collections::BTreeSet;

const WIDTH: usize = 124;
const MOST_ROWS: usize = 20;
const MOST_SNAPSHOTS: usize = 5;
const UNSET: &str = "·";

pub fn describe(trace: &Trace, all: bool) -> String {
    if trace.objects.is_empty() {
        return format!("\n`{}` uses no local memory.\n", clean(&trace.kernel));
    }
    let mut text = title("Local memory", trace);
    text += &paint(DIM, format!("  {UNSET} was never set; ! has a finding"));
    text += "\n";
    let (count, mut before) = (trace.snapshots.len(), None);
    for index in some_of(count, if all { count } else { MOST_SNAPSHOTS }) {
        let Some(index) = index else {
            text += &format!("\n{}\n", paint(DIM, "⋮ `--all` shows the barriers between"));
            before = None;
            continue;
        };
        text += &format!("\n{}\n", paint(ACCENT, moment(trace, index)));
        let snapshot = &trace.snapshots[index];
        (0..trace.objects.len()).for_each(|at| text += &object(trace, at, snapshot, before, all));
        before = Some(snapshot);
    }
    text
}

pub fn title(subject: &str, trace: &Trace) -> String {
    let title = format!("{subject} in group {} of `{}`", trace.group_name(), trace.kernel);
    format!("\n{}\n", paint(BOLD, title))
}

pub fn moment(trace: &Trace, snapshot: usize) -> String {
    match (trace.snapshots[snapshot].line, trace.omitted_barriers) {
        (Some(line), _) => format!("barrier {}, line {line}", snapshot + 1),
        (None, 0) => "at the end".into(),
        (None, omitted) => format!("at the end, after {}", counted(omitted, "more barrier")),
    }
}

/// `before` is the snapshot shown just above, if there is one.
fn object(
    trace: &Trace,
    at: usize,
    now: &Snapshot,
    before: Option<&Snapshot>,
    all: bool,
) -> String {
    let (object, cells) = (&trace.objects[at], &now.objects[at]);
    let shape: String = object.shape.iter().map(|len| format!("[{len}]")).collect();
    let is_unchanged = before.is_some() && cells.iter().all(|it| !it.fresh && it.faults.is_empty());
    let about = paint(DIM, format!("{}{shape}  {}", object.element, activity(cells)));
    let grid = if is_unchanged { String::new() } else { grid(trace, at, cells, all) };
    format!("  {}  {about}\n{grid}", paint(BOLD, &object.name))
}

/// `324 written on line 8; 12 unset`.
fn activity(cells: &[Cell]) -> String {
    let on_lines = |count: usize, verb: &str, lines: BTreeSet<u32>| {
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        (count > 0).then(|| format!("{count} {verb} on {noun} {}", listed(lines, "and")))
    };
    let written = || cells.iter().filter(|cell| cell.fresh).filter_map(|cell| cell.writer);
    let read = || cells.iter().filter(|cell| cell.reader_count > 0);
    let read_lines = read().flat_map(|cell| &cell.readers).map(|access| access.line).collect();
    let unset = cells.iter().filter(|cell| cell.value.is_none()).count();
    let parts = [
        on_lines(written().count(), "written", written().map(|access| access.line).collect())
            .or(Some("unchanged".into())),
        on_lines(read().count(), "read", read_lines),
        (unset > 0).then(|| format!("{unset} unset")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn grid(trace: &Trace, at: usize, cells: &[Cell], all: bool) -> String {
    let object = &trace.objects[at];
    if let ([], [cell]) = (&object.shape[..], cells) {
        return format!("    {}\n", show(cell));
    }
    // Over all snapshots, so that rows keep their length from one to the next.
    let ever = trace.snapshots.iter().flat_map(|snapshot| &snapshot.objects[at]);
    let widest = ever.map(|cell| cell.value.as_ref().map_or(1, |it| it.chars().count()));
    let fitting = ((WIDTH - 12) / (widest.max().unwrap_or(1).max(2) + 2)).max(1);
    let row_len = match (&object.shape[..], trace.local_size) {
        ([_, .., len], _) => *len as usize,
        (_, [x, (2..), _]) if cells.len().is_multiple_of(x as usize) => x as usize,
        _ => 1 << fitting.min(16).ilog2(),
    };
    let rows: Vec<&[Cell]> = cells.chunks(row_len.max(1)).collect();
    let (most_rows, most_columns) = if all { (rows.len(), row_len) } else { (MOST_ROWS, fitting) };
    let columns = |len: usize| {
        some_of(row_len, most_columns).take_while(move |at| at.is_none_or(|at| at < len))
    };
    let mut table = Table::new(&[Align::Right]);
    let numbers = columns(cells.len()).map(|at| at.map_or(String::new(), |at| paint(DIM, at)));
    table.row([String::new()].into_iter().chain(numbers));
    for row in some_of(rows.len(), most_rows) {
        let Some(row) = row else {
            table.row([paint(DIM, "⋮")]);
            continue;
        };
        let label = paint(DIM, format!("    {}", row_label(object, row * row_len)));
        let shown = columns(rows[row].len())
            .map(|at| at.map_or(paint(DIM, "…"), |at| show(&rows[row][at])));
        table.row([label].into_iter().chain(shown));
    }
    table.to_string()
}

/// `[3]` for the row that starts at `tile[3][0]`, and `[16]` for the one at `line[16]`.
fn row_label(object: &LocalObject, first: usize) -> String {
    let subscripts = &object.element_name(first)[object.name.len()..];
    subscripts.strip_suffix("[0]").filter(|_| object.shape.len() > 1).unwrap_or(subscripts).into()
}

pub fn show(cell: &Cell) -> String {
    let value = cell.value.as_deref().unwrap_or(UNSET);
    match cell {
        _ if !cell.faults.is_empty() => paint(BAD, format!("!{value}")),
        Cell { fresh: true, value: Some(_), .. } => clean(value),
        _ => paint(DIM, value),
    }
}
