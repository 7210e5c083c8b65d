//! With the feature `embed`, builds this crate a second time, as the shared library that `LAYER`
//! holds. `cargo install` copies nothing but programs, and stable Cargo has no other way to hand
//! one crate's shared library to another.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=Cargo.toml");
    if !cfg!(feature = "embed") || env::var("CARGO_CFG_TARGET_OS")? != "linux" {
        return Ok(());
    }
    let (out, target) = (PathBuf::from(env::var("OUT_DIR")?), env::var("TARGET")?);
    let embedded = out.join("layer.so");
    // Such a target cannot make shared libraries.
    if env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default().contains("crt-static") {
        return Ok(fs::write(embedded, [])?);
    }

    let (profile, mut cargo) = (env::var("PROFILE")?, Command::new(env::var("CARGO")?));
    cargo.args(["rustc", "--lib", "--crate-type=cdylib", "--target", &target]);
    cargo.args((profile == "release").then_some("--release")).args(["--", "-Cstrip=symbols"]);
    cargo.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    // The build that runs us holds the lock on its own folders.
    cargo.envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, &out)));
    cargo.env_remove("RUSTC_WORKSPACE_WRAPPER").stdout(std::io::stderr());
    if !cargo.status()?.success() {
        return Err("the capture layer does not build".into());
    }
    fs::copy(out.join(target).join(profile).join("libclport_capture.so"), embedded)?;
    Ok(())
}
