//! `cargo xtask site`: the playground as static files.

use crate::shell::{Run, empty_folder};
use crate::toolchain::npm;
use crate::wasm::{self, Profile};
use anyhow::Result;
use lzma_rust2::{CheckType, XzOptions, XzWriter};
use std::fs;
use std::io::Write;
use std::path::Path;

/// Where wasm-bindgen's output waits for the bundler; `package.json` names it too.
const BINDINGS: &str = "target/bindings";

pub fn build(profile: Profile) -> Result<()> {
    // A missing Node.js should show before the long build.
    npm("")?;
    wasm::build(&[wasm::PAGE], profile)?;
    write(profile)
}

/// Writes `dist/` from the module that is built.
pub fn write(profile: Profile) -> Result<()> {
    wasm::bindgen(wasm::PAGE, profile)?.generate(BINDINGS)?;
    empty_folder("dist")?;
    npm("run --silent bundle")?.run()?;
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
