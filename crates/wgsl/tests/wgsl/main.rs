//! Each `kernels/NAME.cl` must translate to `kernels/NAME.wgsl`, and naga must accept that.
//! `CLPORT_BLESS=1` rewrites the `.wgsl` files. A name that starts with `native` has 64-bit types.

use clport_front::{BuildOptions, NoIncludes, compile};
use clport_wgsl::{Options, Target, translate, validate};
use libtest_mimic::{Arguments, Failed, Trial};
use std::path::Path;
use std::{env, fs};

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wgsl/kernels");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let kernels = paths.filter(|path| path.extension().is_some_and(|extension| extension == "cl"));
    let trials = kernels.map(|path| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        Trial::test(name.clone(), move || check(&path, name.starts_with("native")))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit()
}

fn check(path: &Path, native: bool) -> Result<(), Failed> {
    let front = clport_front::Options { build: BuildOptions::default(), address_bits: 64 };
    let source = fs::read_to_string(path)?;
    let (module, diagnostics) =
        compile("a.cl", &source, &front, &mut NoIncludes, &mut Default::default());
    let module = module.ok_or_else(|| format!("{diagnostics:#?}"))?;
    let target = Target { int64: native, float64: native, ..Target::default() };
    let shader = translate(&module, &module.kernels[0], &Options { target, ..Options::default() });
    let wgsl = shader.map_err(|error| error.message)?.wgsl;
    validate(&wgsl).map_err(|error| error.hints.join("\n"))?;
    let expected = path.with_extension("wgsl");
    if env::var_os("CLPORT_BLESS").is_some() {
        fs::write(&expected, &wgsl)?;
    }
    if fs::read_to_string(expected)? == wgsl {
        Ok(())
    } else {
        Err(format!("it now gives:\n{wgsl}").into())
    }
}
