//! Long runs of random kernels, on all cores.

use clap::Parser;
use clport_fuzz::{Judge, Program, Verdict, formulas, generate, modern, pictures};
use rayon::prelude::*;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

/// Starting a driver costs as much as running several kernels.
const LARGEST_BATCH: usize = 125;

/// Runs each kernel in every form of the shader, and compares the engines.
#[derive(Parser)]
struct Arguments {
    /// The `clport` command to try
    clport: PathBuf,
    first_seed: u64,
    count: usize,
    #[arg(long, default_value = "wgpu,opencl,sim")]
    on: String,
    /// Make kernels of short formulas, with floats too, in place of whole programs
    #[arg(long)]
    formulas: bool,
    /// Use the optional features of OpenCL C 3.0, which a native driver may lack
    #[arg(long, conflicts_with = "formulas")]
    modern: bool,
    /// Make kernels that reach the pixels of a picture through a byte pointer
    #[arg(long, conflicts_with_all = ["formulas", "modern"])]
    pictures: bool,
    /// Also show the portable shaders to the `tint` command
    #[arg(long)]
    tint: bool,
    /// Try only the two forms that a plain `clport check` does: the device's own, and the shipped one
    #[arg(long)]
    usual: bool,
    /// Keep a kernel that fails as it is
    #[arg(long)]
    no_shrink: bool,
    /// Where jobs that fail are written
    #[arg(short, default_value = "target/fuzz")]
    out: PathBuf,
    /// More arguments for `clport check`
    #[arg(last = true)]
    flags: Vec<String>,
}

fn main() -> io::Result<ExitCode> {
    let arguments = Arguments::parse();
    let seeds: Vec<u64> = (arguments.first_seed..).take(arguments.count).collect();
    let batch = seeds.len().div_ceil(rayon::current_num_threads()).clamp(1, LARGEST_BATCH);
    let batches = seeds.chunks(batch).par_bridge().map(|seeds| arguments.run(seeds));
    let verdicts = batches.collect::<io::Result<Vec<_>>>()?.concat();
    println!("in all: {}", summary(&verdicts));
    Ok(ExitCode::from(u8::from(verdicts.iter().any(|it| matches!(it, Verdict::Failed(_))))))
}

impl Arguments {
    /// For each seed, the worst verdict on any form.
    fn run(&self, seeds: &[u64]) -> io::Result<Vec<Verdict>> {
        let (clport, engines) = (self.clport.clone(), self.on.clone());
        let judge = Judge {
            clport,
            engines,
            flags: self.flags.clone(),
            vulkan_driver: None,
            tint: self.tint,
        };
        let make = match self {
            Arguments { formulas: true, .. } => formulas,
            Arguments { modern: true, .. } => modern,
            Arguments { pictures: true, .. } => pictures,
            _ => generate,
        };
        let programs: Vec<Program> = seeds.iter().copied().map(make).collect();
        let mut worst = vec![Verdict::Agreed; seeds.len()];
        for judge in if self.usual { vec![judge] } else { judge.for_each_form() } {
            for (index, verdict) in judge.verdicts(&programs)?.into_iter().enumerate() {
                if verdict == Verdict::Agreed || matches!(worst[index], Verdict::Failed(_)) {
                    continue;
                }
                if let Verdict::Failed(fault) = &verdict {
                    self.keep(&judge, programs[index].clone(), fault)?;
                }
                worst[index] = verdict;
            }
        }
        println!("from seed {}: {}", seeds[0], summary(&worst));
        Ok(worst)
    }

    fn keep(&self, judge: &Judge, program: Program, fault: &str) -> io::Result<()> {
        let program = if self.no_shrink { program } else { judge.shrink(program, fault) };
        let path = self.out.join(format!("{}.toml", program.seed));
        fs::create_dir_all(&self.out)?;
        fs::write(&path, program.job())?;
        println!("{} {}: {fault}", path.display(), judge.flags.join(" "));
        Ok(())
    }
}

fn summary(verdicts: &[Verdict]) -> String {
    let count = |wanted| verdicts.iter().filter(|&verdict| *verdict == wanted).count();
    let (agreed, refused) = (count(Verdict::Agreed), count(Verdict::Refused));
    let failed = verdicts.len() - agreed - refused;
    format!("{agreed} agreed, {refused} past a limit of the device, {failed} failed")
}
