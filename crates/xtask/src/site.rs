//! `cargo xtask site`: the playground as static files.

use crate::shell::Run;
use crate::toolchain::{WASM, WASM_TARGET_DIR, npm, wasm_cargo};
use anyhow::Result;
use std::fs;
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
    fs::copy(Path::new(BINDINGS).join("web_bg.wasm"), "dist/clport.wasm")?;
    fs::copy("index.html", "dist/index.html")?;
    fs::copy("web/icon.svg", "dist/icon.svg")?;
    eprintln!("the playground is in dist/");
    Ok(())
}
