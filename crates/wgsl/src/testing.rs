//! What the tests of single passes share.

use crate::unit::Unit;
use crate::{Options, Shader, translate};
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
