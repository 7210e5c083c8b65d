use clport_job::lift::lift;
use clport_source::{Code, Severity};

#[test]
fn kernels_are_found_however_the_host_spells_them() {
    for host in [
        r#"const char *s = "kernel void k() {\n" /* a */ "  f(\"\x41\101\");\n" "}";"#,
        "char s[] = \"kernel void k() {\\n\\\n  f(\\\"AA\\\");\\n\\\n}\\0\";",
        r#"const char *s[] = { "kernel void k() {\n", "  f(\"AA\");\n", "}" }; char c = '"';"#,
        "auto s = R\"cl(\nkernel void k() {\n  f(\"AA\");\n})cl\";",
        "const char *s = STRINGIFY(\nkernel void k() {\n  f(\"AA\");\n});",
        "#define NL \"\\n\"\nchar *s = \"kernel void k() {\" NL \"  f(\\\"AA\\\");\" NL \"}\";",
        "# it's Python\nprg = cl.Program(ctx, \"\"\"\nkernel void k() {\n  f(\"AA\");\n}\n\"\"\")",
    ] {
        let lifted = lift(host).expect(host);
        assert_eq!(lifted.source, "kernel void k() {\n  f(\"AA\");\n}\n", "{host}");
        assert_eq!(lifted.diagnostics, []);
    }
}

#[test]
fn only_a_host_program_is_lifted() {
    assert!(lift("kernel void k() { printf(\"kernel void j()\"); }").is_none());
    assert!(lift("int main() { puts(\"no kernel here\"); } // \"kernel void k()\"").is_none());
}

#[test]
fn a_comment_with_no_line_break_swallows_the_rest_as_in_c() {
    let lifted = lift(r#"s = "kernel void k() {" "// note;" "}";"#).unwrap();
    assert_eq!(lifted.source, "kernel void k() {// note;}\n");
}

/// Each diagnostic, with the text that it points at.
fn findings(host: &str) -> Vec<(Code, Severity, &str)> {
    let text = |span: clport_source::Span| &host[span.start as usize..span.end as usize];
    let all = lift(host).unwrap().diagnostics;
    all.iter().map(|it| (it.code, it.severity, text(it.span().unwrap()))).collect()
}

#[test]
fn a_nul_and_an_unknown_macro_are_pointed_at() {
    let host = r#"s = "kernel void k() { c = '\0'; d = '\\0'; e = " STR(N) "; }";"#;
    let wanted = [
        (Code::TruncatedSource, Severity::Error, r"\0"),
        (Code::Undeclared, Severity::Error, "STR"),
    ];
    assert_eq!(findings(host), wanted);
}

#[test]
fn arguments_for_local_memory_are_checked() {
    let host = r#"
        s = "kernel void a(global int *g, local int *l) {} kernel void b(local int *l, global int *g) {}";
        ka = clCreateKernel(p, "a", &e); kb = clCreateKernel(p, "b", &e);
        clSetKernelArg(ka, 0, sizeof(cl_mem), &in);
        clSetKernelArg(ka, 1, sizeof(cl_mem), (void *)&tile);
        clSetKernelArg(kb, 0, sizeof(cl_mem), NULL);
        clSetKernelArg(kb, 0, 0, NULL);
        clSetKernelArg(kb, 0, max(n, 1) * sizeof(int), NULL);
        clSetKernelArg(kb, i++, 4, &n);"#;
    let wanted = [
        (Code::Argument, Severity::Error, "(void *)&tile"),
        (Code::Argument, Severity::Warning, "sizeof(cl_mem)"),
        (Code::Argument, Severity::Error, "0"),
    ];
    assert_eq!(findings(host), wanted);
    host.char_indices().for_each(|(at, _)| drop(lift(&host[..at])));
}

const KERNEL: &str = r#""kernel void k() { f(N); }""#;

#[test]
fn the_parts_that_a_host_puts_before_its_kernel_are_kept() {
    for host in [
        r##"char *a = "#define N 4\n", *b = KERNEL; void f() { const char *both[2] = { a, b }; }"##,
        r##"std::string head = "#define N 4\n"; auto all = head + KERNEL;"##,
        "#define HEAD \"#define N 4\\n\"\nconst char *s = HEAD KERNEL;",
        "source = '#define N 4\\n' + KERNEL",
        "head = r\"\"\"#define N 4\n\"\"\"\nbody = KERNEL\nprint('Source: ' + body)\ncl.Program(ctx, head + body)",
    ] {
        let lifted = lift(&host.replace("KERNEL", KERNEL)).unwrap();
        assert_eq!(lifted.source, "#define N 4\nkernel void k() { f(N); }\n", "{host}");
        assert!(lifted.diagnostics.is_empty() && lifted.doubts.is_empty(), "{host}");
    }
    for call in [r#"clBuildProgram(p, 1, &d, "-w -D N=4", 0, 0)"#, "p.build(['-D', 'N=4'])"] {
        let lifted = lift(&format!("s = {KERNEL}; {call};")).unwrap();
        assert!(lifted.source.starts_with("#ifndef N\n#define N 4\n#endif\nkernel"), "{call}");
    }
}

#[test]
fn a_part_that_cannot_be_known_is_pointed_at() {
    for (host, place) in [
        ("#if A\n#define T \"1\"\n#else\n#define T \"2\"\n#endif\ns = KERNEL T;", "T"),
        ("s = header + KERNEL", "header"),
        ("s = KERNEL\nall = read(path) + s", "read"),
        ("s = KERNEL % size", "%"),
        ("s = fKERNEL", "f"),
        ("s = KERNEL\nbuild(s.replace('float', 'double'))", "replace"),
        ("s = KERNEL\n#ifdef A\n\"int a;\"\n#endif\n;", "ifdef"),
    ] {
        let host = host.replace("KERNEL", KERNEL);
        assert_eq!(findings(&host), [(Code::Undeclared, Severity::Error, place)], "{host}");
    }
}

#[test]
fn a_setting_that_the_host_may_make_is_in_doubt() {
    for (rest, names) in [
        (r#"sprintf(options, "-DN=%d -DUNUSED=1", n);"#, &["N"][..]),
        (r##"parts[0] = "#define N 4\n"; parts[1] = s;"##, &["N"]),
        (
            r#"if (quick) options = "-cl-single-precision-constant";"#,
            &["-cl-single-precision-constant"],
        ),
        (r##"all = s; if (quick) all = "#define N 4\n" + s;"##, &["N"]),
        (r#"if (a) clBuildProgram(p, 0, 0, "-DN", 0, 0); else clBuildProgram(p, 0);"#, &["N"]),
        (r#"puts("define N as you like"); clBuildProgram(p, 0, 0, "-w", 0, 0);"#, &[]),
    ] {
        let doubts = lift(&format!("s = {KERNEL}; {rest}")).unwrap().doubts;
        assert_eq!(
            Vec::from_iter(doubts.iter().map(|it| it.name.as_deref().unwrap())),
            names,
            "{rest}"
        );
    }
    let unnamed = r##"s = "#ifdef A\n#endif\nkernel void k() {}"; all << "#define " << name;"##;
    assert_eq!(lift(unnamed).unwrap().doubts[0].name, None);
}
