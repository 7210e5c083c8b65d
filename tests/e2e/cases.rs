//! Each job under `tests/cases` and `kernels/`, on each engine.
//!
//! A job passes if `check` says `ok`. One whose first line is `# finding: CODE`, or
//! `# finding: CODE line N`, passes only if that is reported. The jobs of one configuration share a
//! process, and so an open device. A first line `# not on opencl: WHY` spares the native driver,
//! `# not on sim: WHY` the interpreter, and `# not portable: WHY` the shaders for browsers.
//! Lines `# says: REGEX` and `# never says: REGEX` are held against the diagnostics' words.

use crate::support::{Ran, clport, each, files_below, repository};
use libtest_mimic::{Arguments, Trial};
use regex::Regex;
use serde_json::Value;
use std::sync::{Arc, LazyLock};

const SIM_FINDINGS: &str = "data-race uninitialized out-of-bounds barrier-divergence never-written \
    local-never-read same-elements same-value misaligned async-copy layout suspicious sub-group-size";

#[derive(Clone, Copy)]
struct Configuration {
    name: &'static str,
    engine: &'static str,
    flags: &'static [&'static str],
    /// Use the adapter that has large groups and native 64-bit types, not a browser's limits.
    is_roomy: bool,
}

const CONFIGURATIONS: [Configuration; 5] = [
    Configuration { name: "wgpu", engine: "wgpu", flags: &[], is_roomy: true },
    Configuration {
        name: "wgpu-portable",
        engine: "wgpu",
        flags: &["--portable"],
        is_roomy: false,
    },
    Configuration {
        name: "wgpu-plain",
        engine: "wgpu",
        flags: &["--plain", "--portable"],
        is_roomy: true,
    },
    Configuration { name: "opencl", engine: "opencl", flags: &[], is_roomy: false },
    Configuration { name: "sim", engine: "sim", flags: &[], is_roomy: false },
];

#[derive(Clone)]
struct Case {
    path: String,
    finding: Option<(String, Option<u64>)>,
    /// It does not say what to expect, so the native driver must.
    needs_reference: bool,
    /// The engine that it is not for.
    spared: Option<&'static str>,
    is_beyond_browser: bool,
    /// Patterns, each with whether the diagnostics must match it.
    wording: Vec<(Regex, bool)>,
}

pub fn tests(arguments: &Arguments) -> Vec<Trial> {
    let jobs =
        ["tests/cases", "kernels"].map(|folder| files_below(&repository().join(folder), "toml"));
    let cases: Vec<Case> = jobs.iter().flatten().map(|path| Case::read(path)).collect();
    let mut tests = Vec::new();
    for configuration in CONFIGURATIONS {
        for needs_reference in [false, true] {
            let is_chosen = |case: &&Case| {
                let named = Trial::test(configuration.name_of(case), || Ok(()));
                case.needs_reference == needs_reference
                    && configuration.can_judge(case)
                    && !arguments.is_filtered_out(&named)
            };
            tests.extend(configuration.batch(cases.iter().filter(is_chosen).cloned().collect()));
        }
    }
    tests
}

impl Configuration {
    fn name_of(self, case: &Case) -> String {
        format!(
            "{}::{}",
            self.name,
            case.path.trim_start_matches("tests/").trim_end_matches(".toml")
        )
    }

    fn can_judge(self, case: &Case) -> bool {
        match case.finding.as_ref().map(|(code, _)| code.as_str()) {
            Some(code) if SIM_FINDINGS.split(' ').any(|it| it == code) => self.engine == "sim",
            Some("mismatch") => self.engine != "opencl",
            Some("unsupported" | "device-limit" | "address-bits") => self.name == "wgpu-portable",
            _ if self.flags.contains(&"--portable") => !case.is_beyond_browser,
            _ => case.spared != Some(self.engine),
        }
    }

    /// The first test to run runs them all.
    fn batch(self, cases: Vec<Case>) -> Vec<Trial> {
        let all = cases.clone();
        let batch = Arc::new(LazyLock::new(move || self.check(&all)));
        let test = |(index, case): (usize, Case)| {
            let batch = Arc::clone(&batch);
            Trial::test(self.name_of(&case), move || {
                let report = batch.stdout.lines().nth(index).ok_or_else(|| batch.stderr.clone())?;
                Ok(case.judge(&serde_json::from_str(report)?, self.engine)?)
            })
        };
        cases.into_iter().enumerate().map(test).collect()
    }

    fn check(self, cases: &[Case]) -> Ran {
        let mut command = clport();
        command.current_dir(repository()).args(["check", "--json", "--timeout", "300"]);
        command.args(self.flags).args(["--on", self.engine]).args(cases.iter().map(|it| &it.path));
        if cases.iter().any(|case| case.needs_reference) {
            command.args(["--on", "opencl"]);
        }
        let lavapipe = std::env::var_os("CLPORT_TEST_LAVAPIPE").filter(|_| self.is_roomy);
        Ran::of(command.envs(lavapipe.map(|driver| ("VK_DRIVER_FILES", driver))))
    }
}

impl Case {
    fn read(path: &std::path::Path) -> Case {
        let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
        let finding =
            text.lines().next().and_then(|line| line.strip_prefix("# finding: ")).map(|rest| {
                let (code, line) = rest.split_once(" line ").unzip();
                (code.unwrap_or(rest).to_owned(), line.map(|line| line.parse().unwrap()))
            });
        let path = path.strip_prefix(repository()).unwrap().to_string_lossy().replace('\\', "/");
        let spared =
            ["opencl", "sim"].into_iter().find(|it| text.starts_with(&format!("# not on {it}: ")));
        let wording = text.lines().filter_map(|line| {
            let (start, pattern) = line.strip_prefix("# ")?.split_once("says: ")?;
            let is_wanted = ["never ", ""].iter().position(|it| *it == start)? == 1;
            Some((Regex::new(&format!("(?i){pattern}")).unwrap(), is_wanted))
        });
        Case {
            path,
            wording: wording.collect(),
            spared,
            is_beyond_browser: text.starts_with("# not portable: "),
            needs_reference: finding
                .as_ref()
                .map_or(!text.contains("[expect"), |it| it.0 == "mismatch"),
            finding,
        }
    }

    fn judge(&self, report: &Value, engine: &str) -> Result<(), String> {
        let diagnostics = report["diagnostics"].as_array().unwrap();
        let passes = match &self.finding {
            Some((code, line)) => diagnostics
                .iter()
                .any(|it| it["code"] == **code && line.is_none_or(|line| it["line"] == line)),
            None => report["ok"] == true && each(report, "runs", "engine").contains(&engine),
        };
        let said = diagnostics
            .iter()
            .map(|it| format!("\n{} line {}: {}", it["code"], it["line"], it["message"]));
        let words = report["diagnostics"].to_string();
        if let Some(amiss) =
            self.wording.iter().find(|(pattern, is_wanted)| pattern.is_match(&words) != *is_wanted)
        {
            return Err(format!("wanted {amiss:?} of: {words}"));
        }
        if passes && report["job"] == self.path {
            return Ok(());
        }
        Err(format!("wanted {:?}, got:{}", self.finding, said.collect::<String>()))
    }
}
