use crate::compile;
use clport_front::library;
use clport_ir::{Module, walk_exprs};

#[test]
fn the_whole_library_lowers_to_valid_ir_with_no_spans() {
    for address_bits in [32, 64] {
        let mut module = Module::new(address_bits);
        for name in library::names() {
            let is_function = library::link(&mut module, name).is_some();
            assert!(is_function || module.globals.iter().any(|(_, it)| it.name == name), "{name}");
        }
        clport_ir::verify(&module).unwrap_or_else(|fault| panic!("{fault}"));
        for (_, function) in module.functions.iter() {
            assert!(function.library);
            walk_exprs(&function.body, &mut |node| assert!(node.span.is_none()));
        }
    }
}

#[test]
fn linking_adds_nothing_twice() {
    let mut module = compile("float f(float x) { return sin(x); }", 32).module.unwrap();
    let before = (module.functions.len(), module.globals.len());
    let linked = library::link(&mut module, "sin_f32").unwrap();
    assert_eq!(module.functions[linked].name, "sin_f32");
    assert_eq!((module.functions.len(), module.globals.len()), before);

    library::link(&mut module, "cos_f32").unwrap();
    assert_eq!(module.globals.len(), before.1);
    assert_eq!(library::link(&mut module, "no_such_f32"), None);
}

#[test]
fn the_users_names_macros_and_options_do_not_reach_the_library() {
    let library_text = |text: &str| {
        let module = compile(text, 32).module.unwrap();
        let own = module.functions.iter().filter(|(_, function)| function.library);
        own.map(|(_, function)| module.display(function).to_string()).collect::<String>()
    };
    let user = "double f(double x) { return exp(x); }";
    let hostile = "// options: -cl-single-precision-constant -Dx=y -DLOG2E=3
                   #define mad(a, b, c) 0
                   double exp_f64(double r) { return r; }";
    assert!(library_text(user).contains("fn exp_f64"));
    assert_eq!(library_text(&format!("{hostile}\n{user}")), library_text(user));
}

#[test]
fn the_library_is_hidden_from_the_user() {
    let compiled = compile("float f(float x) { return sin_f32(x); }", 32);
    assert_eq!(compiled.diagnostics[0].code.name(), "undeclared");
}
