//! A sensible job for a bare kernel, written as a job file that can be saved and edited.

mod given;
mod names;
mod parameters;
mod sizes;

use crate::edit::quoted;
use crate::text::alternatives;
use crate::usage::Usage;
use crate::{Files, Source};
use clport_ir::{Kernel, Module};
use clport_source::{Code, Diagnostic};
use given::Given;
use parameters::Slot;
use sizes::Sizes;

/// What the user has said of the launch. All the rest is inferred.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inference {
    /// It may be left out where the source has one kernel.
    pub kernel: Option<String>,
    /// As for `clBuildProgram`.
    pub options: String,
    pub global: Option<Vec<u64>>,
    pub local: Option<Vec<u64>>,
    /// A parameter's name and a TOML value. For a buffer, also a data file's path or a text.
    pub args: Vec<(String, String)>,
    /// Put the source in the job as `code`, in place of its path.
    pub inline: bool,
}

/// A compiled kernel, to infer a job for.
pub struct Bare<'a> {
    /// As the job is to name it.
    pub source: Source,
    /// The source's text.
    pub text: &'a str,
    pub module: &'a Module,
    pub kernel: &'a Kernel,
    pub files: &'a dyn Files,
}

impl Inference {
    /// The job file.
    pub fn job(&self, bare: &Bare) -> Result<String, Diagnostic> {
        let given = self.given(bare)?;
        let sizes = Sizes::new(self, bare, &Usage::of(bare.module, bare.kernel), &given);
        let mut job = match &bare.source {
            Source::File(path) => format!("source = {}\n", quoted(path)),
            Source::Code(code) => format!("code = {}\n", quoted(code)),
        };
        if !self.options.is_empty() {
            job += &format!("options = {}\n", quoted(&self.options));
        }
        job += "\n[buffers]\n";
        let mut args = Vec::new();
        for (position, given) in given.iter().enumerate() {
            let (argument, buffer) =
                Slot { bare, position, given: given.as_ref(), sizes: &sizes }.infer();
            let key = toml_edit::Key::new(&bare.kernel.params[position].name);
            job.extend(buffer.map(|buffer| format!("{key} = {buffer}\n")));
            args.push(format!("{key} = {argument}"));
        }
        job += &format!("\n[[launch]]\nkernel = {}\n", quoted(&bare.kernel.name));
        job += &format!("global = {:?}\n", sizes.global);
        job.extend(sizes.local.map(|local| format!("local = {local:?}\n")));
        job.extend((!args.is_empty()).then(|| format!("args = {{ {} }}\n", args.join(", "))));
        Ok(job)
    }

    /// For each parameter, what the user gave.
    fn given(&self, bare: &Bare) -> Result<Vec<Option<Given>>, Diagnostic> {
        let params = &bare.kernel.params;
        let names = || params.iter().map(|param| param.name.as_str());
        let mut given: Vec<Option<Given>> = params.iter().map(|_| None).collect();
        for (name, value) in &self.args {
            let position = names().position(|known| known == name).ok_or_else(|| {
                let message = format!("`{}` has no parameter `{name}`", bare.kernel.name);
                Diagnostic::error(Code::Argument, message).hint(alternatives(name, names()))
            })?;
            given[position] = Some(Given::read(bare, &params[position], value)?);
        }
        Ok(given)
    }
}
