//! A short sweep on real adapters. Needs the `clport` binary: `cargo build` first.

use clport_sweep::{CASES, Precision, Sweep};
use std::{env, process::Command};

const RANDOM_ARGUMENTS: usize = 4000;

fn clport_on_wgpu() -> Command {
    let mut clport = env::current_exe().unwrap();
    clport.pop();
    clport.set_file_name(format!("clport{}", env::consts::EXE_SUFFIX));
    assert!(clport.exists(), "{} is missing: run `cargo build`", clport.display());
    let mut command = Command::new(clport);
    command.args(["run", "--on", "wgpu"]);
    command
}

fn assert_within_bounds(sweep: Sweep, run: impl Fn(&mut Command) -> &mut Command) {
    let mut faults = Vec::new();
    for case in CASES {
        let verdict = sweep.measure(case, run(&mut clport_on_wgpu())).expect(case.expression);
        if let Some(verdict) = verdict.filter(|verdict| !verdict.passed()) {
            faults.push(format!("{}: {verdict}", case.expression));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn float_functions_are_within_their_bounds() {
    let sweep = Sweep::new(Precision::Float, RANDOM_ARGUMENTS).unwrap();
    assert_within_bounds(sweep, |run| run.arg("--portable"));
}

#[test]
fn software_double_functions_are_within_their_bounds() {
    let sweep = Sweep::new(Precision::Double, RANDOM_ARGUMENTS).unwrap();
    assert_within_bounds(sweep, |run| run.arg("--portable"));
}
