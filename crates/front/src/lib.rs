//! OpenCL C's rules and built-ins, lowered to clport's IR.
//!
//! One walk over the syntax tree checks types and writes IR. An expression gives a pure
//! [`value::Value`], and emits its side effects as statements before it. `flow` then removes
//! `goto`, and `lint` looks over the result.

pub mod builtins;
mod constant;
mod context;
mod convert;
mod decl;
mod emit;
mod expr;
mod flow;
pub mod library;
pub mod limits;
mod lint;
mod order;
mod scope;
mod stmt;
mod types;
mod undeclared;
mod value;

pub use clport_syntax::{BuildOptions, Includes, NoIncludes};

use clport_ir::Module;
use clport_source::{Diagnostic, Severity, Sources};
use clport_syntax::{Input, Tokens};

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
    includes: &mut dyn Includes,
    sources: &mut Sources,
) -> (Option<Module>, Vec<Diagnostic>) {
    let (module, diagnostics) = lower(name, text, options, includes, sources);
    (Some(module).filter(|_| !diagnostics.iter().any(Diagnostic::is_error)), diagnostics)
}

/// The kernels whose parameters can be understood, whatever errors the source has. It serves to
/// launch them on a native driver: the module's functions must not be run.
pub fn signatures(
    name: &str,
    text: &str,
    options: &Options,
    includes: &mut dyn Includes,
) -> Module {
    lower(name, text, options, includes, &mut Sources::default()).0
}

fn lower(
    name: &str,
    text: &str,
    options: &Options,
    includes: &mut dyn Includes,
    sources: &mut Sources,
) -> (Module, Vec<Diagnostic>) {
    let predefined = &|name: &str| builtins::predefined(name, &options.build, options.address_bits);
    let input = Input { name, text, options: &options.build, predefined, includes };
    let tokens = Tokens::new(input, sources);

    let mut module = Module::new(options.address_bits);
    module.fast_math = options.build.fast_relaxed_math;
    let mut cx = context::Context::new(&mut module, options, sources);
    // Each tree is lowered while it is in the cache, and its memory serves the next.
    let (unit, mut diagnostics) = tokens.parse(sources, &mut |item| cx.item(&item));
    cx.has_syntax_errors = diagnostics.iter().any(Diagnostic::is_error);
    cx.skipped_names = unit.skipped_names.into_iter().collect();
    unit.items.into_iter().for_each(|item| cx.item(&item));
    cx.check_calls();

    diagnostics.append(&mut cx.diagnostics);
    arrange(&mut diagnostics, cx.caveats, &options.build);
    (module, diagnostics)
}

/// Applies `-w` and `-Werror`, and puts the diagnostics in the source's order.
fn arrange(diagnostics: &mut Vec<Diagnostic>, caveats: Vec<Diagnostic>, options: &BuildOptions) {
    use clport_source::Code::{AddressBits, Precision, Unsupported};
    if options.no_warnings {
        let is_caveat = |it: &Diagnostic| matches!(it.code, AddressBits | Unsupported);
        diagnostics.retain(|it| it.severity != Severity::Warning || is_caveat(it));
    }
    diagnostics.extend(caveats);
    // A driver does not know our own warnings, so `-Werror` would not fail on them there.
    let is_drivers =
        |it: &&mut Diagnostic| !matches!(it.code, Precision | AddressBits | Unsupported);
    for diagnostic in diagnostics.iter_mut().filter(is_drivers) {
        if options.warnings_are_errors && diagnostic.severity == Severity::Warning {
            diagnostic.severity = Severity::Error;
        }
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.span().map(|span| (span.file, span.start)));
}
