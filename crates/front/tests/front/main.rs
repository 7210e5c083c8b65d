mod diagnostics;
mod ir;
mod library;
mod limits;
mod link;
mod refusals;
mod transit;

use clport_front::{BuildOptions, NoIncludes, Options};
use clport_ir::Module;
use clport_source::{Diagnostic, Sources};
use std::fs;
use std::path::{Path, PathBuf};

struct Compiled {
    module: Option<Module>,
    diagnostics: Vec<Diagnostic>,
    sources: Sources,
}

/// Compiles and verifies `text`. A first line of `// options: …` gives its build options.
fn compile(text: &str, address_bits: u32) -> Compiled {
    let flags = text.lines().next().and_then(|line| line.strip_prefix("// options: "));
    let options =
        Options { build: BuildOptions::parse(flags.unwrap_or("")).unwrap(), address_bits };
    let mut sources = Sources::default();
    let (module, mut diagnostics) =
        clport_front::compile("test.cl", text, &options, &mut NoIncludes, &mut sources);
    if let Some(Err(fault)) = module.as_ref().map(clport_ir::verify) {
        panic!("{fault}");
    }
    diagnostics.extend(module.iter().flat_map(|it| &it.refused).map(|it| it.error.clone()));
    Compiled { module, diagnostics, sources }
}

/// The path and text of each `.cl` file in one of the test folders.
fn sources_in(folder: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/front").join(folder);
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let sources = paths.filter(|path| path.extension().is_some_and(|it| it == "cl"));
    let sources: Vec<_> =
        sources.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect();
    assert!(!sources.is_empty());
    sources
}
