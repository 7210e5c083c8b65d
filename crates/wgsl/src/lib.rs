//! From the IR to WGSL that a person would keep: the passes, the printer, and the manifest that
//! tells a host how to launch the result.

mod dispatch;
mod manifest;
mod options;

pub use dispatch::Dispatch;
pub use manifest::*;
pub use options::{Argument, Launch, Options, Target};

use clport_ir::{Kernel, Module};
use clport_source::{Code, Diagnostic};

/// Translates one kernel of `module`.
pub fn translate(_: &Module, kernel: &Kernel, _: &Options) -> Result<Shader, Diagnostic> {
    Err(Diagnostic::error(Code::Unsupported, format!("cannot translate `{}`", kernel.name)))
}

/// Runs naga's parser and validator. A failure is our fault, and is reported as `engine`.
#[cfg(feature = "validate")]
pub fn validate(wgsl: &str) -> Result<(), Diagnostic> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let refused = |report: String| {
        Diagnostic::error(Code::Engine, "clport wrote WGSL that naga refuses")
            .hint(report)
            .hint("this is a fault in clport: please report it, and use `--on opencl` meanwhile")
    };
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|e| refused(e.emit_to_string(wgsl)))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.validate(&module).map(drop).map_err(|e| refused(e.emit_to_string(wgsl)))
}
