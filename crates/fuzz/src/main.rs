//! `clport-fuzz CLPORT FIRST COUNT [--on ENGINES] [--tint] [--no-shrink] [FLAG…]`

use clport_fuzz::{Judge, Program, generate};
use std::process::ExitCode;
use std::{env, error::Error, fs};

const USAGE: &str =
    "usage: clport-fuzz CLPORT FIRST_SEED COUNT [--on ENGINES] [--tint] [--no-shrink] [FLAG…]
Each FLAG goes to `clport check`. Jobs that fail are written to target/fuzz/.";
const BATCH: usize = 25;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut args: Vec<String> = env::args().skip(1).collect();
    let mut switch = |name: &str| args.extract_if(.., |arg| arg == name).count() > 0;
    let (tint, shrink) = (switch("--tint"), !switch("--no-shrink"));
    let on = args.iter().position(|arg| arg == "--on").filter(|at| at + 1 < args.len());
    let engines =
        on.and_then(|at| args.drain(at..at + 2).next_back()).unwrap_or("wgpu,opencl,sim".into());
    let [clport, first, count, flags @ ..] = args.as_slice() else {
        eprintln!("{USAGE}");
        return Ok(ExitCode::from(2));
    };
    let judge = Judge { clport: clport.into(), engines, flags: flags.to_vec(), tint };
    let seeds: Vec<u64> = (first.parse()?..).take(count.parse()?).collect();
    let mut failed = 0;
    for batch in seeds.chunks(BATCH) {
        let programs: Vec<Program> = batch.iter().map(|&seed| generate(seed)).collect();
        for (fault, program) in judge.faults(&programs)?.into_iter().zip(programs) {
            let Some(fault) = fault else { continue };
            let program = if shrink { judge.shrink(program, &fault) } else { program };
            let path = format!("target/fuzz/{}.toml", program.seed);
            fs::create_dir_all("target/fuzz")?;
            fs::write(&path, program.job())?;
            println!("{path}: {fault}");
            failed += 1;
        }
    }
    println!("{} passed, {failed} failed", seeds.len() - failed);
    Ok(ExitCode::from(u8::from(failed > 0)))
}
