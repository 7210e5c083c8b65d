//! Judging results: against `[expect]`, and between engines.

mod closeness;
mod printf;
mod subject;
mod tally;

pub use closeness::Tolerance;

use crate::{Buffer, Element, Engine, Plan, Run};
use clport_source::{Diagnostic, Span};
use serde::{Deserialize, Serialize};
use subject::Subject;

/// How a job's results are to be judged.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// One for each buffer.
    pub(crate) rules: Vec<Rule>,
    pub(crate) printf: Option<(Vec<String>, Span)>,
}

/// How one buffer is judged.
#[derive(Clone, Debug)]
pub struct Rule {
    /// What to read the bytes as.
    pub element: Element,
    /// It may be shorter than the buffer.
    pub expected: Option<Vec<u8>>,
    pub tolerance: Option<Tolerance>,
    pub unordered: bool,
    pub ignore: bool,
    pub span: Span,
}

/// Where one buffer is not as it should be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// Indexes [`Plan::buffers`].
    pub buffer: usize,
    /// These gave the very same bytes.
    pub engines: Vec<Engine>,
    /// `None` for `[expect]`.
    pub against: Option<Engine>,
    /// Every one that differs, in order. Empty for an `unordered` buffer.
    pub elements: Vec<u32>,
}

#[derive(Debug, Default)]
pub struct Judgement {
    pub diagnostics: Vec<Diagnostic>,
    pub differences: Vec<Difference>,
    /// There was an expectation, or a second engine, to hold a result against.
    pub compared: bool,
}

impl Rule {
    pub(crate) fn new(element: Element, span: Span) -> Rule {
        Rule { element, expected: None, tolerance: None, unordered: false, ignore: false, span }
    }
}

impl Checks {
    /// One for each buffer.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// What `[expect]` says that `printf` will give, in any order.
    pub fn expected_lines(&self) -> Option<&[String]> {
        self.printf.as_ref().map(|(lines, _)| lines.as_slice())
    }

    /// What `[expect]` says that the buffer at this index, or its beginning, will hold.
    pub fn expected(&self, buffer: usize) -> Option<&[u8]> {
        self.rules.get(buffer)?.expected.as_deref()
    }

    /// Engines are held against `opencl` if it ran, else against `sim`. `address_bits` is `wgpu`'s.
    pub fn judge(&self, plan: &Plan, runs: &[Run], address_bits: u32) -> Judgement {
        let sim = runs.iter().filter(|run| run.engine == Engine::Sim && run.ran());
        let cause = sim.flat_map(|run| &run.outcome.diagnostics).find(|it| it.is_error());
        let cause = cause.map(|finding| finding.code);
        let runs: Vec<&Run> = runs.iter().filter(|run| run.outcome.buffers.is_some()).collect();
        let trust = |run: &&&Run| (run.engine == Engine::Opencl, run.engine == Engine::Sim);
        let Some(&reference) = runs.iter().max_by_key(trust) else { return Judgement::default() };
        let expects = self.printf.is_some() || self.rules.iter().any(|r| r.expected.is_some());
        let mut judgement = Judgement { compared: expects || runs.len() > 1, ..Default::default() };
        let input = plan.buffers.iter().map(largest_input).fold(0.0, f64::max);
        for (index, (buffer, rule)) in plan.buffers.iter().zip(&self.rules).enumerate() {
            let (wanted, against) = match &rule.expected {
                Some(expected) => (&expected[..], None),
                None if rule.ignore => continue,
                None => (reference.buffer(index), Some(reference.engine)),
            };
            let subject =
                Subject { index, buffer, rule, wanted, against, input, address_bits, cause };
            for (engines, found) in distinct_results(&runs, index) {
                subject.judge(engines, found, &mut judgement);
            }
        }
        judgement.diagnostics.extend(self.judge_printf(&runs, reference));
        judgement
    }
}

fn distinct_results<'a>(runs: &[&'a Run], buffer: usize) -> Vec<(Vec<Engine>, &'a [u8])> {
    let mut results: Vec<(Vec<Engine>, &[u8])> = Vec::new();
    for run in runs {
        match results.iter_mut().find(|(_, bytes)| *bytes == run.buffer(buffer)) {
            Some((engines, _)) => engines.push(run.engine),
            None => results.push((vec![run.engine], run.buffer(buffer))),
        }
    }
    results
}

fn largest_input(buffer: &Buffer) -> f64 {
    let largest = |lane| closeness::magnitudes(&buffer.element, lane, &buffer.bytes).pop();
    let lanes = (0..buffer.element.lanes.len()).filter(|_| buffer.has_content);
    lanes.filter_map(largest).fold(0.0, f64::max)
}
