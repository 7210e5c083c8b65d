//! Reports for people, in a terminal.

mod buffers;
mod diagnostic;
mod progress;
mod table;

pub use buffers::{buffers, some_of};
pub use diagnostic::diagnostics;
pub use progress::Progress;
pub use table::{Align, Table};

use crate::input::Kind;
use clap::builder::styling::{AnsiColor, Style};
use clport_job::number::grouped;
use clport_job::{Launch, Report, Run};
use std::fmt::Display;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

/// Whether a character could move the cursor, restyle the terminal or reorder a line.
pub fn is_hazard(letter: char) -> bool {
    letter.is_control() && !matches!(letter, '\n' | '\t')
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text from a kernel, a job or a driver, with its control characters spelt out.
pub fn clean(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_hazard(letter) { cleaned.extend(letter.escape_debug()) } else { cleaned.push(letter) }
    }
    cleaned
}

/// Cleans `text` too.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", clean(&text.to_string()))
}

/// A link is too long to show whole.
pub fn job_name(job: &str) -> String {
    clean(if Kind::of(job) == Kind::Link { "the link" } else { job })
}

/// With three digits or so, in the unit that suits it.
pub fn duration(ms: f64) -> String {
    let (value, unit) = match ms {
        1000.0.. => (ms / 1000.0, "s"),
        1.0.. => (ms, "ms"),
        _ => (ms * 1000.0, "µs"),
    };
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

/// The job's name and title, and all that we chose for it.
pub fn heading(report: &Report) -> String {
    if report.launches.is_empty() && report.inferred.is_none() {
        return String::new();
    }
    let title = report.title.iter().map(|title| format!("  {}", clean(title).replace('\n', " ")));
    let mut text = format!("{}{}\n", paint(BOLD, job_name(&report.job)), title.collect::<String>());
    if let Some(job) = &report.inferred {
        let lead = "# The launch is inferred. To change it, save these lines as a .toml file.";
        text += &format!("\n{}\n{}\n", paint(DIM, lead), paint(ACCENT, job));
    }
    let mut chosen: Vec<String> =
        report.launches.iter().filter(|launch| launch.local_is_chosen).map(chosen_size).collect();
    chosen.dedup();
    text + &chosen.concat()
}

fn chosen_size(launch: &Launch) -> String {
    let sizes = |sizes: [u32; 3]| {
        let used = sizes[..launch.dimensions as usize].iter().map(|&size| grouped(size.into()));
        used.collect::<Vec<_>>().join(" × ")
    };
    let (kernel, local, global) = (&launch.kernel, sizes(launch.local), sizes(launch.global));
    paint(DIM, format!("  {kernel}: chose a local size of {local} for a global size of {global}"))
        + "\n"
}

/// A line for each engine: its time and device, or why it was passed over.
pub fn engines(report: &Report) -> String {
    let skipped = report.skipped.iter().map(|(engine, missing)| {
        let why = paint(DIM, format!("{}; {}", missing.reason, missing.fix));
        (*engine, paint(DOUBTFUL, "skipped"), why)
    });
    let ran = report
        .runs
        .iter()
        .chain(&report.portable)
        .map(|run| (run.engine, time(run), clean(&run.outcome.device)));
    let mut rows: Vec<_> = skipped.chain(ran).collect();
    rows.sort_by_key(|row| row.0);
    let mut table = Table::new(&[Align::Left, Align::Right, Align::Left]);
    for (engine, time, remark) in rows {
        table.row([format!("  {}", paint(ACCENT, engine)), time, remark]);
    }
    table.to_string()
}

pub fn time(run: &Run) -> String {
    match (&run.outcome.buffers, run.outcome.kernel_ms()) {
        (None, _) => "in part".into(),
        (Some(_), ms) => ms.map_or("ran".into(), duration),
    }
}

/// Each line of `printf`'s output, after the work-item that began it.
pub fn printed(report: &Report, run: &Run) -> String {
    let (mut table, mut line) = (Table::new(&[Align::Right, Align::Left]), None);
    for printed in &run.outcome.printf {
        let dimensions = report.launches.get(printed.launch).map_or(3, |it| it.dimensions as usize);
        let label = printed.item.map(|id| format!("{:?}", &id[..dimensions])).unwrap_or_default();
        for piece in printed.text.split_inclusive('\n') {
            let [_, text] =
                line.get_or_insert_with(|| [paint(DIM, format!("  {label}")), String::new()]);
            *text += &clean(piece.trim_end_matches('\n'));
            line.take_if(|_| piece.ends_with('\n')).into_iter().for_each(|row| table.row(row));
        }
    }
    line.into_iter().for_each(|row| table.row(row));
    if run.outcome.printf.is_empty() {
        String::new()
    } else {
        format!("\n{}\n{table}", paint(BOLD, "printf"))
    }
}
