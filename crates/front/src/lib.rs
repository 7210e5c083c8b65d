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
pub mod host;
pub mod library;
pub mod limits;
mod linkage;
mod lint;
mod named_constants;
mod order;
mod refusals;
mod scope;
mod stmt;
mod types;
mod undeclared;
mod value;

pub use clport_syntax::{BuildOptions, Dialect, Includes, NoIncludes};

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

/// One source of a program that is compiled in parts.
pub struct Unit<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub build: BuildOptions,
    pub includes: &'a mut dyn Includes,
}

/// Compiles `text`, and adds the files that it read to `sources`, its own first.
/// There is a module unless one of the diagnostics is an error. What we lack is no error here: the
/// module lists the kernels that are [refused](Module::refused) for it.
pub fn compile(
    name: &str,
    text: &str,
    options: &Options,
    includes: &mut dyn Includes,
    sources: &mut Sources,
) -> (Option<Module>, Vec<Diagnostic>) {
    let unit = Unit { name, text, build: options.build.clone(), includes };
    link(vec![unit], options.address_bits, true, sources)
}

/// Compiles each unit with macros and a file scope of its own, and joins by name what has external
/// linkage. Unless the program `is_whole`, it may use what it does not define, and must not be run.
pub fn link(
    units: Vec<Unit>,
    address_bits: u32,
    is_whole: bool,
    sources: &mut Sources,
) -> (Option<Module>, Vec<Diagnostic>) {
    let (module, diagnostics) = lower(units, address_bits, is_whole, sources);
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
    let unit = Unit { name, text, build: options.build.clone(), includes };
    lower(vec![unit], options.address_bits, true, &mut Sources::default()).0
}

fn lower(
    units: Vec<Unit>,
    address_bits: u32,
    is_whole: bool,
    sources: &mut Sources,
) -> (Module, Vec<Diagnostic>) {
    let is_fast = units.iter().all(|unit| unit.build.fast_relaxed_math);
    let predefined =
        |name: &str, build: &BuildOptions| builtins::predefined(name, build, address_bits);
    let (mut module, diagnostics, ()) =
        lower_units(units, address_bits, predefined, sources, |cx| {
            cx.join_units(is_whole);
            cx.check_calls(is_whole);
            cx.list_variables();
            cx.list_refused();
        });
    module.fast_math = is_fast;
    (module, diagnostics)
}

/// Lowers each unit in turn into one module, and lets `finish` look over the whole.
fn lower_units<T>(
    units: Vec<Unit>,
    address_bits: u32,
    predefined: impl Fn(&str, &BuildOptions) -> Option<&'static str>,
    sources: &mut Sources,
    finish: impl FnOnce(&mut context::Context) -> T,
) -> (Module, Vec<Diagnostic>, T) {
    let own_file = clport_source::FileId(sources.files().count() as u32);
    let read = |Unit { name, text, build, includes }| {
        let predefined = &|name: &str| predefined(name, &build);
        let input = Input { name, text, options: &build, predefined, includes };
        (Tokens::new(input, sources), Options { build, address_bits })
    };
    let (tokens, options): (Vec<_>, Vec<_>) = units.into_iter().map(read).unzip();

    let mut module = Module::new(address_bits);
    let plain = Options { build: BuildOptions::default(), address_bits };
    let mut cx = context::Context::new(&mut module, &plain, sources);
    let mut diagnostics = Vec::new();
    for (index, (tokens, options)) in tokens.into_iter().zip(&options).enumerate() {
        cx.options = options;
        cx.begin_unit(index);
        // Each tree is lowered while it is in the cache, and its memory serves the next.
        let (unit, mut found) = tokens.parse(sources, &mut |item| cx.item_apart(&item));
        cx.has_syntax_errors |= found.iter().any(Diagnostic::is_error);
        cx.skipped_names = unit.skipped_names.into_iter().collect();
        unit.items.into_iter().for_each(|item| cx.item_apart(&item));
        found.append(&mut cx.diagnostics);
        apply_options(&mut found, std::mem::take(&mut cx.caveats), &options.build);
        diagnostics.append(&mut found);
    }
    let result = finish(&mut cx);
    diagnostics.append(&mut cx.diagnostics);
    if !cx.is_host() {
        lint::transit::explain(&mut diagnostics, sources, own_file, !module.kernels.is_empty());
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.span().map(|span| (span.file, span.start)));
    (module, diagnostics, result)
}

/// Applies `-w` and `-Werror`.
fn apply_options(
    diagnostics: &mut Vec<Diagnostic>,
    caveats: Vec<Diagnostic>,
    options: &BuildOptions,
) {
    use clport_source::Code::{AddressBits, AsyncCopy, Precision, Suspicious, Unsupported};
    if options.no_warnings {
        let is_caveat = |it: &Diagnostic| matches!(it.code, AddressBits | Unsupported);
        diagnostics.retain(|it| it.severity != Severity::Warning || is_caveat(it));
    }
    diagnostics.extend(caveats);
    // A driver does not know our own warnings, so `-Werror` would not fail on them there.
    let is_drivers = |it: &&mut Diagnostic| {
        !matches!(it.code, Precision | AddressBits | Unsupported | Suspicious | AsyncCopy)
    };
    for diagnostic in diagnostics.iter_mut().filter(is_drivers) {
        if options.warnings_are_errors && diagnostic.severity == Severity::Warning {
            diagnostic.severity = Severity::Error;
        }
    }
}
