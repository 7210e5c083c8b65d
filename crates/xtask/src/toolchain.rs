//! The tools that build the page: a Rust that targets wasm32, and the npm packages.

use crate::cache;
use crate::shell::{Run, command, find, retry};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub const WASM: &str = "wasm32-unknown-unknown";
/// Apart from native builds, which another version of Rust may make.
pub const WASM_TARGET_DIR: &str = "target/wasm";
const CONDA_RUST: &str = "1.96.0";

/// `cargo SUBCOMMAND` for `packages`, on wasm32.
pub fn wasm_cargo(subcommand: &str, packages: &[&str]) -> Result<Command> {
    let mut cargo = match wasm_prefix()? {
        None => command("cargo", subcommand),
        Some(prefix) => {
            let bin = prefix.join("bin");
            let inherited = env::var_os("PATH").unwrap_or_default();
            let path = std::iter::once(bin.clone()).chain(env::split_paths(&inherited));
            // Cargo would look for clippy among rustup's programs first.
            let program = if subcommand == "clippy" { "cargo-clippy" } else { "cargo" };
            let mut cargo = command(bin.join(program), subcommand);
            cargo.env("PATH", env::join_paths(path)?).env("CARGO", bin.join("cargo"));
            cargo
        }
    };
    cargo.args(packages.iter().flat_map(|package| ["-p", package]));
    cargo.args(["--target", WASM, "--target-dir", WASM_TARGET_DIR]);
    Ok(cargo)
}

/// Where a Rust for wasm32 is installed; `None` if the one on `PATH` will do.
fn wasm_prefix() -> Result<Option<PathBuf>> {
    if let Some(prefix) = env::var_os("CLPORT_WASM_TOOLCHAIN").map(PathBuf::from) {
        let found = prefix.join("bin").is_dir();
        ensure!(found, "CLPORT_WASM_TOOLCHAIN names {}, which has no bin/", prefix.display());
        return Ok(Some(prefix));
    }
    let libraries = command("rustc", "--print target-libdir --target").arg(WASM).read();
    if libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(None);
    }
    let name = format!("rust-{CONDA_RUST}-wasm32");
    if cache::installed(&name).is_none() && command("rustup", "target add").arg(WASM).run().is_ok()
    {
        return Ok(None);
    }
    let packages = format!("rust={CONDA_RUST} rust-std-{WASM}={CONDA_RUST}");
    cache::conda(&name, &packages, &format!("run `rustup target add {WASM}`")).map(Some)
}

/// `npm ARGS`, once the locked packages are installed.
pub fn npm(args: &str) -> Result<Command> {
    ensure!(find("npm").is_some(), "npm is missing: install Node.js 20 or later");
    let (lock, stamp) = (fs::read("package-lock.json")?, "node_modules/.installed-lock");
    if fs::read(stamp).ok().as_ref() != Some(&lock) {
        retry(|| command("npm", "ci --include=dev --no-audit --no-fund").run())?;
        fs::write(stamp, lock)?;
    }
    Ok(command("npm", args))
}
