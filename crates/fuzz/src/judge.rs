//! Runs programs through the `clport` command, as a user would.

use crate::Program;
use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

pub struct Judge {
    pub clport: PathBuf,
    /// As for `--on`.
    pub engines: String,
    /// More arguments for `clport check`.
    pub flags: Vec<String>,
    /// Also show each shader to the `tint` command.
    pub tint: bool,
}

impl Judge {
    /// For each program, what is wrong with its results, if anything.
    pub fn faults(&self, programs: &[Program]) -> io::Result<Vec<Option<String>>> {
        let folder = tempfile::tempdir()?;
        let jobs: Vec<_> =
            (0..programs.len()).map(|index| folder.path().join(format!("{index}.toml"))).collect();
        for (path, program) in jobs.iter().zip(programs) {
            fs::write(path, program.job())?;
        }
        let mut check = Command::new(&self.clport);
        let output = check
            .arg("check")
            .args(&jobs)
            .args(["--json", "--on", &self.engines])
            .args(&self.flags)
            .output()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let mut reports = text.lines().map(serde_json::from_str::<Value>);
        let judge = |job: &PathBuf| match reports.next() {
            Some(Ok(report)) if report["ok"] == true && self.tint => self.tint_complaint(job),
            Some(Ok(report)) if report["ok"] == true => Ok(None),
            // A large group may be refused, and that is no wrong result.
            Some(Ok(report)) => {
                Ok(Some(first_error(&report)).filter(|error| !error.starts_with("device-limit")))
            }
            _ => Ok(Some(format!("no report: {}", String::from_utf8_lossy(&output.stderr)))),
        };
        jobs.iter().map(judge).collect()
    }

    fn tint_complaint(&self, job: &PathBuf) -> io::Result<Option<String>> {
        let shader = job.with_extension("wgsl");
        Command::new(&self.clport)
            .args(["translate", "--portable"])
            .arg(job)
            .arg("-o")
            .arg(&shader)
            .output()?;
        let output = Command::new("tint").args(["--format", "wgsl"]).arg(&shader).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        let error = said
            .lines()
            .find_map(|line| line.split_once("error: "))
            .map_or(&*said, |(_, error)| error);
        Ok((!output.status.success()).then(|| format!("tint: {error}")))
    }

    /// The smallest program that fails in the way that `fault` names.
    pub fn shrink(&self, program: Program, fault: &str) -> Program {
        let kind = |fault: &str| fault.split(':').next().map(str::to_owned);
        program.shrink(|smaller| {
            let faults = self.faults(smaller).unwrap_or_default();
            faults.iter().map(|found| found.as_deref().and_then(kind) == kind(fault)).collect()
        })
    }
}

fn first_error(report: &Value) -> String {
    let error = report["diagnostics"]
        .as_array()
        .into_iter()
        .flatten()
        .find(|found| found["severity"] == "error");
    let field = |name| error.and_then(|error| error[name].as_str()).unwrap_or("?");
    format!("{}: {}", field("code"), field("message"))
}
