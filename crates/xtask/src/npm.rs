//! `cargo xtask npm`: the npm package.

use crate::shell::{Run, empty_folder};
use crate::toolchain::npm;
use crate::wasm::{self, Profile};
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::fs;
use std::path::Path;

const FOLDER: &str = "target/npm";

/// Writes the package from the module that is built, and packs it.
pub fn pack(profile: Profile) -> Result<()> {
    empty_folder(FOLDER)?;
    let package = Path::new(FOLDER).join("package");
    npm("exec -- tsc --project crates/npm --outDir")?.arg(&package).run()?;
    let mut bindgen = wasm::bindgen(wasm::NPM, profile)?;
    let mut output = bindgen.out_name("bindings").reset_state_function(true).generate_output()?;
    fs::write(package.join("bindings.js"), output.js())?;
    let level = if profile == Profile::Small { 9 } else { 1 };
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&output.wasm_mut().emit_wasm(), level);
    let script = format!("export default \"{}\";\n", BASE64_STANDARD.encode(packed));
    fs::write(package.join("packed.js"), script)?;

    fs::copy("crates/npm/package.json", package.join("package.json"))?;
    fs::copy("docs/npm.md", package.join("README.md"))?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(licence, package.join(licence))?;
    }
    npm(concat!("pkg set version=", env!("CARGO_PKG_VERSION")))?.current_dir(&package).run()?;
    npm("pack --silent --pack-destination ..")?.current_dir(&package).run()?;
    eprintln!("the npm package is in {FOLDER}/");
    Ok(())
}
