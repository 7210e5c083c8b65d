//! From a source to WGSL, with no job and no device.

use crate::compiled::check_address_bits;
use crate::{Compiled, programs};
use clport_ir::{Kernel, Module};
use clport_job::{Files, Report, Reported, choose_kernel};
use clport_source::{Diagnostic, Sources};
use clport_wgsl::{Shader, Target};
use serde_json::{Value, json};

/// How [`translate`] reads a source and what it writes.
#[derive(Clone, Debug)]
pub struct TranslateOptions {
    pub kernels: Kernels,
    /// As for `clBuildProgram`: `-DTILE=16 -I include`.
    pub build: String,
    /// The width of `size_t` and of pointers: 32 or 64.
    pub address_bits: u32,
    /// Prefer the faster form to the more readable one.
    pub optimize: bool,
    /// By default, what every browser has.
    pub target: Target,
}

/// Which of a source's kernels to translate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kernels {
    All,
    /// It is an error if there are several.
    TheOnly,
    Named(String),
}

impl Default for TranslateOptions {
    fn default() -> Self {
        TranslateOptions {
            kernels: Kernels::All,
            build: String::new(),
            address_bits: 64,
            optimize: false,
            target: Target::default(),
        }
    }
}

/// The shaders that could be made, and what there is to say about the source.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Translation {
    /// One for each kernel, in the source's order, but for any that has an error.
    pub shaders: Vec<Shader>,
    pub diagnostics: Vec<Reported>,
    /// What the spans of each shader's source map refer to.
    pub sources: Sources,
}

/// Translates the kernels of `source`, OpenCL C or a C host program that holds some. `name` is its
/// path: diagnostics show it, and `#include` looks beside it in `files`.
pub fn translate(
    name: &str,
    source: &str,
    files: &dyn Files,
    options: &TranslateOptions,
) -> Translation {
    let mut translation = Translation::default();
    let words =
        match check_address_bits(options.address_bits).and(programs::words(&options.build, "")) {
            Ok(words) => words,
            Err(error) => return translation.with([error]),
        };
    let program = programs::program(name, source, words, &mut translation.diagnostics);
    let compiled = Compiled::reading(&mut [program], files, options.address_bits);
    translation.sources = compiled.sources;
    translation = translation.with(compiled.diagnostics);
    let module = &compiled.modules[0];
    let kernels = match choose(module, &options.kernels) {
        _ if !translation.ok() => return translation,
        Ok(kernels) => kernels,
        Err(error) => return translation.with([error]),
    };
    let (TranslateOptions { target, optimize, .. }, is_all) =
        (options, options.kernels == Kernels::All);
    let options =
        clport_wgsl::Options { target: *target, optimize: *optimize, ..Default::default() };
    let unread = module.unread_kernels().filter(|_| is_all);
    let mut diagnostics: Vec<_> = unread.map(|it| it.error.clone()).collect();
    for kernel in kernels {
        match clport_wgsl::translate(module, kernel, &options) {
            Ok(shader) => {
                diagnostics.extend_from_slice(&shader.warnings);
                translation.shaders.push(shader);
            }
            Err(error) => diagnostics.push(error),
        }
    }
    translation.with(diagnostics)
}

fn choose<'a>(module: &'a Module, kernels: &Kernels) -> Result<&'a [Kernel], Diagnostic> {
    let name = match kernels {
        Kernels::All if !module.kernels.is_empty() => return Ok(&module.kernels),
        Kernels::Named(name) => Some(name.as_str()),
        _ => None,
    };
    choose_kernel(module, name, "`-k`").map(std::slice::from_ref)
}

impl Translation {
    /// No diagnostic is an error.
    pub fn ok(&self) -> bool {
        !self.diagnostics.iter().any(Reported::is_error)
    }

    /// The shaders, or else a report that shows as one diagnostic a line.
    pub fn into_result(self) -> Result<Vec<Shader>, Box<Report>> {
        if self.ok() { Ok(self.shaders) } else { Err(Report::failed("", self.diagnostics)) }
    }

    /// Has naga check each shader, as wgpu will. One that it refuses becomes an error.
    #[cfg(feature = "validate")]
    pub fn validate(mut self) -> Translation {
        let mut errors = Vec::new();
        let mut passes =
            |wgsl: &str| clport_wgsl::validate(wgsl).map_err(|e| errors.push(e)).is_ok();
        self.shaders.retain(|shader| passes(&shader.wgsl));
        self.with(errors)
    }

    /// `ok`, `shaders` and `diagnostics`, as `clport translate --json` and the npm package give them.
    pub fn json(&self) -> Value {
        json!({
            "ok": self.ok(),
            "shaders": self.shaders.iter().map(shader_json).collect::<Value>(),
            "diagnostics": self.diagnostics.iter().map(Reported::json).collect::<Value>(),
        })
    }

    fn with(mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Translation {
        for diagnostic in diagnostics {
            let reported = Reported::new(&diagnostic, &Sources::default(), &self.sources);
            reported.add_to(&mut self.diagnostics);
        }
        self
    }
}

/// The shader's manifest, with its `wgsl`.
pub fn shader_json(shader: &Shader) -> Value {
    let mut entry = json!(shader.manifest);
    entry["wgsl"] = shader.wgsl.as_str().into();
    entry
}
