//! With the feature `bundle`, builds the page and the capture layer for `src/assets.rs` to embed.
//! `CLPORT_DIST` names a page that is built already.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if !cfg!(feature = "bundle") {
        return Ok(());
    }
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    if !root.join("web").is_dir() {
        return Err("`bundle` needs the whole repository: install with `--git` or `--path`".into());
    }
    for input in ["crates", "index.html", "kernels", "web"] {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    println!("cargo::rerun-if-env-changed=CLPORT_DIST");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    embed_page(&root, &out)?;
    if env::var("CARGO_CFG_TARGET_OS")? == "linux" {
        let target = env::var("TARGET")?;
        cargo(&root, &out, &["build", "--release", "-p", "clport-capture", "--target", &target])?;
        let layer = out.join("target").join(target).join("release/libclport_capture.so");
        println!("cargo::rustc-env=CLPORT_LAYER={}", layer.display());
    }
    Ok(())
}

fn embed_page(root: &Path, out: &Path) -> Result<()> {
    let folder = match env::var_os("CLPORT_DIST") {
        Some(built) => root.join(built),
        None => {
            cargo(root, out, &["run", "-p", "xtask", "--", "site"]).map(|()| root.join("dist"))?
        }
    };
    let mut entries = String::new();
    for file in fs::read_dir(folder)? {
        let file = file?;
        entries += &format!("({:?}, include_bytes!({:?})),", file.file_name(), file.path());
    }
    Ok(fs::write(out.join("page.rs"), format!("&[{entries}]"))?)
}

fn cargo(root: &Path, out: &Path, args: &[&str]) -> Result<()> {
    let mut cargo = Command::new(env::var("CARGO")?);
    // The build that runs us holds the lock on its own folder, and its compiler may lack wasm32.
    cargo.current_dir(root).args(args).env("CARGO_TARGET_DIR", out.join("target"));
    for inherited in ["RUSTC", "RUSTC_WORKSPACE_WRAPPER", "CARGO_ENCODED_RUSTFLAGS"] {
        cargo.env_remove(inherited);
    }
    let succeeded = cargo.stdout(std::io::stderr()).status()?.success();
    if succeeded { Ok(()) } else { Err(format!("`cargo {}` failed", args.join(" ")).into()) }
}
