//! Runs a case as a job of the `clport` command.

use crate::{
    Case, Precision, Verdict,
    inputs::{Input, inputs},
};
use std::{fs, io, path::Path, process::Command};
use tempfile::TempDir;

/// A folder of arguments in one type, to sweep cases over.
pub struct Sweep {
    precision: Precision,
    flushes: bool,
    inputs: Vec<Input>,
    folder: TempDir,
}

impl Sweep {
    /// The special values, and `random_count` more arguments. OpenCL lets a device flush subnormal
    /// `float`s to zero.
    pub fn new(precision: Precision, random_count: usize) -> io::Result<Self> {
        let inputs = inputs(precision, random_count);
        let folder = tempfile::tempdir()?;
        let reals = inputs.iter().flat_map(|a| [a.x, a.y, a.z]).flat_map(|v| precision.encode(v));
        let ints = inputs.iter().flat_map(|a| a.n.to_le_bytes());
        fs::write(folder.path().join("reals.bin"), reals.collect::<Vec<_>>())?;
        fs::write(folder.path().join("ints.bin"), ints.collect::<Vec<_>>())?;
        Ok(Sweep { precision, flushes: precision.choose(true, false), inputs, folder })
    }

    /// Nothing if the case is not for this type. `run` is `clport run` with its flags and no job.
    pub fn measure(&self, case: &Case, run: &mut Command) -> io::Result<Option<Verdict>> {
        let Some(bound) = case.bound(self.precision) else { return Ok(None) };
        let own_folder = tempfile::tempdir_in(&self.folder)?;
        let job = own_folder.path().join("job.toml");
        fs::write(&job, self.job(case))?;
        let results = self.results(run.arg(job), &own_folder.path().join("results.bin"))?;
        Ok(Some(Verdict::new(case, bound, self.flushes, &self.inputs, &results)))
    }

    fn results(&self, run: &mut Command, file: &Path) -> io::Result<Vec<f64>> {
        let output = run.arg("--save").arg(format!("results={}", file.display())).output()?;
        if !output.status.success() {
            let text = [output.stdout, output.stderr].concat();
            return Err(io::Error::other(String::from_utf8_lossy(&text)));
        }
        let results = self.precision.decode(&fs::read(file)?);
        if results.len() != self.inputs.len() {
            return Err(io::Error::other("clport saved the wrong number of results"));
        }
        Ok(results)
    }

    fn job(&self, case: &Case) -> String {
        let (real, count) = (self.precision.name(), self.inputs.len());
        let expression = case.expression.replace("real", real);
        format!(
            r#"code = '''
__kernel void sweep(__global const {real} *reals, __global const int *ints, __global {real} *results)
{{
    int i = get_global_id(0);
    if (i >= {count}) return;
    {real} x = reals[3 * i], y = reals[3 * i + 1], z = reals[3 * i + 2], other;
    int n = ints[i], count;
    results[i] = ({expression});
}}
'''
[buffers]
reals = {{ type = "{real}", file = "../reals.bin" }}
ints = {{ type = "int", file = "../ints.bin" }}
results = {{ type = "{real}", len = {count} }}
[[launch]]
kernel = "sweep"
global = [{global}]
local = [64]
args = ["reals", "ints", "results"]
"#,
            global = count.next_multiple_of(64)
        )
    }
}
