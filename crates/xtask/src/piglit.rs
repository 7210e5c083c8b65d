//! `cargo xtask piglit [STEP]`: the OpenCL tests of piglit, Mesa's suite, from Debian 12's package.

use crate::shell::{Run, cargo, command, retry, root};
use crate::test::adapters;
use anyhow::{Result, ensure};
use std::fs;

const JOBS: &str = "target/piglit";

/// Checks every `step`th job on `wgpu` and `sim`.
pub fn run(step: usize) -> Result<()> {
    retry(|| command("python3", "tests/piglit/write_jobs.py").arg(JOBS).run())?;
    let mut jobs = Vec::new();
    for group in fs::read_dir(root().join(JOBS))? {
        for job in fs::read_dir(group?.path())? {
            jobs.push(job?.path());
        }
    }
    ensure!(!jobs.is_empty(), "{JOBS} holds no job");
    jobs.sort();
    cargo("run -p clport -- check --on wgpu,sim --portable --timeout 300")
        .args(jobs.iter().step_by(step.max(1)))
        .envs(adapters()?)
        .run()
}
