use clap::Parser;
use clport_sweep::{CASES, Case, Precision, Sweep};
use std::{
    io,
    path::PathBuf,
    process::{Command, ExitCode},
};

/// Prints the worst error of each math built-in, in ULP, and fails if one is out of bounds.
#[derive(Parser)]
struct Arguments {
    /// The clport binary.
    clport: PathBuf,
    /// Only the expressions that contain one of these.
    filters: Vec<String>,
    /// How many random arguments, besides the special values.
    #[arg(long, default_value_t = 200_000)]
    count: usize,
    #[arg(long, value_delimiter = ',', default_value = "float,double")]
    types: Vec<Precision>,
    /// Accept zero for a subnormal double, as for a subnormal float.
    #[arg(long)]
    flushed_doubles: bool,
    /// Flags for `clport run`.
    #[arg(last = true, default_values = ["--on", "wgpu"])]
    flags: Vec<String>,
}

impl Arguments {
    fn includes(&self, case: &Case) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|text| case.expression.contains(text))
    }

    /// Prints a cell of the table, and says whether all was well.
    fn report(&self, sweep: &Sweep, case: &Case) -> bool {
        let mut run = Command::new(&self.clport);
        let (cell, fault) = match sweep.measure(case, run.arg("run").args(&self.flags)) {
            Ok(None) => (String::new(), None),
            Ok(Some(verdict)) => {
                let fault = (!verdict.passed()).then(|| verdict.to_string());
                (format!("{:.1}", verdict.worst), fault)
            }
            Err(error) => ("failed".into(), Some(error.to_string())),
        };
        print!(" {cell:>8} |");
        fault.map(|fault| eprintln!("{}: {fault}", case.expression)).is_none()
    }
}

fn main() -> io::Result<ExitCode> {
    let arguments = Arguments::parse();
    let sweeps = arguments
        .types
        .iter()
        .map(|&precision| Sweep::new(precision, arguments.count, arguments.flushed_doubles));
    let sweeps = sweeps.collect::<io::Result<Vec<_>>>()?;
    let names: String = arguments.types.iter().map(|t| format!(" {:>8} |", t.name())).collect();
    println!("| {:52} |{names}", "worst error, ULP");
    let mut passed = true;
    for case in CASES.iter().filter(|case| arguments.includes(case)) {
        print!("| {:52} |", case.expression);
        for sweep in &sweeps {
            passed &= arguments.report(sweep, case);
        }
        println!();
    }
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
