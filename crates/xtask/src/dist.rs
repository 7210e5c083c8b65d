//! `cargo xtask dist`: a release archive for this machine's platform.

use crate::shell::{Run, cargo, command, empty_folder};
use crate::site;
use crate::wasm::Profile;
use anyhow::Result;
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The program holds the page and the capture layer, so it can be moved anywhere.
pub fn archive() -> Result<()> {
    let page = match env::var_os("CLPORT_DIST") {
        Some(built) => PathBuf::from(built),
        None => site::build(Profile::Small).map(|()| "dist".into())?,
    };
    cargo("build --release --locked -p clport --features bundle --target-dir target")
        .env("CLPORT_DIST", page)
        .run()?;

    let name = format!("clport-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let (stage, program) = (Path::new("target/dist").join(&name), format!("clport{EXE_SUFFIX}"));
    empty_folder(&stage)?;
    fs::copy(Path::new("target/release").join(&program), stage.join(&program))?;
    for part in ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "docs"] {
        copy(Path::new(part), &stage.join(part))?;
    }
    command("tar", &format!("-czf target/dist/{name}.tar.gz -C target/dist {name}")).run()?;
    eprintln!("the archive is target/dist/{name}.tar.gz");
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_file() {
        fs::copy(from, to)?;
        return Ok(());
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        copy(&entry.path(), &to.join(entry.file_name()))?;
    }
    Ok(())
}
