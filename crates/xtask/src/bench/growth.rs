//! Shows that no shape of source makes translation quadratic.

use super::shapes::{SHAPES, Shape};
use super::{clport, measure, scratch};
use crate::shell::command;
use anyhow::{Result, ensure};
use std::fs;

const FACTOR: usize = 10;
/// Linear growth gives about 10, or 20 where too many variables cost a second attempt. Quadratic
/// growth gives 100, so neither noise nor the caches decide anything.
const LARGEST_RATIO: f64 = 50.0;

/// All the shapes, or those whose names hold one of `filters`.
pub fn run(filters: &[&str]) -> Result<()> {
    let is_wanted =
        |shape: &&Shape| filters.is_empty() || filters.iter().any(|it| shape.name.contains(it));
    let shapes: Vec<_> = SHAPES.iter().filter(is_wanted).collect();
    let names: Vec<_> = SHAPES.iter().map(|shape| shape.name).collect();
    ensure!(!shapes.is_empty(), "no such shape; there are: {}", names.join(", "));
    let (clport, file) = (clport()?, scratch()?.join("shape.cl"));
    let mut too_steep = Vec::new();
    println!("shape                      time  memory  (at {FACTOR} times the size)");
    for shape in shapes {
        for flag in ["", "-O"] {
            let cost_at = |size: usize| {
                fs::write(&file, shape.source(size))?;
                measure(command(&clport, &format!("translate --json {flag}")).arg(&file))
            };
            let (small, large) = (cost_at(shape.size)?, cost_at(shape.size * FACTOR)?);
            let (time, memory) = (large.cpu_ms / small.cpu_ms, large.peak_mib / small.peak_mib);
            println!("{:22} {flag:2} {time:5.1} {memory:7.1}", shape.name);
            if time.max(memory) > LARGEST_RATIO {
                too_steep.push(shape.name);
            }
        }
    }
    too_steep.dedup();
    ensure!(too_steep.is_empty(), "these grow too fast: {}", too_steep.join(", "));
    Ok(())
}
