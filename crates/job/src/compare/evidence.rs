//! What rounding can do to each result, from runs of the plan that round differently.

use super::closeness::Pair;
use super::printout::Printout;
use super::sample::{Sample, Trials};
use super::spread::{Spread, slight};
use super::{Checks, Rule};
use crate::Outcome;
use clport_ir::Scalar;

/// A number at the edge between two results falls on the other side in every second run. After this
/// many, one that has never moved far enough is not going to.
const PATIENCE: u32 = 24;
/// No further run will close a gap that is so many times what moves of all sizes explain.
const HOPELESS: f64 = 32.0;
/// What stands in for evidence: a few ULP; and beside a few runs, so many times their moves.
pub(super) const PRESUMED_ULP: u64 = 4;
const PRESUMED_REACH: f64 = 8.0;
/// The same where steps ran out, which leaves several runs, and not time, which may leave one.
pub(super) const BUDGETED_REACH: f64 = 3.0;
/// On either side of a number.
const NEIGHBOURS: usize = 4;

/// A part of a job's results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// All of this buffer, or as much as its expectation covers.
    Buffer(usize),
    /// What lies past this buffer's expectation.
    Tail(usize),
    Printed,
}

/// The default is that of a job which has not been run again yet.
#[derive(Debug, Default)]
pub struct Evidence {
    plain: Outcome,
    pub(super) printout: Printout,
    /// For each number of each topic, in the order in which they are compared.
    spreads: Vec<(Topic, Vec<Spread>)>,
    /// In place of those, where only some groups were run.
    samples: Vec<(Topic, Sample)>,
    /// With other roundings.
    pub runs: u32,
    has_flushed: bool,
    /// Why there will be no more runs, though more were wanted.
    pub shortfall: Option<Shortfall>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    Time,
    /// The job takes too many steps.
    Size,
    /// `sim` does not take the job.
    Refusal,
}

/// What is made of two floats that are not the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Explained,
    /// The runs were too few, or left it out, but it looks like the gaps that they do explain.
    Presumed,
    /// Wrong, unless further runs explain it.
    Doubtful,
    Wrong,
}

impl Evidence {
    /// `plain` is that of `sim`, with nothing varied.
    pub fn new(plain: Outcome, topics: &[Topic]) -> Evidence {
        let spreads = topics.iter().map(|&topic| (topic, Vec::new())).collect();
        let printout = topics.contains(&Topic::Printed).then(|| Printout::of(&plain));
        Evidence { plain, printout: printout.unwrap_or_default(), spreads, ..Evidence::default() }
    }

    /// Takes in a run whose roundings were varied.
    pub fn add_rounded(&mut self, checks: &Checks, varied: &Outcome) {
        self.runs += 1;
        self.add(checks, varied, |spread, pair| spread.add(pair.gap()));
    }

    /// Takes in a run that flushed subnormals, and changed the payload of each NaN that it made.
    pub fn add_flushed(&mut self, checks: &Checks, varied: &Outcome) {
        self.has_flushed = true;
        self.add(checks, varied, Spread::allow_flushing);
    }

    /// Takes in runs of further groups. The topics are the same each time.
    pub fn add_sample(&mut self, checks: &Checks, topics: &[Topic], trials: &Trials) {
        if self.samples.is_empty() {
            self.samples = topics.iter().map(|&topic| (topic, Sample::default())).collect();
        }
        self.runs += trials.rounded.len() as u32;
        for (topic, sample) in &mut self.samples {
            if let Some((buffer, rule)) = checks.rule_of(*topic) {
                sample.add(buffer, rule, trials);
            }
        }
    }

    fn add(&mut self, checks: &Checks, varied: &Outcome, note: fn(&mut Spread, Pair)) {
        for (topic, spreads) in &mut self.spreads {
            let Some((buffer, rule)) = checks.rule_of(*topic) else {
                let printout = Printout::new(&varied.printed(), self.printout.is_ragged);
                if printout.has_words_of(&self.printout) {
                    spreads.resize(printout.numbers().count(), Spread::default());
                    let pairs = printout.numbers().zip(self.printout.numbers());
                    let pairs = pairs.map(|(found, wanted)| found.against(wanted));
                    spreads.iter_mut().zip(pairs).for_each(|(spread, pair)| note(spread, pair));
                }
                continue;
            };
            let [found, wanted] = [varied, &self.plain].map(|it| rule.arranged(it.buffer(buffer)));
            let lanes = rule.element.lanes.len();
            let numbers = wanted.len() / rule.element.size as usize * lanes;
            // With no room for evidence, there is none.
            if spreads.try_reserve_exact(numbers - spreads.len()).is_err() {
                continue;
            }
            spreads.resize(numbers, Spread::default());
            rule.each_difference(&found, &wanted, &mut |index, lane, pair| {
                note(&mut spreads[index * lanes + lane], pair)
            });
        }
    }

    pub(super) fn of(&self, topic: Topic) -> Witness<'_> {
        let known = self.spreads.iter().find(|(known, _)| *known == topic);
        let sample = self.samples.iter().find(|(known, _)| *known == topic).map(|it| &it.1);
        Witness { evidence: self, spreads: known.map_or(&[], |(_, spreads)| spreads), sample }
    }

    /// How far each number of a buffer's expectation may be off, for a judge that has no `sim`.
    pub fn allowances(&self, buffer: usize, rule: &Rule) -> Vec<f64> {
        let witness = self.of(Topic::Buffer(buffer));
        let expected = rule.arranged(rule.expected.as_deref().unwrap_or_default());
        let allowance = |(at, (scalar, bits)): (usize, (Scalar, u64))| {
            let pair = Pair { scalar, found: bits, wanted: bits };
            let flushed = Pair { found: 0, ..pair };
            let may_flush =
                flushed.may_be_flushed() && witness.weigh_bits(at) == Verdict::Explained;
            let rounding = match self.shortfall {
                _ if !scalar.is_float() || !rule.rounding => 0.0,
                None => witness.allowance(at, pair),
                Some(_) => witness.presumed(at, rule.element.lanes.len(), pair),
            };
            if may_flush { rounding.max(flushed.gap()) } else { rounding }
        };
        rule.element.numbers(&expected).enumerate().map(allowance).collect()
    }
}

/// The evidence on one topic.
#[derive(Clone, Copy)]
pub(super) struct Witness<'a> {
    pub evidence: &'a Evidence,
    spreads: &'a [Spread],
    pub sample: Option<&'a Sample>,
}

impl Witness<'_> {
    pub fn spread(self, at: usize) -> Spread {
        let sampled = self.sample.and_then(|sample| sample.spread(at));
        sampled.or(self.spreads.get(at).copied()).unwrap_or_default()
    }

    pub fn allowance(self, at: usize, pair: Pair) -> f64 {
        self.spread(at).allowance(pair.scalar, pair.magnitude())
    }

    /// The same lane of the next element lies `stride` numbers on.
    pub fn weigh(self, at: usize, stride: usize, pair: Pair) -> Verdict {
        if let Some(sample) = self.sample {
            return sample.weigh(at, pair);
        }
        let (gap, spread) = (pair.gap(), self.spread(at));
        let is_far = gap > (HOPELESS * spread.reach()).max(slight(pair.scalar, pair.magnitude()));
        match self.evidence.shortfall {
            _ if !gap.is_finite() => Verdict::Wrong,
            _ if gap <= self.allowance(at, pair) => Verdict::Explained,
            Some(_) if gap <= pair.few_ulp(PRESUMED_ULP) => Verdict::Explained,
            Some(_) if gap <= self.presumed(at, stride, pair) => Verdict::Presumed,
            Some(_) if pair.may_be_flushed() && !self.evidence.has_flushed => Verdict::Presumed,
            Some(_) => Verdict::Wrong,
            None if is_far && spread.has_all_sizes() && self.evidence.has_flushed => Verdict::Wrong,
            None if gap > spread.reach() && self.evidence.runs >= PATIENCE => Verdict::Wrong,
            None => Verdict::Doubtful,
        }
    }

    /// A printed number has lost its type, and all but its first digits.
    pub fn weigh_printed(self, at: usize, pair: Pair, is_last_digit: bool) -> Verdict {
        let is_slight = is_last_digit || pair.gap() <= slight(Scalar::F32, pair.magnitude());
        match is_slight && pair.gap() <= self.spread(at).reach() {
            true => Verdict::Explained,
            false => self.weigh(at, 1, pair),
        }
    }

    /// For a subnormal and a zero, or two NaNs. They are the same if arithmetic made them, but not
    /// if they are an integer's bits.
    pub fn weigh_bits(self, at: usize) -> Verdict {
        if let Some(sample) = self.sample {
            return sample.weigh_bits(at);
        }
        match (self.evidence.has_flushed, self.evidence.shortfall) {
            (true, _) if self.spread(at).has_moved() => Verdict::Explained,
            (true, _) => Verdict::Wrong,
            (false, Some(_)) => Verdict::Explained,
            (false, None) => Verdict::Doubtful,
        }
    }

    /// In a few runs a number may chance to move little, where its neighbours do not.
    fn presumed(self, at: usize, stride: usize, pair: Pair) -> f64 {
        let first = at - NEIGHBOURS.min(at / stride) * stride;
        let near = (first..self.spreads.len()).step_by(stride).take(2 * NEIGHBOURS + 1);
        let reaches = near.map(|at| self.spread(at).reach());
        // The greatest that more than half of them attain.
        let is_usual =
            |&reach: &f64| 2 * reaches.clone().filter(|&it| it >= reach).count() > reaches.len();
        let usual = reaches.clone().filter(is_usual).fold(0.0, f64::max);
        let is_budgeted = self.evidence.shortfall == Some(Shortfall::Size);
        let factor = if is_budgeted { BUDGETED_REACH } else { PRESUMED_REACH };
        (factor * usual.max(self.spread(at).reach())).max(pair.few_ulp(PRESUMED_ULP))
    }
}
