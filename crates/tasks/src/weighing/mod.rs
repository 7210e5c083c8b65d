//! Judging runs, with `sim` running the job again wherever rounding may explain a difference.

mod sampling;
mod sub_groups;

use crate::Prepared;
use clport_job::{
    Checks, Engine, Evidence, Judgement, Run, SAMPLE_RUNS, Settings, Shortfall, Topic,
};
use clport_sim::{Options, Progress, Simulation, Variation, Watcher};
use std::time::Duration;
use web_time::Instant;

/// For all the runs of one job, where the caller sets no limit.
const USUAL_LIMIT: Duration = Duration::from_secs(30);
/// About how many steps those runs may take together, unless the user has asked for `sim`.
const BUDGET: u64 = 2_000_000_000;
/// Runs end as soon as all is explained, or plainly will not be; few jobs take this many.
const MOST_RUNS: u64 = 64;
/// For allowances that must hold for results which are yet to come.
const RUNS_AHEAD: u64 = 32;
/// The run that flushes subnormals, unless one is in sight. Most differences are explained before.
const FLUSHING_RUN: u64 = 11;
/// A group that takes this many times the steps of the longest plain one stops varying.
const SLACK: u64 = 4;

/// The runs of one job.
struct Inquiry<'a> {
    prepared: &'a Prepared,
    checks: &'a Checks,
    watcher: Watcher<'a>,
    started: Instant,
    limit: Duration,
    is_late: bool,
}

impl Prepared {
    /// Holds the runs against `[expect]` and each other. `settings` bound what `sim` does to that end.
    pub fn judge(&self, runs: &[Run], settings: &Settings, watcher: Watcher) -> Judgement {
        let budget = settings.may_sample.then_some(BUDGET);
        let mut judgement = self.judge_within(runs, settings.timeout, budget, watcher);
        judgement.diagnostics.extend(self.assumed_sub_group_size(runs, settings, watcher));
        judgement
    }

    /// With the usual limits of time and steps.
    pub(crate) fn judge_briefly(&self, runs: &[Run], limit: Option<Duration>) -> Judgement {
        self.judge_within(runs, limit, Some(BUDGET), &mut |_| true)
    }

    /// `budget` is in steps.
    pub fn judge_within(
        &self,
        runs: &[Run],
        limit: Option<Duration>,
        budget: Option<u64>,
        watcher: Watcher,
    ) -> Judgement {
        Inquiry::new(self, limit, watcher).judge(runs, budget)
    }

    /// By buffer, how far each number may be from its expectation; empty if its tolerance says all.
    pub fn allowances(&self) -> Vec<Vec<f64>> {
        let rules = || self.checks.rules().iter().enumerate();
        let wanted = rules().filter(|(_, rule)| rule.needs_allowances());
        let topics: Vec<Topic> = wanted.map(|(index, _)| Topic::Buffer(index)).collect();
        let evidence = match topics.is_empty() {
            true => Evidence::default(),
            false => {
                let watcher = &mut |_| true;
                let mut inquiry = Inquiry::new(self, None, watcher);
                let plain = inquiry.run(Options::default());
                inquiry.gather(plain, &topics, RUNS_AHEAD, 0, &|_| false)
            }
        };
        let of_buffer = |(index, rule)| match topics.contains(&Topic::Buffer(index)) {
            true => evidence.allowances(index, rule),
            false => Vec::new(),
        };
        rules().map(of_buffer).collect()
    }

    /// The buffers that hold the same elements in another order when atomics come in another
    /// order. `None` if `sim` cannot show that in time.
    pub fn shuffled_buffers(&self) -> Option<Vec<bool>> {
        let watcher = &mut |_| true;
        let mut inquiry = Inquiry::new(self, None, watcher);
        let plain = inquiry.run(Options::default()).ok()?.outcome;
        let mut is_shuffled = vec![false; self.plan.buffers.len()];
        for seed in 0..3 {
            let variation = Some(Variation::Order { seed });
            let varied = inquiry.run(Options { variation, ..Options::default() }).ok()?.outcome;
            for (index, rule) in self.checks.rules().iter().enumerate() {
                let is_same = |unordered| {
                    let mut rule = rule.clone();
                    rule.unordered = unordered;
                    rule.finds_same(plain.buffer(index), varied.buffer(index))
                };
                is_shuffled[index] |= !is_same(false) && is_same(true);
            }
        }
        Some(is_shuffled)
    }
}

impl<'a> Inquiry<'a> {
    fn new(prepared: &'a Prepared, limit: Option<Duration>, watcher: Watcher<'a>) -> Self {
        let limit = limit.unwrap_or(USUAL_LIMIT);
        Inquiry {
            prepared,
            checks: &prepared.checks,
            watcher,
            started: Instant::now(),
            limit,
            is_late: false,
        }
    }

    fn judge(mut self, runs: &[Run], budget: Option<u64>) -> Judgement {
        let (checks, Prepared { plan, options, .. }) = (self.checks, self.prepared);
        let judge = |evidence: &Evidence| checks.judge(plan, runs, evidence, options.address_bits);
        let first = judge(&Evidence::default());
        if first.doubts.is_empty() {
            return first;
        }
        let is_enough = &|evidence: &Evidence| judge(evidence).doubts.is_empty();
        let flushing_run = if first.doubts_flushing { 0 } else { FLUSHING_RUN };
        let modest = budget.map(|budget| budget / SAMPLE_RUNS);
        let mut plain = self.simulate(Options { budget: modest, ..Options::default() });
        if let Some(budget) = budget.filter(|_| plain.is_sample) {
            let sampled = self.judge_by_sample(&first, plain.longest_group, budget, &judge);
            if let Some(judgement) = sampled {
                return judgement;
            }
            plain = self.simulate(Options { budget: Some(budget / 2), ..Options::default() });
        }
        // With no sample to turn to, or with a stubborn difference, it is worth some more.
        let affordable = budget.map_or(MOST_RUNS, |budget| 2 * budget / plain.steps.max(1));
        let (plain, most_runs) = (self.whole(plain), affordable.min(MOST_RUNS));
        let mut evidence = self.gather(plain, &first.doubts, most_runs, flushing_run, is_enough);
        if most_runs < SAMPLE_RUNS && !is_enough(&evidence) {
            evidence.shortfall.get_or_insert(Shortfall::Size);
        }
        judge(&evidence)
    }

    fn gather(
        &mut self,
        plain: Result<Simulation, Shortfall>,
        topics: &[Topic],
        most_runs: u64,
        flushing_run: u64,
        is_enough: &dyn Fn(&Evidence) -> bool,
    ) -> Evidence {
        let steps = plain.as_ref().map_or(0, |it| it.longest_group.saturating_mul(SLACK));
        let (outcome, shortfall) = match plain {
            Ok(plain) => (plain.outcome, None),
            Err(shortfall) => (Default::default(), Some(shortfall)),
        };
        let (mut evidence, checks) = (Evidence::new(outcome, topics), self.checks);
        evidence.shortfall = shortfall;
        for seed in (0..most_runs).take_while(|_| shortfall.is_none()) {
            let flushes = seed == flushing_run;
            let variation = Some(if flushes {
                Variation::Flushing
            } else {
                Variation::Rounding { seed, steps }
            });
            let step_limit = steps.saturating_mul(SLACK);
            match self.run(Options { variation, step_limit, ..Options::default() }) {
                Ok(varied) if flushes => evidence.add_flushed(checks, &varied.outcome),
                Ok(varied) => evidence.add_rounded(checks, &varied.outcome),
                // These roundings led to a loop with no end, and others may not.
                Err(Shortfall::Refusal) => continue,
                Err(shortfall) => evidence.shortfall = Some(shortfall),
            }
            if evidence.shortfall.is_some() || is_enough(&evidence) {
                return evidence;
            }
        }
        if evidence.runs == 0 {
            evidence.shortfall = shortfall.or(Some(Shortfall::Refusal));
        }
        evidence
    }

    fn run(&mut self, options: Options) -> Result<Simulation, Shortfall> {
        let simulation = self.simulate(options);
        self.whole(simulation)
    }

    fn simulate(&mut self, options: Options) -> Simulation {
        let prepared = self.prepared;
        if prepared.refused_by(Engine::Sim).is_some() {
            return Simulation::default();
        }
        let compiled = prepared.compiled_for(Engine::Sim);
        let (modules, sources) = (&compiled.modules, &compiled.sources);
        clport_sim::run(&prepared.plan, modules, sources, &options, &mut self.in_time())
    }

    fn whole(&self, simulation: Simulation) -> Result<Simulation, Shortfall> {
        match simulation.outcome.buffers {
            Some(_) => Ok(simulation),
            None if self.is_late => Err(Shortfall::Time),
            None if simulation.is_sample && simulation.steps > 0 => Err(Shortfall::Size),
            None => Err(Shortfall::Refusal),
        }
    }

    /// The watcher of a run that starts now.
    fn in_time(&mut self) -> impl FnMut(Progress) -> bool {
        let started = Instant::now();
        let left = self.limit.saturating_sub(self.started.elapsed()).as_secs_f64();
        move |progress: Progress| {
            let spent = started.elapsed().as_secs_f64();
            // A run that is far too slow to end in time is not worth waiting for.
            let foreseen = spent * progress.total as f64 / (progress.done + 1) as f64;
            let is_hopeless = spent > left / 10.0 && foreseen > 4.0 * left;
            self.is_late |= spent >= left || is_hopeless || !(self.watcher)(progress);
            !self.is_late
        }
    }
}
