use clport_source::Code;

fn codes(text: &str) -> Vec<Code> {
    crate::parse(text).1.iter().map(|diagnostic| diagnostic.code).collect()
}

#[test]
fn long_flat_runs_are_no_deeper_than_short_ones() {
    for run in ["a + ", "a, ", "if (a) a; else ", "case 1: "] {
        assert_eq!(codes(&format!("void f() {{ if (a) {} a; }}", run.repeat(20_000))), []);
    }
}

#[test]
fn deep_nesting_is_a_limit() {
    let runs = [
        "(",
        "{",
        "-",
        "a = ",
        "a ? a : ",
        "(int)",
        "sizeof ",
        "a[",
        "f(",
        "if (a) ",
        "for (;;) ",
        "({",
        "struct s { ",
        "typeof(",
        "(int[]){",
        "enum { a = (",
        "int a(",
        "__attribute__((aligned(",
    ];
    for run in runs {
        assert_eq!(codes(&format!("void f() {{ {} }}", run.repeat(1000))), [Code::Limit], "{run}");
    }
    let suffixes =
        format!("int x = {}a{};", "(".repeat(100), format!("){}", ".x".repeat(100)).repeat(100));
    let arguments = format!("#define F(x) x\n{}{}", "F(".repeat(300), ")".repeat(300));
    let condition = format!("#if {}\n#endif", "(".repeat(1000));
    for text in [suffixes, arguments, condition, "#include \"main.cl\"".into()] {
        assert_eq!(codes(&text), [Code::Limit]);
    }
}

#[test]
fn runaway_macros_are_a_limit() {
    let doubling = |body: &str| {
        format!("#define J(x) x ## x\n#define D(x) {body}\n{}a{}", "D(".repeat(40), ")".repeat(40))
    };
    assert_eq!(codes(&doubling("x x")), [Code::Limit]);
    assert_eq!(
        codes(&format!("#define S \"{}\"\n{}", "a".repeat(1 << 20), "S ".repeat(99))),
        [Code::Limit]
    );
    assert_eq!(codes(&doubling("J(x)")), [Code::Limit]);
}
