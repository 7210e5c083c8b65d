//! The WebAssembly modules: the playground's and the npm package's.

use crate::shell::Run;
use crate::toolchain::{WASM, WASM_TARGET_DIR, wasm_cargo};
use anyhow::Result;
use std::path::Path;
use wasm_bindgen_cli_support::Bindgen;

/// The page's packages, each with the name that `web/host/modules.ts` loads it by.
pub const MODULES: [(&str, &str); 4] =
    [("web", "clport"), ("web-export", "export"), ("web-jpeg", "jpeg"), ("web-program", "program")];
pub const NPM: &str = "clport-npm";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// Builds in seconds, and keeps function names for stack traces.
    Quick,
    Small,
}

pub fn all_packages() -> Vec<&'static str> {
    MODULES.iter().map(|(package, _)| *package).chain([NPM]).collect()
}

/// Packages that are built together share all their dependencies, and link side by side.
pub fn build(packages: &[&str], profile: Profile) -> Result<()> {
    let name = if profile == Profile::Quick { "dev" } else { "web" };
    wasm_cargo("build", packages)?.args(["--profile", name]).run()
}

/// wasm-bindgen, set to read the module that [`build`] made of `package`.
pub fn bindgen(package: &str, profile: Profile) -> Result<Bindgen> {
    let folder = if profile == Profile::Quick { "debug" } else { "web" };
    let file = format!("{}.wasm", package.replace('-', "_"));
    let mut bindgen = Bindgen::new();
    bindgen
        .input_path(Path::new(WASM_TARGET_DIR).join(WASM).join(folder).join(file))
        .web(true)?
        .remove_name_section(profile == Profile::Small)
        .remove_producers_section(true);
    Ok(bindgen)
}
