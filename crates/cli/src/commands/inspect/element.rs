//! The history of one element of local memory.

use super::local::{moment, show, title};
use crate::render::{ACCENT, Align, Table, paint};
use crate::status::Failure;
use clport_job::text::listed;
use clport_sim::{Access, Cell, Trace};

pub fn history(trace: &Trace, name: &str) -> Result<String, Failure> {
    let (object, index) =
        find(trace, &name.replace(' ', "")).ok_or_else(|| unknown(trace, name))?;
    let mut table = Table::new(&[Align::Left, Align::Right, Align::Left]);
    for (at, snapshot) in trace.snapshots.iter().enumerate() {
        let cell = &snapshot.objects[object][index];
        table.row([
            format!("  {}", paint(ACCENT, moment(trace, at))),
            show(cell),
            story(trace, cell),
        ]);
    }
    Ok(title(&format!("`{name}`"), trace) + &table.to_string())
}

fn find(trace: &Trace, name: &str) -> Option<(usize, usize)> {
    let lens = trace.snapshots.first()?.objects.iter().map(Vec::len);
    trace.objects.iter().zip(lens).enumerate().find_map(|(at, (object, len))| {
        Some((at, (0..len).find(|&index| object.element_name(index) == name)?))
    })
}

fn unknown(trace: &Trace, name: &str) -> Failure {
    let ends = trace.objects.iter().map(|object| {
        let last = object.shape.iter().product::<u32>().saturating_sub(1);
        format!("`{}`", object.element_name(last as usize))
    });
    let hint = match trace.objects.len() {
        0 => format!("`{}` uses none", trace.kernel),
        _ => format!("it reaches as far as {}", listed(ends, "and")),
    };
    Failure::wrong_call(format!("there is no `{name}` in local memory"), hint)
}

/// `written by local id 3 on line 5; read by 0, 1 and 2 on line 7`.
fn story(trace: &Trace, cell: &Cell) -> String {
    let by = |accesses: &[Access]| {
        let items = accesses.iter().map(|access| trace.item_name(access.item));
        format!("{} on line {}", listed(items, "and"), accesses[0].line)
    };
    let mut text = cell
        .writer
        .map_or("never written".into(), |it| format!("written by local id {}", by(&[it])));
    let mut readers: Vec<_> = cell.readers.chunk_by(|a, b| a.line == b.line).map(by).collect();
    let unlisted = cell.reader_count as usize - cell.readers.len();
    readers.extend((unlisted > 0).then(|| format!("{unlisted} more")));
    if !readers.is_empty() {
        text += &format!("; read by {}", readers.join(", and by "));
    }
    text.extend(cell.faults.iter().map(|code| format!("; {}", code.name())));
    text
}
