//! The verdict on one job, and the table of several.

use super::status;
use crate::render::{self, Align, BAD, BOLD, DIM, DOUBTFUL, GOOD, Table, paint};
use crate::status::Status;
use clport_job::number::counted;
use clport_job::text::listed;
use clport_job::{Engine, Missing, Report, Reported};
use clport_source::{Code, Severity};
use std::collections::{BTreeMap, BTreeSet};

pub fn verdict(report: &Report, of_passes: bool) -> String {
    let complete = report.runs.iter().filter(|run| run.outcome.buffers.is_some());
    let engines: Vec<Engine> = complete.map(|run| run.engine).collect();
    let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let why = match (status(report), &engines[..]) {
        (Status::Ok, _) if report.diagnostics.iter().any(|it| it.code == Code::Mismatch) => {
            "the results differ, but only as the warnings say".into()
        }
        (Status::Ok, _) if of_passes => {
            "every pass keeps the result, so any fault lies in the printer or the driver".into()
        }
        (Status::Ok, _) if report.diagnostics.iter().any(is_about_rounding) => {
            "the results differ, but only as far as rounding explains".into()
        }
        (Status::Ok, [only]) => format!("{only} gives what is expected"),
        (Status::Ok, _) => format!("{} agree", listed(&engines, "and")),
        (Status::Uncompared, _) if report.lacks_wgsl => {
            "no WGSL was run, as `wgpu` is missing; to check without it, name the engines in `--on`"
                .into()
        }
        (Status::Uncompared, _) => {
            "there is nothing to compare with; add an `[expect]`, or a second engine to `--on`"
                .into()
        }
        _ => counted(errors as u64, "error"),
    };
    format!("{}: {why}\n", word(status(report)))
}

fn is_about_rounding(diagnostic: &Reported) -> bool {
    (diagnostic.code, diagnostic.severity) == (Code::Precision, Severity::Note)
}

fn word(status: Status) -> String {
    match status {
        Status::Ok => paint(GOOD, "ok"),
        Status::Uncompared => paint(DOUBTFUL, "unchecked"),
        _ => paint(BAD, "failed"),
    }
}

#[derive(Default)]
pub struct Summary {
    rows: Vec<Row>,
    devices: BTreeMap<Engine, String>,
    skipped: BTreeMap<Engine, Missing>,
}

struct Row {
    status: Status,
    job: String,
    kernels: String,
    /// A time, or what went wrong.
    engines: BTreeMap<Engine, String>,
    /// wgpu's time over the native driver's.
    ratio: Option<f64>,
    findings: String,
}

impl Summary {
    pub fn add(&mut self, report: &Report) {
        self.devices.extend(report.runs.iter().map(|run| (run.engine, run.outcome.device.clone())));
        self.skipped.extend(report.skipped.iter().cloned());
        let mut kernels: Vec<&str> = report.launches.iter().map(|it| &*it.kernel).collect();
        kernels.dedup();
        let more = if kernels.len() > 1 { ", …" } else { "" };
        let ms = |engine| report.runs.iter().find(|run| run.engine == engine)?.outcome.kernel_ms();
        let is_finding = |it: &&Reported| it.severity != Severity::Note;
        let codes: BTreeSet<_> =
            report.diagnostics.iter().filter(is_finding).map(|it| it.code.name()).collect();
        self.rows.push(Row {
            status: status(report),
            job: render::job_name(&report.job),
            kernels: render::clean(&format!("{}{more}", kernels.first().unwrap_or(&""))),
            engines: Engine::ALL
                .into_iter()
                .filter_map(|it| Some((it, cell(report, it)?)))
                .collect(),
            ratio: ms(Engine::Wgpu).zip(ms(Engine::Opencl)).map(|(wgpu, native)| wgpu / native),
            findings: Vec::from_iter(codes).join(", "),
        });
    }

    pub fn finish(self) -> String {
        let is_used =
            |engine: &Engine| self.rows.iter().any(|row| row.engines.contains_key(engine));
        let engines: Vec<Engine> = Engine::ALL.into_iter().filter(is_used).collect();
        let ratio = self.rows.iter().any(|row| row.ratio.is_some()).then_some("wgpu/opencl");
        let numbers: Vec<&str> = engines.iter().map(|engine| engine.name()).chain(ratio).collect();
        let aligns = [vec![Align::Left; 3], vec![Align::Right; numbers.len()], vec![Align::Left]];
        let mut table = Table::new(&aligns.concat());
        table.row(
            [&["", "job", "kernel"], &numbers[..], &["findings"]]
                .concat()
                .iter()
                .map(|it| paint(BOLD, it)),
        );
        for row in &self.rows {
            let times = engines.iter().map(|it| row.engines.get(it).cloned().unwrap_or_default());
            let ratio = ratio.map(|_| row.ratio.map(|it| format!("{it:.2}")).unwrap_or_default());
            let names = [word(row.status), row.job.clone(), row.kernels.clone()];
            table.row(names.into_iter().chain(times).chain(ratio).chain([row.findings.clone()]));
        }
        format!("{table}\n{}{}\n", self.legend(), self.totals())
    }

    fn legend(&self) -> String {
        let devices = self.devices.iter().map(|(engine, device)| format!("{engine}: {device}"));
        let skipped = self.skipped.iter().map(|(engine, Missing { reason, fix })| {
            format!("{engine} was skipped: {reason}; {fix}")
        });
        devices.chain(skipped).map(|line| paint(DIM, line) + "\n").collect()
    }

    fn totals(&self) -> String {
        let total = |status: Status| {
            let count =
                self.rows.iter().filter(|row| row.status.min(Status::Failed) == status).count();
            (count > 0).then(|| format!("{count} {}", word(status)))
        };
        let totals = [Status::Ok, Status::Uncompared, Status::Failed].into_iter().filter_map(total);
        format!("{}: {}", counted(self.rows.len() as u64, "job"), Vec::from_iter(totals).join(", "))
    }
}

fn cell(report: &Report, engine: Engine) -> Option<String> {
    let differs = report.differences.iter().any(|it| it.engines.contains(&engine));
    let Some(run) = report.runs.iter().find(|run| run.engine == engine) else {
        let own = |it: &&Reported| it.engine == Some(engine) && it.is_error();
        return report.diagnostics.iter().find(own).map(|error| paint(BAD, error.code.name()));
    };
    Some(if differs && report.has_errors() { paint(BAD, "differs") } else { render::time(run) })
}
