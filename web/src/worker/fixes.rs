//! A fix is tried before it is offered.

use super::{options, prepare};
use crate::protocol::{Fix, Position, Problem};
use clport_job::{Bundle, Engine, Reported};
use clport_source::{Code, Severity};

/// Each trial compiles the job again, at each keystroke. Later fixes wait for the earlier ones.
const MOST_TRIALS: usize = 6;
/// For `sim` to see what a fixed job does.
const STEP_BUDGET: u64 = 20_000_000;

/// Drops the fixes that would bring new errors. `problems` are those `reported`.
pub fn keep_sound(bundle: &Bundle, reported: &[Reported], problems: &mut [Problem]) {
    let mut trials = 0;
    for Problem { code, severity, fixes, .. } in problems {
        // The mending of a syntax error lets the compiler see the errors that were behind it.
        if *code != Code::Syntax && *severity == Severity::Error {
            fixes.retain(|fix| {
                trials += 1;
                trials <= MOST_TRIALS && is_sound(bundle, reported, fix, *code).unwrap_or(false)
            });
        }
    }
}

fn is_sound(bundle: &Bundle, before: &[Reported], fix: &Fix, code: Code) -> Option<bool> {
    let part = &fix.place.part;
    let (mut text, mut fixed) = (part.read(bundle)?, bundle.clone());
    let [from, to] = [fix.place.from, fix.place.to].map(|position| offset(&text, position));
    text.replace_range(from..to.max(from), &fix.replacement);
    part.write(&mut fixed, text).ok()?;
    // These change which memory the kernel reaches, and only a run shows what comes of that.
    let moves_memory = matches!(code, Code::WorkSize | Code::AddressSpace | Code::Argument);
    match prepare(&fixed, options(moves_memory)) {
        Ok(prepared) if moves_memory => {
            let compiled = prepared.compiled_for(Engine::Sim);
            let options = clport_sim::Options { budget: Some(STEP_BUDGET), ..Default::default() };
            let (modules, sources) = (&compiled.modules, &compiled.sources);
            let run = clport_sim::run(&prepared.plan, modules, sources, &options, &mut |_| true);
            let mut codes = run.outcome.diagnostics.iter().map(|it| it.code);
            Some(!codes.any(|code| matches!(code, Code::OutOfBounds | Code::Uninitialized)))
        }
        Ok(_) => Some(true),
        Err(report) => {
            // The job is held against a source only once that compiles, and is read bit by bit.
            let is_of_job = |it: &Reported| {
                it.labels.first().is_some_and(|place| place.file == bundle.name && !place.in_code)
            };
            let is_old = |it: &Reported| before.iter().any(|old| old.message == it.message);
            Some(report.diagnostics.iter().all(|it| !it.is_error() || is_of_job(it) || is_old(it)))
        }
    }
}

fn offset(text: &str, [line, column]: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
    start + text[start..].chars().take(column as usize - 1).map(char::len_utf8).sum::<usize>()
}
