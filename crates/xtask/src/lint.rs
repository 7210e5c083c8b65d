//! `cargo xtask lint`: formatting, lints and types.

use crate::cache;
use crate::shell::{Run, cargo, command};
use crate::toolchain::{npm, wasm_cargo};
use anyhow::{Context, Result};

const PYTHON_TOOLS: [&str; 2] = ["ruff==0.17.8", "mypy==2.5.0"];

pub fn all() -> Result<()> {
    cargo("fmt --all --check").run()?;
    npm("run --silent lint")?.run()?;
    python()?;
    cargo("clippy --workspace --all-targets -- -D warnings").run()?;
    wasm_cargo("clippy")?.args(["--all-targets", "--", "-D", "warnings"]).run()
}

fn python() -> Result<()> {
    let listed = command("git", "ls-files *.py").read().context("git cannot list the files")?;
    let scripts: Vec<&str> = listed.lines().collect();
    if scripts.is_empty() {
        return Ok(());
    }
    let bin = if cfg!(windows) { "Scripts" } else { "bin" };
    let tools = cache::tool(&PYTHON_TOOLS.join("-").replace("==", "-"), |folder| {
        command("python3", "-m venv").arg(folder).run()?;
        command(folder.join(bin).join("pip"), "install --quiet").args(PYTHON_TOOLS).run()
    })?;
    let tool = |name, args| command(tools.join(bin).join(name), args).args(&scripts).run();
    tool("ruff", "check --no-cache")?;
    tool("mypy", "--strict --ignore-missing-imports --cache-dir target/mypy")
}
