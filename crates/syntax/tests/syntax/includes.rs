use crate::run;
use clport_syntax::{parse, preprocess};

#[test]
fn headers_are_found_beside_their_includer_first() {
    let files = [
        ("src/k.cl", "#include \"a.h\"\n#define NAME <lib/b.h>\n#include NAME\n#include \"./a.h\""),
        ("src/a.h", "#pragma once\nbeside"),
        ("inc/a.h", "elsewhere"),
        ("inc/lib/b.h", "#include \"c.h\""),
        ("inc/lib/c.h", "VALUE"),
    ];
    let (tokens, diagnostics, _) = run(preprocess, &files, "-I inc -DVALUE=7");
    assert_eq!((&*tokens, diagnostics), ("beside 7", vec![]));
}

#[test]
fn a_missing_header_brings_no_other_errors() {
    let (unit, diagnostics, _) = run(parse, &[("k.cl", "#include <math.h>\nAPI REAL f(;")], "");
    assert_eq!((unit.items.len(), diagnostics.len()), (0, 1));
    assert!(diagnostics[0].hints[0].contains("no standard headers"));
}

#[test]
fn an_error_in_a_macro_leads_to_its_definition() {
    let files = [
        ("k.cl", "#include \"m.h\"\nint x = OUTER(1);"),
        ("m.h", "#define INNER *;\n#define OUTER(a) a INNER"),
    ];
    let (_, diagnostics, sources) = run(parse, &files, "");
    let span = diagnostics[0].span().unwrap();
    assert_eq!(sources.text(span), Some("OUTER(1)"));
    let origins: Vec<_> = sources.origins(span).map(|it| sources.text(it.definition)).collect();
    assert_eq!(origins, [Some("INNER"), Some("OUTER")]);
}

#[test]
fn comments_in_code_are_recorded() {
    let text =
        "#define A \\\n 1 // directive\n/* one */ int x; // two\n#if 0\n// skipped\n#endif\n";
    let sources = crate::parse(text).2;
    let comments = &sources.files().next().unwrap().1.comments;
    let texts: Vec<_> =
        comments.iter().map(|it| &text[it.start as usize..it.end as usize]).collect();
    assert_eq!(texts, ["/* one */", "// two"]);
}
