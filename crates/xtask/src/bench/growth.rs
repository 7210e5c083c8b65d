//! How time and memory grow when a source becomes ten times as large.

use super::shapes::{SHAPES, Shape};
use super::{Cost, clport, measure, median, scratch};
use crate::shell::command;
use anyhow::{Result, ensure};
use std::fs;
use std::process::Command;

const FACTOR: usize = 10;
const ROUNDS: usize = 5;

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
        let files = [1, FACTOR].map(|times| folder.join(format!("{}-{times}x.cl", shape.name)));
        fs::write(&files[0], shape.source(shape.size))?;
        fs::write(&files[1], shape.source(shape.size * FACTOR))?;
        for flag in ["", "-O"] {
            let mut commands = files.each_ref().map(|file| {
                let mut translate = command(&clport, &format!("translate --json {flag}"));
                translate.arg(file);
                translate
            });
            let rounds = (0..ROUNDS).map(|_| round(&mut commands)).collect::<Result<Vec<_>>>()?;
            print!("{:22} {flag:2} {:5}", shape.name, shape.size);
            let measures: [fn(&Cost) -> f64; 2] = [|cost| cost.cpu_ms, |cost| cost.peak_mib];
            for (of, worst) in measures.into_iter().zip(&mut worst) {
                let mean = |costs: &[Cost]| costs.iter().map(of).sum::<f64>() / costs.len() as f64;
                let pairs = || rounds.iter().map(|(small, large)| (mean(small), of(large)));
                let (small, large) = (pairs().map(|pair| pair.0), pairs().map(|pair| pair.1));
                let ratio = median(pairs().map(|(small, large)| large / small));
                print!(" {:7.1} {:7.1} {ratio:6.1}", median(small), median(large));
                if ratio > worst.0 {
                    *worst = (ratio, shape.name);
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

/// One run of the large source amid runs of the small one that together take as long. A shared host is
/// slow in spells, which a long run always meets and the median of short runs never shows.
fn round([small, large]: &mut [Command; 2]) -> Result<(Vec<Cost>, Cost)> {
    let mut half = || (0..FACTOR / 2).map(|_| measure(small)).collect::<Result<Vec<_>>>();
    let (before, large, after) = (half()?, measure(large)?, half()?);
    Ok(([before, after].concat(), large))
}
