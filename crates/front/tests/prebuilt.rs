//! A process of its own, since installing the prebuilt library cannot be undone.

use clport_front::{BuildOptions, NoIncludes, Options, compile, compile_lazily, library};
use clport_ir::Module;

const SOURCE: &str = "
    kernel void k(read_only image2d_t image, global float4 *x, global double *y) {
        x[0] = fmax(sin(read_imagef(image, (int2)0)), isnan(x[1].x));
        y[0] = pow(y[1], y[2]);
    }";

/// Every function and table, in no order but that of their text.
fn contents(module: &Module) -> Vec<String> {
    clport_ir::verify(module).unwrap_or_else(|fault| panic!("{fault}"));
    let functions = module.functions.iter().map(|(_, it)| module.display(it).to_string());
    let tables =
        module.globals.iter().map(|(_, it)| format!("{} {}", it.name, module.types.name(it.ty)));
    let mut contents: Vec<String> = functions.chain(tables).collect();
    contents.sort();
    contents
}

fn each_function_and_a_program() -> Vec<Vec<String>> {
    let mut modules = Vec::new();
    for address_bits in [32, 64] {
        for name in library::names() {
            let mut module = Module::new(address_bits);
            modules.extend(library::link(&mut module, name).map(|_| module));
        }
        let options = Options { build: BuildOptions::default(), address_bits };
        modules.push(
            compile("k.cl", SOURCE, &options, &mut NoIncludes, &mut Default::default()).0.unwrap(),
        );
    }
    modules.iter().map(contents).collect()
}

#[test]
fn the_prebuilt_library_is_what_its_source_lowers_to() {
    let lowered = each_function_and_a_program();
    library::install(library::prebuild().unwrap().leak());
    let read = each_function_and_a_program();
    assert_eq!(read.len(), lowered.len());
    read.iter().zip(&lowered).for_each(|(read, lowered)| assert_eq!(read, lowered));

    let options = Options { build: BuildOptions::default(), address_bits: 64 };
    let (module, _) =
        compile_lazily("k.cl", SOURCE, &options, &mut NoIncludes, &mut Default::default());
    let mut module = module.unwrap();
    assert!(module.functions.iter().any(|(_, it)| it.name == "pow_f64" && it.body.is_empty()));
    library::fill_in(&mut module);
    assert_eq!(Some(&contents(&module)), lowered.last());
}
