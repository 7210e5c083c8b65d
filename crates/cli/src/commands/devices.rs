//! `clport devices`.

use crate::child::{Description, Native};
use crate::output;
use crate::render::{ACCENT, Align, BOLD, DIM, DOUBTFUL, Table, paint};
use crate::status::{Failure, Status};
use clport_job::number::counted;
use clport_job::{Engine, Missing};
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    /// Print one line of JSON for each engine
    #[arg(long)]
    json: bool,
    /// Show which devices this text would pick
    #[arg(long, value_name = "TEXT", env = "CLPORT_DEVICE")]
    device: Option<String>,
}

pub fn run(args: Args) -> Result<Status, Failure> {
    let mut table = Table::new(&[Align::Left]);
    for engine in Engine::ALL {
        let found = match engine {
            Engine::Sim => Ok(simulator()),
            _ => Native::new(engine).describe(args.device.as_deref()),
        };
        if args.json {
            output::print_json(&match found {
                Ok(Description { chosen, abilities, devices }) => {
                    json!({"engine": engine, "device": chosen, "abilities": abilities, "devices": devices})
                }
                Err(missing) => json!({"engine": engine, "device": null, "missing": missing}),
            })?;
            continue;
        }
        let heads = std::iter::once(paint(ACCENT, engine)).chain(std::iter::repeat(String::new()));
        heads.zip(lines(found)).for_each(|(head, line)| table.row([head, line]));
    }
    output::print(&table.to_string()).map(|()| Status::Ok)
}

fn simulator() -> Description {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let chosen = format!("the checking interpreter, on {}", counted(cores as u64, "core"));
    Description { devices: vec![chosen.clone()], chosen, abilities: Vec::new() }
}

fn lines(found: Result<Description, Missing>) -> Vec<String> {
    let Description { chosen, abilities, devices } = match found {
        Ok(description) => description,
        Err(Missing { reason, fix }) => {
            return vec![paint(DOUBTFUL, format!("missing: {reason}")), paint(DIM, fix)];
        }
    };
    let mut lines = vec![paint(BOLD, &chosen)];
    lines.extend((!abilities.is_empty()).then(|| paint(DIM, abilities.join(", "))));
    let others = devices.iter().filter(|device| **device != chosen);
    lines.extend(others.map(|other| paint(DIM, format!("also, with --device: {other}"))));
    lines
}
