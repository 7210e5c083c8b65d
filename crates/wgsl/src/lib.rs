//! From the IR to WGSL that a person would keep: the passes, the printer, and the manifest that
//! tells a host how to launch the result.

mod dispatch;
mod interface;
mod ir_ext;
mod layout;
mod limits;
mod manifest;
mod options;
mod passes;
mod print;
mod survey;
mod unit;
mod usage;

pub use dispatch::Dispatch;
pub use manifest::*;
pub use options::{Argument, Launch, Options, Target};

use clport_ir::{Kernel, Module};
use clport_source::Diagnostic;
use interface::Interface;
use unit::Unit;

const OUR_FAULT: &str =
    "this is a fault in clport: please report it, and use `--on opencl` meanwhile";

/// Translates one kernel of `module`.
pub fn translate(
    module: &Module,
    kernel: &Kernel,
    options: &Options,
) -> Result<Shader, Diagnostic> {
    let (module, kernel) = passes::extract::extract(module, kernel);
    let mut unit = Unit::new(module, &kernel, options);
    for pass in passes::PIPELINE {
        pass(&mut unit);
        unit.first_error()?;
        debug_assert!(unit.surveys_are_current());
    }
    limits::check(&unit)?;
    unit.diagnostics.extend(limits::check_inlined_size(&unit));
    let interface = Interface::of(&unit);
    unit.diagnostics.extend(interface.check_local_memory(&unit));
    unit.first_error()?;
    let (wgsl, source_map, manifest) = print::print(&unit, &interface);
    let loops_are_finite = passes::counted::all_loops_end(&unit);
    Ok(Shader { wgsl, manifest, source_map, warnings: unit.diagnostics, loops_are_finite })
}

/// Runs naga's parser and validator. A failure is our fault, and is reported as `engine`.
#[cfg(feature = "validate")]
pub fn validate(wgsl: &str) -> Result<(), Diagnostic> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let refused = |report: String| {
        Diagnostic::error(clport_source::Code::Engine, "clport wrote WGSL that naga refuses")
            .hint(report)
            .hint(OUR_FAULT)
    };
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|e| refused(e.emit_to_string(wgsl)))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.validate(&module).map(drop).map_err(|e| refused(e.emit_to_string(wgsl)))
}
