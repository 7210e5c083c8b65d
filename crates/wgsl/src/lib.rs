//! From the IR to WGSL that a person would keep: the passes, the printer, and the manifest that
//! tells a host how to launch the result.

mod analysis;
mod dispatch;
mod family;
mod footprint;
mod interface;
mod ir_ext;
mod layout;
mod level;
mod limits;
mod lower;
mod manifest;
mod options;
mod passes;
mod plans;
mod print;
pub mod recipe;
mod reports;
mod stage;
mod survey;
mod target;
#[cfg(test)]
mod testing;
mod unit;
mod usage;

pub use dispatch::Dispatch;
pub use footprint::{Footprint, footprints};
pub use manifest::*;
pub use options::{Argument, Launch, Memory, Options};
pub use plans::{Translator, shape_of};
pub use reports::{PRINTF_BYTES, check_status, decode_printf};
pub use stage::{Input, Stage, stages};
pub use target::{Adapter, Backend, SubGroups, Target, WORKAROUNDS, Workaround};

use clport_ir::{Kernel, Module};
use clport_source::{Code, Diagnostic};
use family::Family;
use interface::Interface;
use print::Printed;
use unit::Unit;

/// Translates one kernel of `module`.
pub fn translate(
    module: &Module,
    kernel: &Kernel,
    options: &Options,
) -> Result<Shader, Diagnostic> {
    finish(module, kernel, options, None).map(|(.., printed)| printed.shader)
}

/// `family` stands in for the launch of `options`.
fn finish(
    module: &Module,
    kernel: &Kernel,
    options: &Options,
    family: Option<&Family>,
) -> Result<(Unit, Interface, Printed), Diagnostic> {
    let mut unit = lower::lower(module, kernel, options, family, &mut ())?;
    let interface = Interface::of(&unit);
    for excess in limits::check(&unit, &interface, &options.target, options.launch.is_some()) {
        unit.report(excess);
    }
    unit.first_error()?;
    let printed = print::print(&mut unit, &kernel.name, &interface);
    Ok((unit, interface, printed))
}

fn our_fault(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Engine, message)
        .hint("this is a fault in clport: please report it, and use `--on opencl` meanwhile")
}

/// Runs naga's parser and validator. A failure is our fault, and is reported as `engine`.
#[cfg(feature = "validate")]
pub fn validate(wgsl: &str) -> Result<(), Diagnostic> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let refused = |report: String| our_fault("clport wrote WGSL that naga refuses").hint(report);
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|e| refused(e.emit_to_string(wgsl)))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.validate(&module).map(drop).map_err(|e| refused(e.emit_to_string(wgsl)))
}
