//! Traces a wrong number to the pass of the translator that made it, with no device.

mod staged;

use crate::{Prepared, simulate};
use clport_job::{Engine, Judgement, Outcome, Report, Run, Settings};
use clport_source::{Code, Diagnostic, Severity};
use clport_wgsl::{Adapter, Options, Target};
use staged::Staged;
use web_time::Instant;

/// Runs the job on `sim` as it was written, and again after each pass that changes it: first for a
/// browser, and then, unless `settings.portable`, for a desktop GPU.
pub fn check_passes(prepared: &Prepared, settings: &Settings) -> Report {
    let outcome = prepared
        .refused_by(Engine::Sim)
        .unwrap_or_else(|| simulate(prepared, settings, &mut |_| true));
    let runs = vec![Run { engine: Engine::Sim, outcome }];
    let mut judgement = prepared.judge_briefly(&runs, settings.timeout);
    let targets =
        [("a browser", Target::default()), ("a desktop GPU", Adapter::desktop().target())];
    for (name, target) in targets.into_iter().take(if settings.portable { 1 } else { 2 }) {
        // A kernel with a race, say, has no one right result to keep.
        if judgement
            .diagnostics
            .iter()
            .chain(&runs[0].outcome.diagnostics)
            .any(Diagnostic::is_error)
        {
            break;
        }
        let options = Options { target, optimize: settings.optimize, ..Options::default() };
        let tracer = Tracer { prepared, settings, reference: &runs[0], target: name };
        match Staged::new(&prepared.plan, &prepared.compiled_for(Engine::Wgpu).modules, &options) {
            Ok(staged) => judgement.diagnostics.extend(tracer.trace(&staged)),
            // A desktop GPU may have what a browser lacks.
            Err(error)
                if error.code == Code::Unsupported && !target.int64 && !settings.portable =>
            {
                judgement.diagnostics.push(Diagnostic { severity: Severity::Warning, ..error })
            }
            Err(error) => judgement.diagnostics.push(error),
        }
    }
    prepared.report_of(runs, Judgement { compared: true, ..judgement })
}

struct Tracer<'a> {
    prepared: &'a Prepared,
    settings: &'a Settings,
    reference: &'a Run,
    target: &'static str,
}

impl Tracer<'_> {
    /// The first pass at fault, with what is wrong after it; or else a note.
    fn trace(&self, staged: &Staged) -> Vec<Diagnostic> {
        let (changes, target) = (staged.changes(), self.target);
        for &(at, pass) in &changes {
            let faults = self.faults(self.run(staged, at, pass));
            if faults.iter().any(|fault| fault.code == Code::Timeout) {
                let hint = format!("that was after the pass `{pass}`, in the shader for {target}");
                return faults.into_iter().map(|fault| fault.hint(&hint)).collect();
            }
            if !faults.is_empty() {
                let message =
                    format!("the pass `{pass}` changes the result, in the shader for {target}");
                let error = Diagnostic::error(Code::Engine, message)
                    .hint("this is a fault in clport: please report it");
                return [vec![error], faults].concat();
            }
        }
        let message =
            format!("for {target}, {} passes change the IR, and none the result", changes.len());
        vec![Diagnostic::note(Code::Engine, message)]
    }

    fn run(&self, staged: &Staged, at: usize, pass: &str) -> Outcome {
        let (source, started) = (&self.prepared.plan, Instant::now());
        let (plan, modules) = staged.after(at, source);
        let sources = &self.prepared.compiled_for(Engine::Wgpu).sources;
        let options = clport_sim::Options { mixes_spaces: true, ..Default::default() };
        let in_time = &mut |_| self.settings.timeout.is_none_or(|limit| started.elapsed() < limit);
        let mut outcome = clport_sim::run(&plan, &modules, sources, &options, in_time).outcome;
        if let Some(buffers) = &mut outcome.buffers {
            buffers.truncate(source.buffers.len());
            buffers
                .iter_mut()
                .zip(&source.buffers)
                .for_each(|(bytes, it)| bytes.truncate(it.bytes.len()));
        }
        // After its pass, `printf` is only stores to a buffer.
        let printf = self.reference.outcome.printf.clone();
        Outcome { device: format!("after `{pass}`"), printf, ..outcome }
    }

    fn faults(&self, mut outcome: Outcome) -> Vec<Diagnostic> {
        // Lowered code may load what is unset, as the rest of a word: only its results count.
        let mut faults = std::mem::take(&mut outcome.diagnostics);
        if outcome.buffers.is_some() {
            let runs = [self.reference.clone(), Run { engine: Engine::Sim, outcome }];
            faults = self.prepared.judge_briefly(&runs, self.settings.timeout).diagnostics;
        }
        faults.retain(Diagnostic::is_error);
        faults
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use clport_ir::{BinaryOp, ExprKind, walk_exprs_mut};

    const JOB: &str = r#"
        code = """kernel void k(global uchar *x, long by) {
            local int t[4]; int i = get_local_id(0);
            t[i] = x[i] * by; barrier(CLK_LOCAL_MEM_FENCE); x[i] = t[3 - i] ^ 5; }"""
        buffers.x = { values = [1, 2, 3, 4] }
        launch = [{ global = [4], local = [4], args = ["x", 3] }]
    "#;

    /// From the pass at this position on, an exclusive or is an inclusive one.
    fn plant(staged: &mut Staged, from: usize) {
        let modules =
            staged.shaders[0][from..].iter_mut().filter_map(|stage| stage.module.as_mut());
        for function in modules.flat_map(|module| module.functions.values_mut()) {
            walk_exprs_mut(&mut function.body, &mut |expr| {
                if let ExprKind::Binary(op @ BinaryOp::Xor, ..) = &mut expr.kind {
                    *op = BinaryOp::Or;
                }
            });
        }
    }

    #[test]
    fn a_fault_is_traced_to_whichever_pass_it_is_planted_in() {
        let prepared = Prepared::new("a.toml", JOB, &crate::NoFiles, &Default::default()).unwrap();
        let settings = &Settings::default();
        let reference =
            &Run { engine: Engine::Sim, outcome: simulate(&prepared, settings, &mut |_| true) };
        let tracer = Tracer { prepared: &prepared, settings, reference, target: "a browser" };
        let modules = &prepared.compiled_for(Engine::Wgpu).modules;
        let stage = || Staged::new(&prepared.plan, modules, &Options::default()).unwrap();
        assert!(!tracer.trace(&stage())[0].is_error());
        assert!(stage().changes().iter().any(|change| change.1 == "memory"));
        for (at, pass) in stage().changes() {
            let mut staged = stage();
            plant(&mut staged, at);
            let said = tracer.trace(&staged);
            assert!(said[0].message.starts_with(&format!("the pass `{pass}` changes")), "{said:?}");
            assert_eq!(said[1].code, Code::Mismatch);
        }
    }
}
