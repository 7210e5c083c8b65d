//! `cargo xtask site`: the playground as static files.

use crate::shell::Run;
use crate::toolchain::{WASM, WASM_TARGET_DIR, npm, wasm_cargo};
use anyhow::Result;
use lzma_rust2::{CheckType, XzOptions, XzWriter};
use std::fs;
use std::io::Write;
use std::path::Path;
use wasm_bindgen_cli_support::Bindgen;

/// Where wasm-bindgen's output waits for the bundler; `package.json` names it too.
const BINDINGS: &str = "target/bindings";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// Builds in seconds, and keeps function names for stack traces.
    Quick,
    Small,
}

pub fn build(profile: Profile) -> Result<()> {
    let mut bundle = npm("run --silent bundle")?;
    let (name, folder) = if profile == Profile::Quick { ("dev", "debug") } else { ("web", "web") };
    wasm_cargo("build")?.args(["--profile", name]).run()?;
    Bindgen::new()
        .input_path(Path::new(WASM_TARGET_DIR).join(WASM).join(folder).join("web.wasm"))
        .web(true)?
        .remove_name_section(profile == Profile::Small)
        .remove_producers_section(true)
        .generate(BINDINGS)?;

    if Path::new("dist").exists() {
        fs::remove_dir_all("dist")?;
    }
    bundle.run()?;
    let module = fs::read(Path::new(BINDINGS).join("web_bg.wasm"))?;
    fs::write("dist/clport.bin", if profile == Profile::Small { xz(&module)? } else { module })?;
    fs::copy("index.html", "dist/index.html")?;
    fs::copy("web/icon.svg", "dist/icon.svg")?;
    eprintln!("the playground is in dist/");
    Ok(())
}

/// Static hosts offer gzip at best, and xz makes the module over a quarter smaller than that.
fn xz(module: &[u8]) -> Result<Vec<u8>> {
    let mut options = XzOptions::with_preset(6);
    options.set_check_sum_type(CheckType::Crc32);
    // WebAssembly is a stream of bytes with no alignment.
    let lzma = &mut options.lzma_options;
    (lzma.pb, lzma.lc, lzma.nice_len) = (0, 4, 273);
    let mut writer = XzWriter::new(Vec::new(), options)?;
    writer.write_all(module)?;
    Ok(writer.finish()?)
}
