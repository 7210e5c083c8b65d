//! Runs the launches of a plan in turn, over the same buffers.

use crate::code::{Executable, IN_LIBRARY};
use crate::findings::{self, Reports};
use crate::launch::{self, Ending, Round, Strategy, Task, Traced};
use crate::limits::{self, MAX_PRINTED_BYTES};
use crate::machine::Stop;
use crate::memory::Contents;
use crate::names::id;
use crate::object::{Home, Object};
use crate::variables::{Variables, spoil_stale_pointers};
use crate::{Excerpt, Group, Options, Progress, Simulation, Watcher, compile, traffic};
use clport_ir::Module;
use clport_runtime::words::counted;
use clport_runtime::{Access, Argument, Launch, Plan, Printed};
use clport_source::{Code, Diagnostic, Severity, Sources};
use rustc_hash::FxHashMap;

pub const DEVICE: &str = "checking interpreter";
/// However much those before it took, each launch has its share of one part in this many of the
/// budget.
const RESERVE_SHARE: u64 = 2;

pub struct Session<'a> {
    plan: &'a Plan,
    modules: &'a [Module],
    sources: &'a Sources,
    options: &'a Options,
    /// Only the trace is wanted, so only what leads up to it is run.
    is_trace_only: bool,
    /// The plan's, and then the variables of its programs.
    buffers: Vec<Contents<'a>>,
    /// By program: where its variables are among the buffers, once it has run.
    variables: FxHashMap<usize, usize>,
    /// By buffer of the plan.
    outputs: Vec<Output>,
    reports: Reports<'a>,
    simulation: Simulation,
    progress: Progress,
    /// What the running launch may still take, if there is a budget.
    spare_steps: Option<u64>,
    /// Some launch ran only in part, so there will be no values.
    is_sample: bool,
    /// By buffer, as in [`Task`].
    uncomputed: Vec<bool>,
    abandoned: u64,
    printed_bytes: usize,
    dropped_prints: u64,
}

#[derive(Clone)]
enum Output {
    Unseen,
    /// This parameter could write to it.
    Expected(Object),
    /// It has content, was written, or is read as an input.
    Settled,
}

impl<'a> Session<'a> {
    pub fn new(
        plan: &'a Plan,
        modules: &'a [Module],
        sources: &'a Sources,
        options: &'a Options,
        is_trace_only: bool,
    ) -> Self {
        let buffers = plan.buffers.iter().map(Contents::new).collect();
        Session { is_trace_only, ..Session::over(buffers, plan, modules, sources, options) }
    }

    /// `buffers` stand in for the bytes of the plan's own. Any more are the variables of its first program.
    pub fn over(
        buffers: Vec<Contents<'a>>,
        plan: &'a Plan,
        modules: &'a [Module],
        sources: &'a Sources,
        options: &'a Options,
    ) -> Self {
        let groups = |launch: &Launch| {
            launch
                .groups()
                .iter()
                .fold(u64::from(launch.repeat), |n, &m| n.saturating_mul(m.into()))
        };
        let total = plan.launches.iter().map(groups).fold(0, u64::saturating_add);
        let output = |has_content| if has_content { Output::Settled } else { Output::Unseen };
        Session {
            plan,
            modules,
            sources,
            options,
            is_trace_only: false,
            variables: (buffers.len() > plan.buffers.len())
                .then_some((0, plan.buffers.len()))
                .into_iter()
                .collect(),
            uncomputed: vec![false; buffers.len()],
            buffers,
            outputs: plan.buffers.iter().map(|buffer| output(buffer.has_content)).collect(),
            reports: Reports::new(sources),
            simulation: Simulation::default(),
            progress: Progress { done: 0, total },
            spare_steps: options.budget,
            is_sample: false,
            abandoned: 0,
            printed_bytes: 0,
            dropped_prints: 0,
        }
    }

    pub fn run(self, watcher: Watcher) -> Simulation {
        let count = self.plan.buffers.len();
        let (mut simulation, buffers) = self.run_in_place(watcher);
        if let Some(results) = &mut simulation.outcome.buffers {
            results.extend(buffers.into_iter().take(count).map(Contents::into_bytes));
        }
        simulation
    }

    /// If it ran to its end, the outcome has a list of buffers, but an empty one.
    pub fn run_in_place(mut self, watcher: Watcher) -> (Simulation, Vec<Contents<'a>>) {
        let ending = self.run_launches(watcher);
        if self.dropped_prints > 0 {
            let (room, calls) = (MAX_PRINTED_BYTES >> 20, counted(self.dropped_prints, "call"));
            let message =
                format!("`printf` filled its {room} MiB, and the output of {calls} was dropped");
            self.reports.add(Diagnostic::warning(Code::Limit, message));
        }
        let mut simulation = self.simulation;
        match ending {
            Err(reason) => self.reports.add(reason),
            Ok(()) if self.is_trace_only => {}
            Ok(()) => {
                for output in &self.outputs {
                    if let Output::Expected(parameter) = output {
                        self.reports.add(findings::never_written(parameter));
                    }
                }
                simulation.outcome.buffers = Some(Vec::new());
            }
        }
        simulation.is_sample = self.is_sample;
        simulation.outcome.device = DEVICE.into();
        (simulation.outcome.diagnostics, simulation.groups, simulation.sightings) =
            self.reports.finish();
        (simulation, self.buffers)
    }

    pub fn excerpt(mut self, groups: &'a [u64], watcher: Watcher) -> Option<Excerpt> {
        let [launch @ Launch { repeat: 1, .. }] = &self.plan.launches[..] else { return None };
        let (exe, total) = (self.compile(launch).ok()??, groups.len() as u64);
        let is_known = groups.iter().max().is_some_and(|&last| last < exe.group_count());
        if !is_known || exe.features.global_atomics || !watcher(Progress { done: 0, total }) {
            return None;
        }
        let task = self.task(&exe, 0, None);
        let task = Task { groups: 0..total, chosen: groups, is_first_round: false, ..task };
        let mut strategy = Strategy::new(&exe, &self.buffers);
        let pulse = &mut |done| watcher(Progress { done, total });
        let Round { tally, ending, sampled, .. } =
            launch::run(&exe, &task, &mut strategy, &mut self.buffers, pulse);
        let own = sampled.iter().filter(|(at, _)| *at < self.plan.buffers.len());
        let patches = own.flat_map(|(at, it)| it.patches(*at, self.buffers[*at].header));
        let (patches, steps, longest_group) = (patches.collect(), tally.steps, tally.longest_group);
        (ending == Ending::Complete).then_some(Excerpt { patches, steps, longest_group })
    }

    fn run_launches(&mut self, watcher: Watcher) -> Result<(), Diagnostic> {
        let traced = self
            .options
            .trace
            .map(|group| locate(self.plan, group, self.options.trace_moment))
            .transpose()?;
        let launches = self.plan.launches.len().max(1) as u64;
        let share = self.options.budget.map(|budget| budget / RESERVE_SHARE / launches);
        for (index, launch) in self.plan.launches.iter().enumerate() {
            self.spare_steps = if self.is_sample { share } else { share.max(self.spare_steps) };
            let Some(exe) = self.compile(launch)? else { continue };
            let mut strategy = Strategy::new(&exe, &self.buffers);
            for round in 0..launch.repeat {
                let traced = traced.filter(|traced| traced.group.launch == index && round == 0);
                let task = self.task(&exe, round, traced);
                let Progress { done, total } = self.progress;
                let pulse = &mut |groups| watcher(Progress { done: done + groups, total });
                if !pulse(0) {
                    return Err(findings::describe_stop(
                        &exe,
                        Stop::Cancelled { site: IN_LIBRARY },
                        0,
                        self.progress,
                    ));
                }
                let round = launch::run(&exe, &task, &mut strategy, &mut self.buffers, pulse);
                if !self.absorb(&exe, index, &task, round)? {
                    break;
                }
                if self.is_trace_only && traced.is_some() {
                    return Ok(());
                }
            }
            spoil_stale_pointers(&exe, &mut self.buffers[self.variables[&launch.program]..]);
        }
        match self.is_sample {
            true => Err(findings::describe_sample(self.progress, self.abandoned)),
            false => Ok(()),
        }
    }

    /// Where `sim` may do less than all, it may also do nothing.
    fn compile(&mut self, launch: &'a Launch) -> Result<Option<Executable<'a>>, Diagnostic> {
        let module = &self.modules[launch.program];
        let known = self.variables.get(&launch.program).copied();
        let first = known.unwrap_or(self.buffers.len());
        let variables = Variables { first, are_new: known.is_none() };
        match compile::compile(self.plan, launch, module, self.options, variables) {
            Err(refusal) if refusal.code == Code::Limit && self.options.budget.is_some() => {
                self.reports.add(Diagnostic { severity: Severity::Note, ..refusal });
                for argument in &launch.arguments {
                    if let Argument::Buffer(index) = *argument {
                        self.uncomputed[index] = true;
                        self.buffers[index].forget();
                    }
                }
                self.is_sample = true;
                Ok(None)
            }
            Err(error) => Err(error),
            Ok(mut exe) => {
                self.variables.insert(launch.program, first);
                self.buffers.extend(exe.first_values.drain(..).map(Contents::of));
                // A launch that was left out may have changed them.
                self.uncomputed.resize(self.buffers.len(), self.is_sample);
                Ok(Some(exe))
            }
        }
    }

    fn task(&self, exe: &Executable, round: u32, traced: Option<Traced>) -> Task<'a> {
        let Options { step_limit, threads, traffic, .. } = *self.options;
        let budget = self.spare_steps;
        let groups = match traced.filter(|_| self.is_trace_only) {
            // Only through atomics may a group depend on those before it.
            Some(Traced { index, .. }) if exe.features.global_atomics => 0..index + 1,
            Some(Traced { index, .. }) => index..index + 1,
            None => 0..exe.group_count(),
        };
        Task {
            sources: self.sources,
            groups,
            chosen: &[],
            step_limit: step_limit.min(budget.unwrap_or(u64::MAX)),
            budget,
            uncomputed: self.uncomputed.clone(),
            threads: limits::threads(exe, if threads == 0 { cores() } else { threads }),
            printf_room: MAX_PRINTED_BYTES.saturating_sub(self.printed_bytes),
            is_first_round: round == 0 && self.options.variation.is_none(),
            traffic: traffic && round == 0,
            traced,
        }
    }

    /// Says whether the launch is to go on with its next round.
    fn absorb(
        &mut self,
        exe: &Executable,
        launch: usize,
        task: &Task,
        mut round: Round,
    ) -> Result<bool, Diagnostic> {
        self.reports.add_findings(exe, launch, std::mem::take(&mut round.tally.findings));
        let is_whole = round.ending == Ending::Complete && round.tally.abandoned == 0;
        let had_values = !self.is_sample;
        if !is_whole || self.is_sample {
            self.note_uncomputed(exe, &round, is_whole);
        }
        // What its groups wrote is final, unless other groups or rounds would have changed it.
        if round.tally.abandoned == 0 && !exe.features.global_atomics && exe.launch.repeat == 1 {
            for (buffer, pages) in round.sampled.drain(..) {
                pages.commit(&mut self.buffers[buffer], true);
            }
        }
        if is_whole {
            self.note_outputs(exe, &round);
            if task.is_first_round {
                findings::wasted(exe, self.plan, &round)
                    .into_iter()
                    .for_each(|it| self.reports.add(it));
            }
        }
        let ran_whole_groups =
            !matches!(round.ending, Ending::Stopped(_)) && round.tally.abandoned == 0;
        if task.traffic && ran_whole_groups {
            self.simulation.traffic.push(traffic::summarize(exe, launch, &round, self.sources));
        }
        let tally = round.tally;
        self.spare_steps = self.spare_steps.map(|spare| spare.saturating_sub(tally.steps));
        self.simulation.longest_group = self.simulation.longest_group.max(tally.longest_group);
        self.simulation.steps += tally.steps;
        let parameters = exe.objects.iter().zip(&tally.usage).filter(|it| it.0.is_argument);
        self.simulation.reaches =
            parameters.map(|(object, usage)| (object.name.clone(), usage.reach)).collect();
        self.abandoned += tally.abandoned;
        self.progress.done += tally.groups;
        self.printed_bytes += tally.printed.iter().map(|it| it.1.len().max(1)).sum::<usize>();
        self.dropped_prints += tally.dropped_prints;
        let printed = tally.printed.into_iter().map(|(item, text)| Printed {
            launch,
            item: Some(item),
            text,
        });
        self.simulation.outcome.printf.extend(printed.filter(|_| had_values));
        self.simulation.trace = self.simulation.trace.take().or(tally.trace);
        match round.ending {
            Ending::Stopped(Stop::OutOfSteps { .. })
                if task.step_limit < self.options.step_limit =>
            {
                Ok(false)
            }
            Ending::Stopped(stop) => {
                Err(findings::describe_stop(exe, stop, task.step_limit, self.progress))
            }
            Ending::Complete | Ending::Sampled => Ok(is_whole),
        }
    }

    /// Later launches must not take what this one left in its outputs for their true content.
    fn note_uncomputed(&mut self, exe: &Executable, round: &Round, is_whole: bool) {
        self.is_sample = true;
        let Some(kernel) = exe.module.kernel(&exe.launch.kernel) else { return };
        for (object, usage) in exe.objects.iter().zip(&round.tally.usage) {
            let Home::Buffer { index, .. } = object.home else { continue };
            let may_write = |(position, argument): (usize, &Argument)| {
                let access = || Access::of(exe.module, kernel, position);
                *argument == Argument::Buffer(index) && (access().writes || access().is_atomic)
            };
            let others_may_write = !is_whole
                && (!object.is_argument || exe.launch.arguments.iter().enumerate().any(may_write));
            if usage.first_write.is_some() || others_may_write {
                self.uncomputed[index] = true;
                if !is_whole {
                    self.buffers[index].forget();
                }
            }
        }
    }

    fn note_outputs(&mut self, exe: &Executable, round: &Round) {
        for (object, usage) in exe.objects.iter().zip(&round.tally.usage) {
            let Home::Buffer { index, is_const, .. } = object.home else { continue };
            let Some(output) = self.outputs.get_mut(index) else { continue };
            if usage.first_write.is_some() || usage.first_read.is_some() {
                *output = Output::Settled;
            } else if !is_const && matches!(output, Output::Unseen) {
                *output = Output::Expected(object.clone());
            }
        }
    }
}

fn cores() -> usize {
    static CORES: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

fn locate(plan: &Plan, group: Group, moment: u64) -> Result<Traced, Diagnostic> {
    let Some(launch) = plan.launches.get(group.launch) else {
        let launches = plan.launches.len();
        let message = format!("there is no launch {}: the job has {launches}", group.launch + 1);
        return Err(Diagnostic::error(Code::Job, message));
    };
    let counts = launch.groups();
    if (0..3).any(|d| group.id[d] >= counts[d]) {
        let dimensions = (launch.dimensions..3)
            .fold(launch.dimensions, |n, d| if group.id[d as usize] > 0 { d + 1 } else { n });
        let (wanted, last) =
            (id(group.id, dimensions), id(counts.map(|n| n - 1), launch.dimensions));
        let message = format!("there is no group {wanted}: the last is {last}");
        return Err(Diagnostic::error(Code::WorkSize, message).at(launch.span));
    }
    let index = (0..3).rfold(0, |index, d| index * u64::from(counts[d]) + u64::from(group.id[d]));
    Ok(Traced { group, index, moment })
}
