//! Long and deep sources give shallow IR, or a `limit` diagnostic.

use crate::compile;
use clport_ir::{Expr, Stmt, walk_stmts};

fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn expr_depth(expr: &Expr) -> usize {
    let mut deepest = 0;
    expr.operands(|operand| deepest = deepest.max(expr_depth(operand)));
    deepest + 1
}

fn block_depth(block: &[Stmt]) -> usize {
    let mut deepest = 0;
    block.iter().for_each(|stmt| stmt.blocks(|inner| deepest = deepest.max(block_depth(inner))));
    deepest + 1
}

fn assert_shallow(statements: &str) {
    let text =
        format!("int g(int *p) {{ return ++*p; }} int f(int x) {{ {statements} return x; }}");
    let compiled = compile(&text, 32);
    let module = compiled.module.unwrap_or_else(|| panic!("{:?}", compiled.diagnostics));
    for (_, function) in module.functions.iter() {
        assert!(block_depth(&function.body) <= 32);
        walk_stmts(&function.body, &mut |stmt| stmt.exprs(|expr| assert!(expr_depth(expr) <= 64)));
    }
}

#[test]
fn long_expressions_stay_shallow() {
    assert_shallow(&format!("x = x{};", " + x * 3".repeat(5000)));
    assert_shallow(&format!("x = x{};", " && x > 2".repeat(5000)));
    assert_shallow(&format!("x = x{};", " || g(&x)".repeat(2000)));
    assert_shallow(&format!("x = {}x{};", "(x - ".repeat(70), ")".repeat(70)));
    assert_shallow(&format!("const int n = 1; int a[n{}];", " + n".repeat(500)));
}

#[test]
fn long_runs_of_branches_stay_shallow() {
    assert_shallow(&numbered(2000, |i| format!("if (x == {i}) x++; else ")));
    assert_shallow(&format!("switch (x) {{ {} }}", numbered(2000, |i| format!("case {i}: x++;"))));
    assert_shallow(&format!("{} end:;", "if (g(&x)) goto end;".repeat(2000)));
    assert_shallow(&numbered(500, |i| format!("s{i}: if (g(&x)) goto s{};", (i * 7 + 3) % 500)));
}

#[test]
fn a_long_chain_of_calls_needs_no_stack() {
    let prototypes = numbered(10_001, |i| format!("int f{i}(int x);"));
    let bodies = numbered(10_000, |i| format!("int f{i}(int x) {{ return f{}(x); }}", i + 1));
    let text = format!("{prototypes} {bodies} int f10000(int x) {{ return x; }}");
    let module = compile(&text, 32).module.unwrap();
    assert!(module.functions.iter().all(|(_, function)| function.pure));
}

#[test]
fn huge_types_and_values_are_refused() {
    let pointers = numbered(100, |i| format!("typedef t{i} *t{};", i + 1));
    let records = numbered(100, |i| format!("typedef struct {{ t{i} a; }} t{};", i + 1));
    let doubled = numbered(40, |i| format!("typedef struct {{ t{i} a, b; }} t{};", i + 1));
    let chain = numbered(300, |i| format!("__constant void *__constant p{} = &p{i};", i + 1));
    for text in [
        &format!("__constant int p0 = 1; {chain}"),
        "__constant char a[1000000000] = { 1 };",
        "__constant char a[1000000000] = \"a\";",
        "__constant char a[1000000000] = { 0 };",
        "void f() { union { char a, b[1000000000]; } u = { 1 }; }",
        "void f() { (int[200000000]){ 1 }; }",
        "void f() { printf(\"%4096d\", 1); }",
        &format!("__constant char *__constant a = \"{}\";", "a".repeat((1 << 20) + 1)),
        &format!("typedef struct {{}} t0; {doubled}"),
        "typedef char big[1L << 40];",
        "struct s { char a[1 << 30], b[1 << 30]; };",
        "__constant int a[] = { [200000000] = 1 };",
        "__constant int a[2000][2000] = { [0 ... 1999] = { [0 ... 1999] = 1 } };",
        "void f(long x) { switch (x) { case 0 ... 1L << 50: break; } }",
        &format!("typedef int t0; {pointers}"),
        &format!("typedef int t0; {records}"),
    ] {
        assert_eq!(compile(text, 32).diagnostics[0].code.name(), "limit", "{text}");
    }
}

#[test]
fn errors_stop_at_a_hundred() {
    let text = format!("void f() {{ {} }}", numbered(500, |i| format!("missing{i} = 1;")));
    let diagnostics = compile(&text, 32).diagnostics;
    assert_eq!(diagnostics.iter().filter(|it| it.is_error()).count(), 100);
    assert_eq!(diagnostics.last().unwrap().code.name(), "limit");
}
