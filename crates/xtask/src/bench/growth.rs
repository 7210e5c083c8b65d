//! How time and memory grow when a source becomes ten times as large.

use super::shapes::{SHAPES, Shape};
use super::{clport, compare, scratch};
use crate::shell::command;
use anyhow::{Result, ensure};
use std::fs;

const RUNS: usize = 5;

/// All the shapes, or those whose names hold one of `filters`.
pub fn run(filters: &[&str]) -> Result<()> {
    let is_wanted =
        |shape: &&Shape| filters.is_empty() || filters.iter().any(|it| shape.name.contains(it));
    let shapes: Vec<_> = SHAPES.iter().filter(is_wanted).collect();
    let names: Vec<_> = SHAPES.iter().map(|shape| shape.name).collect();
    ensure!(!shapes.is_empty(), "no such shape; there are: {}", names.join(", "));
    let (clport, folder) = (clport()?, scratch()?);
    let mut worst = [(0.0, ""); 2];
    println!("shape                      size  CPU ms  at 10x  ratio     MiB  at 10x  ratio");
    for shape in shapes {
        let files = [1, 10].map(|times| folder.join(format!("{}-{times}x.cl", shape.name)));
        fs::write(&files[0], shape.source(shape.size))?;
        fs::write(&files[1], shape.source(shape.size * 10))?;
        for flag in ["", "-O"] {
            let commands = |_| {
                files.each_ref().map(|file| {
                    let mut translate = command(&clport, &format!("translate --json {flag}"));
                    translate.arg(file);
                    translate
                })
            };
            let [small, large] = compare(RUNS, commands)?;
            print!("{:22} {flag:2} {:5}", shape.name, shape.size);
            let pairs = [(small.cpu_ms, large.cpu_ms), (small.peak_mib, large.peak_mib)];
            for ((small, large), worst) in pairs.into_iter().zip(&mut worst) {
                print!(" {small:7.1} {large:7.1} {:6.1}", large / small);
                if large / small > worst.0 {
                    *worst = (large / small, shape.name);
                }
            }
            println!();
        }
    }
    for ((ratio, shape), what) in worst.into_iter().zip(["time", "memory"]) {
        println!("{what}: at most {ratio:.1} times as much, for {shape}");
    }
    Ok(())
}
