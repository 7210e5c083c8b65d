//! The OpenCL C preprocessor and parser of clport. Parsing never fails: it gives a tree and errors.

pub mod ast;
mod attributes;
mod builtin_types;
mod includes;
mod lex;
pub mod limits;
mod operators;
mod options;
mod parse;
mod preprocess;
mod report;

pub use builtin_types::{atomic_value_type, is_builtin_type};
pub use includes::{Includes, NoIncludes};
pub use options::{BuildOptions, Dialect};

use clport_source::{Diagnostic, Sources};

const CUT_SHORT: &str = "check that all of it was copied, and that the length given to \
                         `clCreateProgramWithSource` is right";

/// One translation unit, and all that decides how it reads.
pub struct Input<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub options: &'a BuildOptions,
    /// The body of the implementation's macro of this name; `(a, b) => body` if it has parameters.
    /// Asked once for each distinct name.
    pub predefined: &'a dyn Fn(&str) -> Option<&'static str>,
    pub includes: &'a mut dyn Includes,
}

/// Preprocesses and parses `input`, and adds the files that it read to `sources`, its own first.
///
/// The unit is empty after an error that leaves the rest meaningless, such as a missing header.
pub fn parse(input: Input, sources: &mut Sources) -> (ast::Unit, Vec<Diagnostic>) {
    parse::run(preprocess::run(input, sources), sources, None)
}

/// [`parse`] in two steps, for a caller that needs `sources` while the tree is still being read.
pub struct Tokens(preprocess::Preprocessed);

impl Tokens {
    pub fn new(input: Input, sources: &mut Sources) -> Tokens {
        Tokens(preprocess::run(input, sources))
    }

    /// Hands items to `take` until there is an error. The unit has the rest.
    pub fn parse(
        self,
        sources: &Sources,
        take: &mut dyn FnMut(ast::Item),
    ) -> (ast::Unit, Vec<Diagnostic>) {
        parse::run(self.0, sources, Some(take))
    }
}

/// Parses what [`preprocess`] gave, at less cost than [`parse`]. Spans count in `text`.
pub fn parse_preprocessed(text: &str) -> (ast::Unit, Vec<Diagnostic>) {
    parse::run(preprocess::already_done(text), &Sources::default(), None)
}

/// The tokens that the parser would see, with a space between each two.
pub fn preprocess(input: Input, sources: &mut Sources) -> (String, Vec<Diagnostic>) {
    let out = preprocess::run(input, sources);
    let words: Vec<&str> = out.tokens.iter().map(|&token| out.symbols.spelling(token)).collect();
    (words[..words.len() - 1].join(" "), out.report.diagnostics)
}
