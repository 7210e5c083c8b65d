//! Printed lines against the expected ones, and against another engine's.

use super::Checks;
use crate::number::counted;
use crate::{Outcome, Run};
use clport_source::{Code, Diagnostic};
use std::collections::BTreeMap;

impl Outcome {
    /// All that the kernels printed, with no labels.
    pub fn printed(&self) -> String {
        self.printf.iter().map(|printed| printed.text.as_str()).collect()
    }
}

impl Checks {
    /// Drivers format some numbers in their own way, so between engines this is only a warning.
    pub(super) fn judge_printf(&self, runs: &[&Run], reference: &Run) -> Vec<Diagnostic> {
        let other = reference.outcome.printed();
        let wanted: Vec<&str> = match &self.printf {
            Some((lines, _)) => lines.iter().map(String::as_str).collect(),
            None => other.lines().collect(),
        };
        let judge = |run: &&Run| {
            let why = difference(&run.outcome.printed(), &wanted)?;
            let differs = |from| format!("what {} printed differs from {from}: {why}", run.engine);
            Some(match &self.printf {
                Some((_, span)) => Diagnostic::error(Code::Mismatch, differs("[expect]")).at(*span),
                None => Diagnostic::warning(Code::Mismatch, differs(reference.engine.name())),
            })
        };
        runs.iter().filter_map(judge).collect()
    }
}

/// Order does not matter, but how often a line occurs does.
fn difference(found: &str, wanted: &[&str]) -> Option<String> {
    let mut surplus: BTreeMap<&str, i64> = BTreeMap::new();
    found.lines().for_each(|line| *surplus.entry(line).or_default() += 1);
    wanted.iter().for_each(|line| *surplus.entry(line).or_default() -= 1);
    let describe = |(sign, word): (i64, &str)| {
        let lines = || surplus.iter().filter(|(_, count)| count.signum() == sign);
        let count = counted(lines().map(|(_, count)| count.unsigned_abs()).sum(), "line");
        lines().next().map(|(line, _)| format!("{count} {word}, such as {line:?}"))
    };
    let parts: Vec<String> =
        [(-1, "missing"), (1, "too many")].into_iter().filter_map(describe).collect();
    (!parts.is_empty()).then(|| parts.join("; "))
}
