use clport_syntax::BuildOptions;

#[test]
fn values_may_be_attached_separate_or_quoted() {
    let text = r#"-DA -D B=2 -DT="unsigned int" '-DF(x)=x + 1' -DC='c' -UA -I "my dir" -IC:\inc"#;
    let options = BuildOptions::parse(text).unwrap();
    let defines: Vec<_> =
        options.defines.iter().map(|(name, body)| (&**name, body.as_deref())).collect();
    let bodies = [("A", "1"), ("B", "2"), ("T", "unsigned int"), ("F(x)", "x + 1"), ("C", "'c'")];
    assert_eq!(defines[..5], bodies.map(|(name, body)| (name, Some(body))));
    assert_eq!(defines[5], ("A", None));
    assert_eq!(options.include_dirs, ["my dir", r"C:\inc"]);
}

#[test]
fn flags_are_read_or_refused() {
    let options =
        BuildOptions::parse("-cl-fast-relaxed-math -cl-mad-enable -cl-std=CL2.0 -w").unwrap();
    assert!(options.fast_relaxed_math && options.no_warnings && options.standard == Some(200));
    let error = BuildOptions::parse("-cl-fast-relaxed-maths").unwrap_err();
    assert_eq!(error.hints, ["did you mean `-cl-fast-relaxed-math`?"]);
    for text in ["-D", "-D=1", "-I \"open", "-cl-std=CLC++"] {
        assert!(BuildOptions::parse(text).is_err(), "{text}");
    }
}
