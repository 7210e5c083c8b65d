//! For a job that is too large to run again and again: the same runs, of a few groups.

use super::{Inquiry, SLACK};
use clport_job::{
    Difference, Engine, Evidence, Judgement, Launch, Plan, SAMPLE_RUNS, Shortfall, Topic, Trials,
};
use clport_sim::{Excerpt, Options, Variation};

/// However long they take, so many runs are made of a sample.
const FEWEST_RUNS: u64 = 4;
/// More work-items than this would show nothing new.
const MOST_ITEMS: u64 = 1 << 15;

impl Inquiry<'_> {
    /// Samples groups from all over the launch, and then those whose results are out of line with
    /// them. A group takes about `each` steps. `None` if the job's groups cannot be run apart.
    pub(super) fn judge_by_sample(
        &mut self,
        first: &Judgement,
        each: u64,
        budget: u64,
        judge: &dyn Fn(&Evidence) -> Judgement,
    ) -> Option<Judgement> {
        let (plan, checks) = (&self.prepared.plan, self.checks);
        let [launch] = &plan.launches[..] else { return None };
        let total: u64 = launch.groups().into_iter().map(u64::from).product();
        let affordable = budget / SAMPLE_RUNS / 2 / each.max(1);
        let count = affordable.min(MOST_ITEMS * total / launch.work_items().max(1)).max(1);
        if count >= total || !first.doubts.iter().all(|&it: &Topic| checks.has_places(it)) {
            return None;
        }
        let mut evidence = Evidence::default();
        evidence.shortfall = Some(Shortfall::Size);
        let spread = spread_groups(count, total);
        let trials = self.try_groups(&spread, budget, first.doubts_flushing)?;
        evidence.add_sample(checks, &first.doubts, &trials);
        let judgement = judge(&evidence);
        let suspects = suspects(plan, launch, &judgement.differences, &spread);
        let Some(trials) = self.try_groups(&suspects, budget, judgement.doubts_flushing) else {
            return Some(judgement);
        };
        evidence.add_sample(checks, &first.doubts, &trials);
        Some(judge(&evidence))
    }

    fn try_groups(&mut self, groups: &[u64], budget: u64, must_flush: bool) -> Option<Trials> {
        let plain = self.run_groups(groups, None, budget / FEWEST_RUNS)?;
        let runs = (budget / plain.steps.max(1)).clamp(FEWEST_RUNS, SAMPLE_RUNS);
        let steps = plain.longest_group.saturating_mul(SLACK);
        let mut vary = |variation| {
            let varied = self.run_groups(groups, Some(variation), steps.saturating_mul(SLACK));
            varied.map(|it| it.patches)
        };
        let flushes = must_flush || runs == SAMPLE_RUNS;
        let flushed = flushes.then(|| vary(Variation::Flushing)).flatten().unwrap_or_default();
        let rounded = (0..runs).filter_map(|seed| vary(Variation::Rounding { seed, steps }));
        let trials = Trials { plain: plain.patches, rounded: rounded.collect(), flushed };
        (!trials.rounded.is_empty()).then_some(trials)
    }

    fn run_groups(
        &mut self,
        groups: &[u64],
        variation: Option<Variation>,
        step_limit: u64,
    ) -> Option<Excerpt> {
        let (plan, compiled) = (&self.prepared.plan, self.prepared.compiled_for(Engine::Sim));
        let options = Options { variation, step_limit, ..Options::default() };
        let (modules, sources) = (&compiled.modules, &compiled.sources);
        clport_sim::excerpt(plan, modules, sources, &options, groups, &mut self.in_time())
    }
}

/// One from each of `count` stretches, at uneven places lest all lie in one column of a grid.
fn spread_groups(count: u64, total: u64) -> Vec<u64> {
    let stretch = total / count;
    let group = |at: u64| at * total / count + (((at + 1) * 0x9e37_79b9) >> 8) % stretch;
    (0..count).map(group).collect()
}

/// The groups that are likely to have written the first wrong elements, up to twice as many as were
/// sampled. After a wrong guess, an element just stays without evidence of its own.
fn suspects(plan: &Plan, launch: &Launch, differences: &[Difference], sampled: &[u64]) -> Vec<u64> {
    let mut groups = Vec::new();
    for Difference { buffer, elements, .. } in differences {
        let buffer = &plan.buffers[*buffer];
        let len = buffer.size() / u64::from(buffer.element.size);
        for &element in elements {
            let group = likely_writer(launch, element.into(), len);
            if groups.len() == 2 * sampled.len() {
                return groups;
            } else if sampled.binary_search(&group).is_err()
                && let Err(place) = groups.binary_search(&group)
            {
                groups.insert(place, group);
            }
        }
    }
    groups
}

/// Most kernels lay their results out as their work-items are, with as many for each.
fn likely_writer(launch: &Launch, element: u64, len: u64) -> u64 {
    let items = launch.work_items();
    let mut item = match len >= items {
        true => element / ((len + items / 2) / items),
        false => element * ((items + len / 2) / len),
    };
    item = item.min(items - 1);
    let (mut group, mut stride) = (0, 1);
    for d in 0..3 {
        let [global, local, groups] =
            [launch.global, launch.local, launch.groups()].map(|it| u64::from(it[d]));
        group += item % global / local * stride;
        (item, stride) = (item / global, stride * groups);
    }
    group
}
