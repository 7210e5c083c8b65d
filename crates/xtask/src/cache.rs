//! Tools that are downloaded once for each user, and outlive `target/`.

use crate::shell::{Run, command, find, retry};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The folder of the tool `name`, whether or not it is installed.
fn folder(name: &str) -> Result<PathBuf> {
    let base = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().find_map(env::var_os);
    let base = base.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(base.context("no cache folder: set XDG_CACHE_HOME")?.join("clport-xtask").join(name))
}

/// Written last, so that an interrupted installation is not taken for a whole one.
const COMPLETE: &str = ".complete";

pub fn installed(name: &str) -> Option<PathBuf> {
    folder(name).ok().filter(|folder| folder.join(COMPLETE).exists())
}

/// The folder of the tool `name`, which `install` creates unless it has before.
pub fn tool(name: &str, install: impl Fn(&Path) -> Result<()>) -> Result<PathBuf> {
    if let Some(folder) = installed(name) {
        return Ok(folder);
    }
    let folder = folder(name)?;
    retry(|| {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        install(&folder)
    })?;
    fs::write(folder.join(COMPLETE), "")?;
    Ok(folder)
}

/// A prefix with the space-separated `packages` of conda-forge. `otherwise` says how to do without.
pub fn conda(name: &str, packages: &str, otherwise: &str) -> Result<PathBuf> {
    ensure!(
        installed(name).is_some() || find("micromamba").is_some(),
        "{name} is missing: {otherwise}, or install micromamba so that it can be fetched"
    );
    tool(name, |prefix| {
        let args = format!("create --yes --quiet --channel conda-forge {packages} --prefix");
        command("micromamba", &args).arg(prefix).run()
    })
}
