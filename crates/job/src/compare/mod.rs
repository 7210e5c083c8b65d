//! Judging results: against `[expect]`, and between engines.

mod closeness;
mod evidence;
mod printf;
mod printout;
mod rule;
mod sample;
mod spread;
mod subject;
mod tally;

pub use closeness::Tolerance;
pub use evidence::{Evidence, Shortfall, Topic};
pub(crate) use printf::Printing;
pub use rule::Rule;
pub use sample::{SAMPLE_RUNS, Trials};

use crate::text::listed;
use crate::{Engine, Plan, Run};
use clport_source::Diagnostic;
use serde::{Deserialize, Serialize};
use subject::Subject;

/// How a job's results are to be judged.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// One for each buffer.
    pub(crate) rules: Vec<Rule>,
    /// By buffer: the rule for what its expectation does not cover.
    pub(crate) tails: Vec<Option<Rule>>,
    pub(crate) printing: Printing,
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
    /// Where more [`Evidence`] may explain what is now a mismatch.
    pub doubts: Vec<Topic>,
    /// Some of that is about subnormals or NaNs.
    pub doubts_flushing: bool,
}

/// Some runs, and what to call them.
struct Party {
    engines: Vec<Engine>,
    name: String,
}

impl Checks {
    /// One for each buffer.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// For holding runs against each other alone.
    pub fn without_expectations(&self) -> Checks {
        let between = |rule: &Rule| Rule { expected: None, rounding: true, ..rule.clone() };
        Checks { rules: self.rules.iter().map(between).collect(), ..Checks::default() }
    }

    /// What `[expect]` says that `printf` will give, in any order.
    pub fn expected_lines(&self) -> Option<&[String]> {
        self.printing.expected.as_ref().map(|(lines, _)| lines.as_slice())
    }

    /// What `[expect]` says that the buffer at this index, or its beginning, will hold.
    pub fn expected(&self, buffer: usize) -> Option<&[u8]> {
        self.rules.get(buffer)?.expected.as_deref()
    }

    /// Whether each of its numbers is compared where it was written.
    pub fn has_places(&self, topic: Topic) -> bool {
        self.rule_of(topic).is_some_and(|(_, rule)| !rule.unordered)
    }

    /// A buffer's index and its rule.
    fn rule_of(&self, topic: Topic) -> Option<(usize, &Rule)> {
        match topic {
            Topic::Buffer(index) => Some((index, self.rules.get(index)?)),
            Topic::Tail(index) => Some((index, self.tails.get(index)?.as_ref()?)),
            Topic::Printed => None,
        }
    }

    /// Runs are held against the first of `opencl`, else of `sim`, else the first of all.
    /// `address_bits` is `wgpu`'s.
    pub fn judge(
        &self,
        plan: &Plan,
        runs: &[Run],
        evidence: &Evidence,
        address_bits: u32,
    ) -> Judgement {
        let sim = runs.iter().filter(|run| run.engine == Engine::Sim && run.ran());
        let cause = sim.flat_map(|run| &run.outcome.diagnostics).find(|it| it.is_error());
        let cause = cause.map(|finding| finding.code);
        let runs: Vec<&Run> = runs.iter().filter(|run| run.outcome.buffers.is_some()).collect();
        let Some(first) = runs.first() else { return Judgement::default() };
        let first_of = |engine| runs.iter().position(|run| run.engine == engine);
        let reference = first_of(Engine::Opencl).or(first_of(Engine::Sim)).unwrap_or(0);
        let compared = self.printing.expected.is_some()
            || self.rules.iter().any(|rule| rule.expected.is_some())
            || runs.iter().any(|run| run.engine != first.engine);
        let mut judgement = Judgement { compared, ..Judgement::default() };
        let judge = Party::of(&runs, &[reference]);
        for topic in (0..plan.buffers.len()).flat_map(|it| [Topic::Buffer(it), Topic::Tail(it)]) {
            let Some((index, rule)) = self.rule_of(topic) else { continue };
            let (wanted, against) = match &rule.expected {
                Some(expected) => (&expected[..], None),
                None if rule.ignore => continue,
                None => (runs[reference].buffer(index), Some(&judge)),
            };
            let (buffer, witness) = (&plan.buffers[index], evidence.of(topic));
            let subject = Subject {
                topic,
                index,
                buffer,
                rule,
                wanted,
                against,
                witness,
                address_bits,
                cause,
            };
            for (members, found) in distinct_results(&runs, index) {
                subject.judge(Party::of(&runs, &members), found, &mut judgement);
            }
        }
        self.judge_printf(&runs, reference, evidence, &mut judgement);
        judgement.doubts.dedup();
        judgement
    }
}

impl Party {
    /// `members` index `runs`. Where only some runs of an engine belong, their devices are named.
    fn of(runs: &[&Run], members: &[usize]) -> Party {
        let (mut engines, mut names) = (Vec::new(), Vec::new());
        for &member in members {
            let Run { engine, outcome } = runs[member];
            let is_outside =
                |(at, run): (usize, &&Run)| run.engine == *engine && !members.contains(&at);
            let name = match runs.iter().enumerate().any(is_outside) {
                true => format!("{engine} ({})", outcome.device),
                false => engine.to_string(),
            };
            engines.extend(Some(*engine).filter(|it| !engines.contains(it)));
            names.extend(Some(name).filter(|it| !names.contains(it)));
        }
        Party { engines, name: listed(&names, "and") }
    }
}

/// Each with the indices of the runs that gave it.
fn distinct_results<'a>(runs: &[&'a Run], buffer: usize) -> Vec<(Vec<usize>, &'a [u8])> {
    let mut results: Vec<(Vec<usize>, &[u8])> = Vec::new();
    for (at, run) in runs.iter().enumerate() {
        match results.iter_mut().find(|(_, bytes)| *bytes == run.buffer(buffer)) {
            Some((members, _)) => members.push(at),
            None => results.push((vec![at], run.buffer(buffer))),
        }
    }
    results
}
