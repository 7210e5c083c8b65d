//! Reading the library's files. The build script shares this module.

use clport_source::{Diagnostic, Sources, Span};
use clport_syntax::ast::{Derived, Ident, Item, Storage, Unit};
use clport_syntax::{BuildOptions, Input};

/// Parses one of `texts`, which pairs paths with contents and serves its `#include`s.
pub fn parse(
    texts: &[(&str, &str)],
    file: usize,
    options: &BuildOptions,
    predefined: &dyn Fn(&str) -> Option<&'static str>,
    sources: &mut Sources,
) -> (Unit, Vec<Diagnostic>) {
    let (name, text) = texts[file];
    let includes = &mut |path: &str| {
        let path = without_dots(path);
        texts.iter().find(|(name, _)| *name == path).map(|(_, text)| text.to_string())
    };
    clport_syntax::parse(Input { name, text, options, predefined, includes }, sources)
}

fn without_dots(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The functions and variables that `item` defines.
pub fn defined_names(item: &Item) -> impl Iterator<Item = &Ident> {
    let (function, variables) = match item {
        Item::Function(function) => (Some(&function.declarator), &[][..]),
        Item::Declaration(list) if list.specifiers.storage != Some(Storage::Typedef) => {
            (None, &list.declarators[..])
        }
        _ => (None, &[][..]),
    };
    let variables = variables.iter().map(|variable| &variable.declarator);
    let variables =
        variables.filter(|it| !matches!(it.derived.last(), Some(Derived::Function { .. })));
    function.into_iter().chain(variables).filter_map(|declarator| declarator.name.as_ref())
}

/// As in `library/math/exp.cl:12`.
pub fn place(sources: &Sources, span: Span) -> String {
    let Some(file) = sources.file(span.file) else { return "library".into() };
    format!("library/{}:{}", without_dots(&file.name), file.line_of(span.start))
}
