//! Prints the IR of each `.cl` file named, after verifying it. Other arguments are build options.
//!
//! `cargo run -p clport-front --example ir -- kernel.cl -DN=4`

use clport_front::{BuildOptions, Options, compile};
use clport_source::Sources;
use std::{error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let (paths, flags): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|it| it.ends_with(".cl"));
    let build = BuildOptions::parse(&flags.join(" ")).map_err(|fault| fault.message)?;
    let options = Options { build, address_bits: 64 };
    let read =
        |path: &str| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    for path in paths {
        let mut sources = Sources::default();
        let includes = &mut |path: &str| read(path).ok();
        let (module, diagnostics) = compile(&path, &read(&path)?, &options, includes, &mut sources);
        for diagnostic in diagnostics {
            let file =
                diagnostic.span().and_then(|span| Some((sources.file(span.file)?, span.start)));
            let (name, line) = file.map_or((&path, 0), |(file, at)| (&file.name, file.line_of(at)));
            eprintln!("{name}:{line}: {:?}: {}", diagnostic.severity, diagnostic.message);
        }
        if let Some(module) = module {
            print!("{module}");
            clport_ir::verify(&module).map_err(|fault| format!("{path}: {fault}"))?;
        }
    }
    Ok(())
}
