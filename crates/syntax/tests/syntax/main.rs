mod damage;
mod files;
mod includes;
mod limits;
mod literals;
mod options;
mod pasted;
mod trees;

use clport_source::{Diagnostic, Sources};
use clport_syntax::ast::{Expr, Initializer, Item, Unit};
use clport_syntax::{BuildOptions, Input};

/// Runs `stage` on the first of `files`, which pairs paths with texts.
fn run<T>(
    stage: fn(Input, &mut Sources) -> (T, Vec<Diagnostic>),
    files: &[(&str, &str)],
    options: &str,
) -> (T, Vec<Diagnostic>, Sources) {
    let (name, text) = files[0];
    let options = &BuildOptions::parse(options).unwrap();
    let includes = &mut |path: &str| Some(files.iter().find(|it| it.0 == path)?.1.to_owned());
    let predefined = &|name: &str| match name {
        "ANSWER" => Some("(42)"),
        "TWICE" => Some("(x) => x x"),
        _ => None,
    };
    let mut sources = Sources::default();
    let (result, diagnostics) =
        stage(Input { name, text, options, predefined, includes }, &mut sources);
    (result, diagnostics, sources)
}

fn parse(text: &str) -> (Unit, Vec<Diagnostic>, Sources) {
    run(clport_syntax::parse, &[("main.cl", text)], "")
}

fn expression(text: &str) -> Expr {
    let (mut unit, diagnostics, _) = parse(&format!("typedef float2 pair; int x = {text};"));
    assert_eq!(diagnostics, [], "{text}");
    let Some(Item::Declaration(mut list)) = unit.items.pop() else { panic!("{text}") };
    let Some(Initializer::Expr(expr)) = list.declarators.remove(0).initializer else {
        panic!("{text}")
    };
    expr
}
