//! Running other programs.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask lies in crates/")
}

/// `program` with the space-separated `args`.
pub fn command(program: impl AsRef<Path>, args: &str) -> Command {
    let program = program.as_ref();
    // Windows finds `npm.cmd` only by its full name.
    let mut command = Command::new(find(program).as_deref().unwrap_or(program));
    command.args(args.split_whitespace());
    command
}

pub fn cargo(args: &str) -> Command {
    command("cargo", args)
}

/// Makes the folder, with nothing in it.
pub fn empty_folder(folder: impl AsRef<Path>) -> Result<()> {
    if folder.as_ref().exists() {
        std::fs::remove_dir_all(&folder)?;
    }
    Ok(std::fs::create_dir_all(folder)?)
}

/// The program of this name on `PATH`.
pub fn find(name: impl AsRef<Path>) -> Option<PathBuf> {
    let extensions: &[&str] = if cfg!(windows) { &["exe", "cmd"] } else { &[""] };
    std::env::split_paths(&std::env::var_os("PATH")?)
        .flat_map(|folder| {
            let path = folder.join(&name);
            extensions.iter().map(move |extension| path.with_added_extension(extension))
        })
        .find(|path| path.is_file())
}

pub trait Run {
    /// Shows the command and runs it; a failure is an error.
    fn run(&mut self) -> Result<()>;
    /// What the command prints, if it starts and succeeds.
    fn read(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let program = Path::new(self.get_program()).file_name().unwrap_or_default();
        let words = std::iter::once(program).chain(self.get_args());
        let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        eprintln!("$ {line}");
        let status = self.status().with_context(|| format!("cannot start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }

    fn read(&mut self) -> Option<String> {
        let output = self.stderr(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// For steps that download: a registry's passing fault should not end a long run.
pub fn retry(mut step: impl FnMut() -> Result<()>) -> Result<()> {
    for seconds in [5, 20] {
        let Err(error) = step() else { return Ok(()) };
        eprintln!("{error}; trying again in {seconds} s");
        std::thread::sleep(std::time::Duration::from_secs(seconds));
    }
    step()
}
