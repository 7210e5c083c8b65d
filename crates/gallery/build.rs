//! Embeds every file of `kernels/`.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The link puts the files into the crate's package; a checkout on Windows may have no links.
    let folder = ["kernels", "../../kernels"].map(Path::new).into_iter().find(|path| path.is_dir());
    let folder = std::path::absolute(folder.ok_or("kernels/ is missing")?)?;
    println!("cargo::rerun-if-changed={}", folder.display());

    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut table = String::new();
    for entry in entries {
        writeln!(table, "({:?}, include_bytes!({:?})),", entry.file_name(), entry.path())?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), format!("&[{table}]"))?;
    Ok(())
}
