//! A fixed batch of random kernels, on which the GPU and the interpreter must agree.

use clport_fuzz::{Judge, Program, Verdict, formulas, generate, modern, pictures};
use std::ops::Range;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        tuned_shaders_agree_with_sim,
        portable_shaders_agree_with_sim,
        plain_shaders_agree_with_sim_within_a_browsers_limits,
        modern_kernels_agree_with_sim,
        formulas_agree_with_sim,
        pictures_agree_with_sim,
    ]
}

fn tuned_shaders_agree_with_sim() {
    agree(generate, 0..100, &[], true);
}

fn portable_shaders_agree_with_sim() {
    agree(generate, 100..150, &["--portable"], true);
}

fn plain_shaders_agree_with_sim_within_a_browsers_limits() {
    agree(generate, 150..190, &["--plain", "--portable"], false);
}

fn modern_kernels_agree_with_sim() {
    agree(modern, 0..30, &[], true);
}

fn formulas_agree_with_sim() {
    agree(formulas, 0..80, &[], true);
}

fn pictures_agree_with_sim() {
    agree(pictures, 0..20, &[], true);
}

/// The roomy adapter has native 64-bit types, and is given the tuned forms.
fn agree(make: fn(u64) -> Program, seeds: Range<u64>, flags: &[&str], is_roomy: bool) {
    let lavapipe = std::env::var_os("CLPORT_TEST_LAVAPIPE").filter(|_| is_roomy);
    let judge = Judge {
        clport: env!("CARGO_BIN_EXE_clport").into(),
        engines: "wgpu,sim".into(),
        flags: ["--timeout", "300"].iter().chain(flags).map(|flag| flag.to_string()).collect(),
        vulkan_driver: lavapipe,
        tint: false,
    };
    let programs: Vec<_> = seeds.clone().map(make).collect();
    let verdicts = seeds.zip(judge.verdicts(&programs).unwrap());
    let others: Vec<_> = verdicts.filter(|(_, verdict)| *verdict != Verdict::Agreed).collect();
    assert!(others.iter().all(|(_, verdict)| *verdict == Verdict::Refused), "{others:#?}");
    assert!(others.len() * 10 <= programs.len(), "too many were refused: {others:#?}");
}
