//! `cargo xtask bench`: how fast `clport translate` is, as a whole process.

pub mod growth;
mod shapes;
pub mod translate;

use crate::shell::{Run, cargo, root};
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};
use wait4::Wait4;

/// What one run of a process took.
#[derive(Clone, Copy)]
struct Cost {
    wall_ms: f64,
    /// Of all its threads, in the kernel too.
    cpu_ms: f64,
    peak_mib: f64,
}

/// The program that `CLPORT` names, or else a fresh release build.
fn clport() -> Result<PathBuf> {
    if let Some(given) = env::var_os("CLPORT") {
        return Ok(given.into());
    }
    cargo("build --release").run()?;
    Ok(root().join("target/release/clport"))
}

/// An empty folder for what the programs read and write.
fn scratch() -> Result<PathBuf> {
    let folder = root().join("target/bench");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn measure(command: &mut Command) -> Result<Cost> {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    let used = command.spawn().with_context(|| format!("cannot start {command:?}"))?.wait4()?;
    let wall = start.elapsed();
    ensure!(used.status.success(), "{command:?} failed ({})", used.status);
    Ok(Cost {
        wall_ms: wall.as_secs_f64() * 1e3,
        cpu_ms: (used.rusage.utime + used.rusage.stime).as_secs_f64() * 1e3,
        peak_mib: used.rusage.maxrss as f64 / f64::from(1 << 20),
    })
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2]
}
