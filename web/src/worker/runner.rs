//! Running a job on the engines that a page has.

use super::places::Places;
use super::{options, post, prepare, results};
use crate::protocol::{Checked, Reply};
use clport_core::{Host, InProcess, Options, Overlook, Prepared};
use clport_job::{Bundle, Engine, Missing, Outcome, Settings};
use clport_sim::{Group, Progress, Simulation, Trace};
use clport_source::Code;
use js_sys::Date;
use std::cell::RefCell;

/// About a second or two of simulation. Past it, `sim` checks a sample, if another engine gave values.
const STEP_BUDGET: u64 = 500_000_000;
const PROGRESS_INTERVAL_MS: f64 = 100.0;

thread_local! {
    /// The device, with its pipelines.
    static DEVICE: RefCell<InProcess> = RefCell::default();
    /// For traces.
    static LAST_JOB: RefCell<Option<Prepared>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Engines {
    /// The desktop build's answer.
    native: Option<String>,
    has_values: bool,
    has_timed_out: bool,
    /// Its outcome has moved to the report, but for the diagnostics.
    simulation: Simulation,
}

pub async fn check(bundle: &Bundle, native: Option<String>) -> Checked {
    LAST_JOB.take();
    let places = Places::new(bundle);
    // The user has clicked to trust the job, and OpenCL can run what we do not support.
    let trusted = Options { overlook: Overlook::Unsupported, ..Options::default() };
    let prepared = match prepare(bundle, if native.is_some() { trusted } else { options(true) }) {
        Ok(prepared) => prepared,
        Err(report) => {
            return Checked {
                problems: places.problems(&report.diagnostics),
                ..Checked::default()
            };
        }
    };
    let mut engines = Engines { native, ..Engines::default() };
    let report =
        clport_core::check(&prepared, &mut engines, &clport_core::Request::default()).await;
    let checked = results::gather(&prepared, report, engines.simulation, &places);
    LAST_JOB.set(Some(prepared));
    checked
}

pub fn trace(group: Group) -> Result<Trace, String> {
    LAST_JOB.with_borrow(|prepared| {
        let prepared = prepared.as_ref().ok_or("Run the job again to see this group.")?;
        let compiled = prepared.compiled_for(Engine::Sim);
        clport_sim::trace(&prepared.plan, &compiled.modules, &compiled.sources, group, &mut |_| {
            true
        })
        .map_err(|error| format!("This group cannot be shown: {}.", error.message))
    })
}

impl Host for Engines {
    async fn run(
        &mut self,
        engine: Engine,
        prepared: &Prepared,
        settings: &Settings,
    ) -> Result<Outcome, Missing> {
        let missing = |reason: &str| Missing { reason: reason.into(), fix: String::new() };
        let outcome = match engine {
            Engine::Wgpu => {
                post(&Reply::Progress(engine, None));
                let mut device = DEVICE.take();
                device.gpu.take_if(|gpu| gpu.is_lost());
                let outcome = device.run(engine, prepared, settings).await;
                DEVICE.set(device);
                outcome?
            }
            Engine::Opencl => {
                let answer = self
                    .native
                    .take()
                    .ok_or(missing("it runs only on a click, under `clport serve`"))?;
                serde_json::from_slice::<Result<Outcome, Missing>>(answer.as_bytes())
                    .map_err(|_| missing("its answer is damaged"))??
            }
            Engine::Sim if self.has_timed_out => return Err(missing("the kernel does not end")),
            Engine::Sim => self.simulate(prepared),
        };
        self.has_values |= outcome.buffers.is_some();
        self.has_timed_out |=
            outcome.diagnostics.iter().any(|diagnostic| diagnostic.code == Code::Timeout);
        Ok(outcome)
    }
}

impl Engines {
    fn simulate(&mut self, prepared: &Prepared) -> Outcome {
        post(&Reply::Progress(Engine::Sim, None));
        let started = Date::now();
        let mut told = started;
        let mut watcher = |Progress { done, total }| {
            if Date::now() - told > PROGRESS_INTERVAL_MS {
                told = Date::now();
                post(&Reply::Progress(
                    Engine::Sim,
                    (done > 0).then_some(done as f64 / total as f64),
                ));
            }
            true
        };
        let budget = self.has_values.then_some(STEP_BUDGET);
        let options = clport_sim::Options { budget, traffic: true, ..Default::default() };
        let compiled = prepared.compiled_for(Engine::Sim);
        self.simulation = clport_sim::run(
            &prepared.plan,
            &compiled.modules,
            &compiled.sources,
            &options,
            &mut watcher,
        );
        let outcome = std::mem::take(&mut self.simulation.outcome);
        self.simulation.outcome.diagnostics.clone_from(&outcome.diagnostics);
        Outcome { samples_ms: vec![Date::now() - started], ..outcome }
    }
}
