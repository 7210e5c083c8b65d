//! OpenCL C's rules and built-ins, lowered to clport's IR.

pub mod library;

pub use clport_syntax::{BuildOptions, Includes, NoIncludes};

use clport_ir::Module;
use clport_source::{Diagnostic, Sources};

/// How a source is compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub build: BuildOptions,
    /// The width of pointers and of `size_t`: 32 or 64.
    pub address_bits: u32,
}

/// Compiles `text`, and adds the files that it read to `sources`, its own first.
/// There is a module unless one of the diagnostics is an error.
pub fn compile(
    name: &str,
    text: &str,
    options: &Options,
    _includes: &mut dyn Includes,
    sources: &mut Sources,
) -> (Option<Module>, Vec<Diagnostic>) {
    sources.add(name, text);
    (Some(Module::new(options.address_bits)), Vec::new())
}
