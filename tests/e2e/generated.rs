//! A fixed batch of random kernels, on which the GPU and the interpreter must agree.

use clport_fuzz::{Judge, generate};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![optimised_shaders_agree_with_sim, plain_shaders_agree_with_sim]
}

fn optimised_shaders_agree_with_sim() {
    agree(0..30, &[]);
}

fn plain_shaders_agree_with_sim() {
    agree(30..50, &["--plain"]);
}

fn agree(seeds: std::ops::Range<u64>, flags: &[&str]) {
    let judge = Judge {
        clport: env!("CARGO_BIN_EXE_clport").into(),
        engines: "wgpu,sim".into(),
        flags: ["--timeout", "300"].iter().chain(flags).map(|flag| flag.to_string()).collect(),
        tint: false,
    };
    let programs: Vec<_> = seeds.clone().map(generate).collect();
    let faults = seeds.zip(judge.faults(&programs).unwrap());
    let failed: Vec<_> = faults.filter(|(_, fault)| fault.is_some()).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}
