//! `cargo xtask dist`: a release archive for this machine's platform.

use crate::shell::{Run, cargo, command};
use crate::site::{self, Profile};
use anyhow::Result;
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::Path;

/// The program finds the page and the capture layer beside itself.
pub fn archive() -> Result<()> {
    site::build(Profile::Small)?;
    cargo("build --release --locked -p clport -p clport-capture").run()?;

    let name = format!("clport-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let stage = Path::new("target/dist").join(&name);
    if stage.exists() {
        fs::remove_dir_all(&stage)?;
    }
    fs::create_dir_all(&stage)?;
    let layer = cfg!(target_os = "linux").then(|| "libclport_capture.so".to_owned());
    for built in std::iter::once(format!("clport{EXE_SUFFIX}")).chain(layer) {
        fs::copy(Path::new("target/release").join(&built), stage.join(&built))?;
    }
    for part in ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "dist", "docs", "kernels"] {
        copy(Path::new(part), &stage.join(part))?;
    }
    command("tar", &format!("-czf target/dist/{name}.tar.gz -C target/dist {name}")).run()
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
