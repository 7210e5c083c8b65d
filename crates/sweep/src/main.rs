use clap::Parser;
use clport_sweep::{CASES, Case, Precision, Sweep};
use std::{
    io,
    path::PathBuf,
    process::{Command, ExitCode},
    thread,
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

    /// Flags for `clport run`.
    #[arg(last = true, default_values = ["--on", "wgpu"])]
    flags: Vec<String>,
}

impl Arguments {
    fn includes(&self, case: &Case) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|text| case.expression.contains(text))
    }

    /// A row of the table, and what went wrong.
    fn row(&self, sweeps: &[Sweep], case: &Case) -> (String, Vec<String>) {
        let (mut row, mut faults) = (format!("| {:52} |", case.expression), Vec::new());
        for sweep in sweeps {
            let mut run = Command::new(&self.clport);
            let cell = match sweep.measure(case, run.arg("run").args(&self.flags)) {
                Ok(None) => String::new(),
                Ok(Some(verdict)) => {
                    faults.extend((!verdict.passed()).then(|| verdict.to_string()));
                    format!("{:.1}", verdict.worst)
                }
                Err(error) => {
                    faults.push(error.to_string());
                    "failed".into()
                }
            };
            row += &format!(" {cell:>8} |");
        }
        (row, faults)
    }
}

fn main() -> io::Result<ExitCode> {
    let arguments = Arguments::parse();
    let sweep = |&precision| Sweep::new(precision, arguments.count);
    let sweeps = arguments.types.iter().map(sweep).collect::<io::Result<Vec<_>>>()?;
    let names: String = arguments.types.iter().map(|t| format!(" {:>8} |", t.name())).collect();
    println!("| {:52} |{names}", "worst error, ULP");
    let cases: Vec<_> = CASES.iter().filter(|case| arguments.includes(case)).collect();
    let mut passed = true;
    for batch in cases.chunks(thread::available_parallelism()?.get()) {
        thread::scope(|scope| {
            let rows: Vec<_> =
                batch.iter().map(|case| scope.spawn(|| arguments.row(&sweeps, case))).collect();
            for (case, row) in batch.iter().zip(rows) {
                let (row, faults) = row.join().expect("a sweep does not panic");
                println!("{row}");
                faults.iter().for_each(|fault| eprintln!("{}: {fault}", case.expression));
                passed &= faults.is_empty();
            }
        });
    }
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
