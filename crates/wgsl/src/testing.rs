//! What the tests of single passes share.

use crate::unit::Unit;
use crate::{Argument, Launch, Memory, Options, Shader, Target, translate};
use clport_front::{BuildOptions, NoIncludes};
use clport_ir::Module;

pub fn module_of(code: &str) -> Module {
    let options = clport_front::Options { build: BuildOptions::default(), address_bits: 64 };
    let (module, diagnostics) =
        clport_front::compile("k.cl", code, &options, &mut NoIncludes, &mut Default::default());
    module.unwrap_or_else(|| panic!("{diagnostics:#?}"))
}

pub fn unit_of(code: &str) -> Unit {
    let module = module_of(code);
    let entry = module.kernels[0].function;
    Unit::new(module, entry)
}

pub fn shader_of(code: &str, options: &Options) -> Shader {
    let module = module_of(code);
    translate(&module, &module.kernels[0], options).unwrap()
}

/// The faster form, for any launch.
pub fn fast_wgsl(code: &str, target: Target) -> String {
    shader_of(code, &Options { target, optimize: true, ..Options::default() }).wgsl
}

/// That for a large launch with no gang, of a kernel that takes one buffer.
pub fn tuned_wgsl(code: &str, target: Target) -> String {
    let arguments = vec![Argument::Buffer(Memory { id: 0, bytes: 1 << 20, format: None })];
    let (global, local, offset) = ([1 << 16, 1, 1], [64, 1, 1], [0; 3]);
    let launch = Some(Launch { dimensions: 1, global, local, offset, arguments });
    shader_of(code, &Options { target, launch, optimize: true, loop_budget: None }).wgsl
}
