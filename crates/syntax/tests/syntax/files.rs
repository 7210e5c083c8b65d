//! Each file in the two folders is a test.

use clport_syntax::ast::Item;
use std::{fs, path::Path};

fn each_file(folder: &str, check: impl Fn(&str) -> Vec<String>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/syntax").join(folder);
    let mut faults = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let found = check(&fs::read_to_string(&path).unwrap());
        faults.extend(found.iter().map(|fault| format!("{}: {fault}", path.display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A line that ends in `//~ CODE: WORDS` has such a diagnostic, and no other line has any.
#[test]
fn sources_give_the_marked_diagnostics() {
    each_file("sources", |text| {
        let (unit, mut diagnostics, sources) = crate::parse(text);
        diagnostics.extend(unit.items.into_iter().filter_map(|item| match item {
            Item::Unsupported(unsupported) => Some(unsupported.error),
            _ => None,
        }));
        let marks = text
            .lines()
            .zip(1..)
            .filter_map(|(text, line)| Some((line, text.split_once("//~ ")?.1)));
        let mut marks: Vec<(u32, &str)> = marks.collect();
        let mut faults = Vec::new();
        for diagnostic in diagnostics {
            let line = sources.locate(diagnostic.span().unwrap()).unwrap().line;
            let said = format!("{} {}", diagnostic.message, diagnostic.hints.join(" "));
            let is_marked = |&(at, mark): &(u32, &str)| {
                let (code, words) = mark.split_once(": ").unwrap();
                at == line && code == diagnostic.code.name() && said.contains(words)
            };
            match marks.iter().position(is_marked) {
                Some(mark) => _ = marks.remove(mark),
                None => {
                    faults.push(format!("{line}: unexpected {}: {said}", diagnostic.code.name()))
                }
            }
        }
        faults.extend(marks.iter().map(|(line, mark)| format!("{line}: missing {mark}")));
        faults
    });
}

/// The tokens are those after each `//=`, in order.
#[test]
fn expansions_give_the_marked_tokens() {
    each_file("expansions", |text| {
        let (tokens, diagnostics, _) =
            crate::run(clport_syntax::preprocess, &[("main.cl", text)], "");
        let marked: Vec<_> =
            text.lines().filter_map(|line| Some(line.split_once("//= ")?.1)).collect();
        let mut faults: Vec<_> = diagnostics.into_iter().map(|it| it.message).collect();
        faults.extend((tokens != marked.join(" ")).then(|| format!("gave {tokens}")));
        faults
    });
}
