//! A `build.rs` that translates a source, for the crate to load with
//! `include_str!(concat!(env!("OUT_DIR"), "/twice.wgsl"))`.

use clport_core::{Files, TranslateOptions, translate};
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Includes come through here too, so Cargo hears of every file.
    let files = |path: &str| {
        let bytes = fs::read(path).map_err(|error| error.to_string())?;
        println!("cargo::rerun-if-changed={path}");
        Ok(bytes)
    };
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/twice.cl");
    let source = String::from_utf8(files.read(path)?)?;
    let options = TranslateOptions { optimize: true, ..TranslateOptions::default() };
    let translation = translate(path, &source, &files, &options);
    for diagnostic in &translation.diagnostics {
        let level = if diagnostic.is_error() { "error" } else { "warning" };
        println!("cargo::{level}={diagnostic}");
    }
    for shader in translation.into_result()? {
        fs::write(out_dir().join(format!("{}.wgsl", shader.manifest.kernel)), shader.wgsl)?;
    }
    Ok(())
}

/// Cargo names one for a build script, but not for an example.
fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").map_or_else(env::temp_dir, PathBuf::from)
}

#[test]
fn runs() {
    main().unwrap();
    let wgsl = fs::read_to_string(out_dir().join("twice.wgsl")).unwrap();
    assert!(wgsl.contains("fn twice("));
}
