use clport_source::Code;

const CLEAN: &str = "kernel void k(global int *p)\n{ // one\n    p[0] = \\\n 'a' - 1;\n}";

/// The source has one diagnostic, whose message has `words` and whose fix makes it clean.
fn mends(text: &str, code: Code, words: &str) {
    let (unit, diagnostics, _) = crate::parse(text);
    let [diagnostic] = &diagnostics[..] else { panic!("{diagnostics:#?}") };
    assert!(diagnostic.code == code && diagnostic.message.contains(words), "{diagnostic:#?}");
    assert_eq!(unit.items.len(), 1);
    let (fix, mut mended) = (&diagnostic.fixes[0], text.to_owned());
    mended.replace_range(fix.span.start as usize..fix.span.end as usize, &fix.replacement);
    assert_eq!(crate::parse(&mended).1, []);
}

#[test]
fn line_ends_and_marks_change_nothing() {
    let tokens = |text: &str| {
        let (tokens, diagnostics, _) = crate::run(clport_syntax::preprocess, &[("k.cl", text)], "");
        assert_eq!(diagnostics, []);
        tokens
    };
    for saved in
        [CLEAN.replace('\n', "\r\n"), CLEAN.replace('\n', "\r"), format!("\u{feff}{CLEAN}\0")]
    {
        assert_eq!(tokens(&saved), tokens(CLEAN));
    }
}

#[test]
fn damage_is_named_and_mended() {
    mends(&CLEAN.replace("'a'", "‘a’"), Code::Syntax, "typographic quote");
    mends(&CLEAN.replace('-', "–"), Code::Syntax, "looks like `-`");
    mends(&CLEAN.replace("'a'", "'\0'"), Code::TruncatedSource, "a C host would stop");
    mends("1  void f(void)\n2  {\n3\n4  }\n", Code::Syntax, "line numbers");
    mends(&format!("```c\n{CLEAN}"), Code::Syntax, "Markdown");
}

#[test]
fn non_breaking_spaces_work() {
    let (unit, diagnostics, _) = crate::parse(&CLEAN.replace(' ', "\u{a0}"));
    assert_eq!((unit.items.len(), diagnostics.len()), (1, 1));
    assert!(!diagnostics[0].is_error() && diagnostics[0].message.contains("non-breaking"));
}

#[test]
fn every_cut_is_reported_once() {
    let text = include_str!("sources/accepted.cl");
    let body = text.find("    typeof").unwrap()..text.rfind('}').unwrap();
    for end in body.filter(|&end| text[end..].starts_with([' ', '\n'])) {
        let codes: Vec<_> = crate::parse(&text[..end]).1.iter().map(|it| it.code).collect();
        assert_eq!(codes, [Code::TruncatedSource], "{}", &text[..end]);
    }
}
