//! Which engines a job runs on.

use crate::{Host, Prepared};
use clport_job::{Engine, Missing, Outcome, Report, Reported, Run, Settings};
use clport_source::{Code, Diagnostic, Severity};

/// What [`run`] and [`check`] are asked for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Empty for whichever are at hand. An engine that is named and missing is an error.
    pub engines: Vec<Engine>,
    /// Its `address_bits` and `may_sample` are set by the call.
    pub settings: Settings,
}

/// Runs on one engine: the first that is at hand and takes the job. [`Report::skipped`] says why
/// any were passed over, and their errors become warnings.
pub async fn run(prepared: &Prepared, host: &mut impl Host, request: &Request) -> Report {
    let (mut runs, mut skipped): (Vec<Run>, _) = (Vec::new(), Vec::new());
    for &engine in request.or(&Engine::ALL) {
        let outcome = match attempt(engine, prepared, host, request, false).await {
            Ok(outcome) => outcome,
            Err(missing) => {
                skipped.push((engine, missing));
                continue;
            }
        };
        skipped.extend(runs.last().map(passed_over));
        let is_final = !may_run_elsewhere(&outcome);
        runs.push(Run { engine, outcome });
        if is_final {
            break;
        }
    }
    skipped.sort_by_key(|(engine, _)| *engine);
    let rescuer = runs.last().filter(|run| run.ran()).map(|run| run.engine);
    let judgement = host.judge(prepared, &runs, &request.for_judging());
    let mut report = prepared.report_of(runs, judgement);
    for diagnostic in report.diagnostics.iter_mut().filter(|it| it.is_error()) {
        if diagnostic.engine.zip(rescuer).is_some_and(|(finder, rescuer)| finder != rescuer) {
            diagnostic.severity = Severity::Warning;
        }
    }
    finish(report, skipped, &[])
}

/// Runs on every engine, on `wgpu` also in the portable form, and compares the results. Unless it is
/// named, `sim` runs only a sample of a large job; and where runs are timed, it stays out. With no
/// device for the WGSL, the report is not [`Report::ok`].
pub async fn check(prepared: &Prepared, host: &mut impl Host, request: &Request) -> Report {
    let (mut runs, mut skipped) = (Vec::new(), Vec::new());
    let usual: &[Engine] = match request.settings.timed_runs {
        0 => &Engine::ALL,
        _ => &[Engine::Wgpu, Engine::Opencl],
    };
    for &engine in request.or(usual) {
        match attempt(engine, prepared, host, request, request.engines.is_empty()).await {
            Ok(outcome) => runs.push(Run { engine, outcome }),
            Err(missing) => skipped.push((engine, missing)),
        }
    }
    let portable = try_portable(prepared, host, request, &runs).await;
    let portable_ran = portable.as_ref().is_some_and(Run::ran);
    runs.extend(portable);
    let judgement = host.judge(prepared, &runs, &request.for_judging());
    let lacks_wgsl = skipped.iter().any(|(engine, _)| *engine == Engine::Wgpu);
    let mut report = prepared.report_of(runs, judgement);
    report.portable = report.runs.pop_if(|_| portable_ran);
    report.lacks_wgsl = lacks_wgsl && request.settings.timed_runs == 0;
    finish(report, skipped, &request.engines)
}

/// A second run on `wgpu`, of the shaders that any browser gets. A browser's first run is one already.
async fn try_portable(
    prepared: &Prepared,
    host: &mut impl Host,
    request: &Request,
    runs: &[Run],
) -> Option<Run> {
    let Settings { portable, timed_runs, .. } = request.settings;
    let has_run =
        runs.iter().any(|run| run.engine == Engine::Wgpu && run.outcome.buffers.is_some());
    if portable || timed_runs > 0 || !has_run || cfg!(target_arch = "wasm32") {
        return None;
    }
    let settings = Settings { as_shipped: true, ..request.settings.clone() };
    let request = Request { engines: Vec::new(), settings };
    let mut outcome = attempt(Engine::Wgpu, prepared, host, &request, false).await.ok()?;
    // Its warnings are about limits that this device does not have; `export` gives them.
    outcome.diagnostics.retain(Diagnostic::is_error);
    for error in &mut outcome.diagnostics {
        error.message.insert_str(0, "with the portable shader, ");
        // It is only slower, or needs more room, or a feature that this device has.
        if matches!(error.code, Code::Timeout | Code::DeviceLimit | Code::Limit | Code::Unsupported)
        {
            error.severity = Severity::Warning;
        }
    }
    outcome.device += ", portable shader";
    let is_empty = outcome.buffers.is_none() && outcome.diagnostics.is_empty();
    (!is_empty).then_some(Run { engine: Engine::Wgpu, outcome })
}

impl Request {
    fn for_judging(&self) -> Settings {
        Settings { may_sample: !self.engines.contains(&Engine::Sim), ..self.settings.clone() }
    }

    fn or<'a>(&'a self, usual: &'a [Engine]) -> &'a [Engine] {
        if self.engines.is_empty() { usual } else { &self.engines }
    }
}

async fn attempt(
    engine: Engine,
    prepared: &Prepared,
    host: &mut impl Host,
    request: &Request,
    may_sample: bool,
) -> Result<Outcome, Missing> {
    if engine == Engine::Opencl && prepared.plan.untrusted && request.engines.is_empty() {
        return Err(Missing {
            reason: "a link's kernel would run as native code, with your rights".into(),
            fix: "if you trust it, name `opencl` in `--on`".into(),
        });
    }
    if let Some(refusal) = prepared.refused_by(engine) {
        return Ok(refusal);
    }
    let address_bits = prepared.options.address_bits;
    let settings = Settings { address_bits, may_sample, ..request.settings.clone() };
    host.run(engine, prepared, &settings).await
}

/// The fault lies with the engine or its device, not with the job.
fn may_run_elsewhere(outcome: &Outcome) -> bool {
    let mut errors = outcome.diagnostics.iter().filter(|it| it.is_error()).peekable();
    errors.peek().is_some()
        && errors.all(|it| matches!(it.code, Code::Unsupported | Code::DeviceLimit | Code::Engine))
}

fn passed_over(run: &Run) -> (Engine, Missing) {
    let error = run.outcome.diagnostics.iter().find(|it| it.is_error());
    let reason = format!("it answered `{}`", error.map_or(Code::Engine, |it| it.code).name());
    (run.engine, Missing { reason, fix: "see the diagnostics".into() })
}

/// A missing engine is an error if it was `needed`, or if no other ran.
fn finish(mut report: Report, skipped: Vec<(Engine, Missing)>, needed: &[Engine]) -> Report {
    let none_ran = report.runs.is_empty() && !report.has_errors();
    for (engine, Missing { reason, fix }) in &skipped {
        if none_ran || needed.contains(engine) {
            let message = format!("`{engine}` is missing: {reason}");
            let error = Diagnostic::error(Code::Engine, message).hint(fix);
            report
                .diagnostics
                .push(Reported { engine: Some(*engine), ..Reported::unplaced(&error) });
        }
    }
    Report { skipped, ..report }
}
