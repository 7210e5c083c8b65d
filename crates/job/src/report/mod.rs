//! All that came of one job, in a form that needs nothing else to be shown.

mod json;
mod reported;

pub use reported::{Place, Reported, ReportedFix};

use crate::{Buffer, Difference, Engine, Launch, Missing, Outcome};
use clport_source::{Code, Diagnostic};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// The job's path, as it was given.
    pub job: String,
    pub title: Option<String>,
    /// The job file that was inferred for a bare kernel.
    pub inferred: Option<String>,
    /// The plan's buffers, without their bytes.
    pub buffers: Vec<Buffer>,
    pub launches: Vec<Launch>,
    /// Each engine that ran kernels, if only in part. Their diagnostics have moved to `diagnostics`.
    pub runs: Vec<Run>,
    /// `check`'s second run on `wgpu`, of the shaders that any browser gets, where those are others.
    pub portable: Option<Run>,
    /// Engines that were passed over, and why.
    pub skipped: Vec<(Engine, Missing)>,
    pub diagnostics: Vec<Reported>,
    pub differences: Vec<Difference>,
    /// A result was held against `[expect]` or another engine.
    pub compared: bool,
    /// `check` was to run the WGSL, and found no device for it.
    pub lacks_wgsl: bool,
    /// The job file is malformed, or it or its source is missing.
    pub unreadable: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub engine: Engine,
    pub outcome: Outcome,
}

impl Report {
    /// For a job that did not get as far as running.
    pub fn failed(job: &str, diagnostics: Vec<Reported>) -> Box<Report> {
        Box::new(Report { job: job.into(), diagnostics, ..Report::default() })
    }

    /// For a job that could not even be read.
    pub fn unreadable(job: &str, diagnostics: Vec<Reported>) -> Box<Report> {
        Box::new(Report { unreadable: true, ..*Report::failed(job, diagnostics) })
    }

    /// No diagnostic is an error, and the WGSL ran if it was to be checked.
    pub fn ok(&self) -> bool {
        !self.has_errors() && !self.lacks_wgsl
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Reported::is_error)
    }

    /// The last bytes of the buffer called `name`, from the first engine that gave any.
    pub fn buffer(&self, name: &str) -> Option<&[u8]> {
        let index = self.buffers.iter().position(|buffer| buffer.name == name)?;
        self.runs.iter().find(|run| run.outcome.buffers.is_some()).map(|run| run.buffer(index))
    }
}

impl Run {
    /// The last bytes of the plan's buffer at this index; empty if the run gave none.
    pub fn buffer(&self, index: usize) -> &[u8] {
        self.outcome.buffer(index)
    }

    /// Whether kernels ran, if only a sample or up to a finding: it was not refused and did not fail.
    pub fn ran(&self) -> bool {
        use Code::{BarrierDivergence, DataRace, OutOfBounds, Uninitialized};
        let errors = || self.outcome.diagnostics.iter().filter(|d| d.is_error());
        let is_finding = |d: &Diagnostic| {
            matches!(d.code, DataRace | Uninitialized | OutOfBounds | BarrierDivergence)
        };
        self.outcome.buffers.is_some() || errors().next().is_none() || errors().any(is_finding)
    }
}

/// One diagnostic a line, as compilers write them for tools.
impl std::fmt::Display for Report {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| writeln!(formatter, "{diagnostic}"))
    }
}

impl std::error::Error for Report {}
