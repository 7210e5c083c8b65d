//! `clport translate` against clang, file by file.

use super::{Cost, clport, measure, median, scratch};
use crate::shell::command;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;
use std::process::Command;

const RUNS: usize = 7;

/// Each line of `list` has a path, from the list's folder, and may go on with a tab and build options.
pub fn run(list: &Path) -> Result<()> {
    let text =
        fs::read_to_string(list).with_context(|| format!("cannot read {}", list.display()))?;
    let (clport, out) = (clport()?, scratch()?);
    let mut ratios = Vec::new();
    println!("clport ms  clang ms  times as fast  in CPU time  file");
    for (number, line) in text.lines().filter(|line| !line.trim().is_empty()).enumerate() {
        let (file, options) = line.split_once('\t').unwrap_or((line, ""));
        let path = list.with_file_name(file);
        let options =
            shlex::split(options).with_context(|| format!("a quote is open in: {line}"))?;
        let folders: Vec<_> = (0..RUNS).map(|run| out.join(format!("{number}-{run}"))).collect();
        folders.iter().try_for_each(fs::create_dir)?;
        let commands = |run: usize| {
            let mut ours = command(&clport, "translate -o");
            ours.arg(&folders[run]).args(&options).arg(&path);
            let mut theirs = command("clang", "-x cl -target spir -O2 -emit-llvm -c -o");
            theirs.arg(folders[run].join("out.bc")).args(&options).arg(&path);
            [ours, theirs]
        };
        let [ours, theirs] = compare(RUNS, commands)?;
        let [wall, cpu] = [theirs.wall_ms / ours.wall_ms, theirs.cpu_ms / ours.cpu_ms];
        println!("{:9.1} {:9.1} {wall:14.1} {cpu:12.1}  {file}", ours.wall_ms, theirs.wall_ms);
        ratios.push([wall, cpu]);
    }
    ensure!(!ratios.is_empty(), "{} names no file", list.display());
    for (column, clock) in ["wall", "CPU"].into_iter().enumerate() {
        let all = || ratios.iter().map(|ratios| ratios[column]);
        let (middle, worst) = (median(all()), all().fold(f64::INFINITY, f64::min));
        println!(
            "{clock} time: {middle:.1} times as fast on the median file, {worst:.1} on the worst"
        );
    }
    Ok(())
}

/// The median costs of two commands that take turns, so that both meet the same load.
fn compare(runs: usize, commands: impl Fn(usize) -> [Command; 2]) -> Result<[Cost; 2]> {
    let mut costs = [Vec::new(), Vec::new()];
    for run in 0..runs {
        for (command, costs) in commands(run).iter_mut().zip(&mut costs) {
            costs.push(measure(command)?);
        }
    }
    Ok(costs.map(|costs| Cost {
        wall_ms: median(costs.iter().map(|cost| cost.wall_ms)),
        cpu_ms: median(costs.iter().map(|cost| cost.cpu_ms)),
        peak_mib: median(costs.iter().map(|cost| cost.peak_mib)),
    }))
}
