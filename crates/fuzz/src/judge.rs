//! Runs programs through the `clport` command, as a user would.

use crate::Program;
use rayon::prelude::*;
use serde_json::Value;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

/// The flags that choose each form of the shader.
const FORMS: [&[&str]; 4] = [&[], &["--plain"], &["--portable"], &["--plain", "--portable"]];

#[derive(Clone)]
pub struct Judge {
    pub clport: PathBuf,
    /// As for `--on`.
    pub engines: String,
    /// More arguments for `clport check`.
    pub flags: Vec<String>,
    /// The ICD file of a Vulkan driver to use in place of the usual one.
    pub vulkan_driver: Option<OsString>,
    /// Also show each shader to the `tint` command.
    pub tint: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Agreed,
    /// It is past a limit of the device, which is no wrong result.
    Refused,
    /// A code, a colon and a message.
    Failed(String),
}

impl Judge {
    /// One judge for each form. A native driver is the same to all, so only the first asks it.
    pub fn for_each_form(&self) -> Vec<Judge> {
        let others: Vec<_> = self.engines.split(',').filter(|&name| name != "opencl").collect();
        let for_form = |form: &[&str]| Judge {
            engines: match form.is_empty() || others.len() < 2 {
                true => self.engines.clone(),
                false => others.join(","),
            },
            flags: self.flags.iter().cloned().chain(form.iter().map(|&flag| flag.into())).collect(),
            tint: self.tint && form.contains(&"--portable"),
            ..self.clone()
        };
        FORMS.map(for_form).into()
    }

    pub fn verdicts(&self, programs: &[Program]) -> io::Result<Vec<Verdict>> {
        let folder = tempfile::tempdir()?;
        let jobs: Vec<_> =
            (0..programs.len()).map(|index| folder.path().join(format!("{index}.toml"))).collect();
        for (path, program) in jobs.iter().zip(programs) {
            fs::write(path, program.job())?;
        }
        let mut check = Command::new(&self.clport);
        check.arg("check").args(&jobs).args(["--json", "--on", &self.engines]).args(&self.flags);
        check.envs(self.vulkan_driver.iter().map(|driver| ("VK_DRIVER_FILES", driver)));
        let output = check.output()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let mut reports = text.lines().map(serde_json::from_str::<Value>);
        let judge = |job: &PathBuf| match reports.next() {
            Some(Ok(report)) if report["ok"] == true && self.tint => self.ask_tint(job),
            Some(Ok(report)) => Ok(verdict(&report)),
            _ => Ok(failed("no report", &String::from_utf8_lossy(&output.stderr))),
        };
        jobs.iter().map(judge).collect()
    }

    fn ask_tint(&self, job: &Path) -> io::Result<Verdict> {
        let shader = job.with_extension("wgsl");
        let mut translate = Command::new(&self.clport);
        translate.args(["translate", "--json"]).arg(job).arg("-o").arg(&shader);
        translate.args(self.flags.iter().filter(|&flag| flag == "--plain"));
        let translated = translate.output()?;
        if !translated.status.success() {
            return Ok(verdict(&serde_json::from_slice(&translated.stdout)?));
        }
        let output = Command::new("tint").args(["--format", "wgsl"]).arg(&shader).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        let error = said.lines().find_map(|line| Some(line.split_once("error: ")?.1));
        Ok(match output.status.success() {
            true => Verdict::Agreed,
            false => failed("tint", error.unwrap_or(&said)),
        })
    }

    /// The smallest program that fails in the way that `fault` names.
    pub fn shrink(&self, program: Program, fault: &str) -> Program {
        let kind = |fault: &str| fault.split(':').next().map(str::to_owned);
        let is_alike =
            |verdict| matches!(verdict, Verdict::Failed(found) if kind(&found) == kind(fault));
        program.shrink(|smaller| {
            let share = smaller.len().div_ceil(rayon::current_num_threads()).max(1);
            let judged = smaller.par_chunks(share).flat_map(|programs| {
                self.verdicts(programs).unwrap_or_else(|_| vec![Verdict::Agreed; programs.len()])
            });
            judged.map(is_alike).collect()
        })
    }
}

fn failed(code: &str, message: &str) -> Verdict {
    Verdict::Failed(format!("{code}: {message}"))
}

fn verdict(report: &Value) -> Verdict {
    if report["ok"] == true {
        return Verdict::Agreed;
    }
    let found = report["diagnostics"].as_array().into_iter().flatten();
    let mut faults = found.filter(|it| it["severity"] == "error" && it["code"] != "device-limit");
    let text = |error: &Value, name| error[name].as_str().unwrap_or("?").to_owned();
    faults.next().map_or(Verdict::Refused, |it| failed(&text(it, "code"), &text(it, "message")))
}
