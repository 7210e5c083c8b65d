//! `cargo xtask site`: the playground as static files.

use crate::shell::{Run, empty_folder};
use crate::toolchain::npm;
use crate::wasm::{self, Profile};
use anyhow::{Result, ensure};
use lzma_rust2::{CheckType, XzOptions, XzWriter};
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
use std::path::Path;

/// Where wasm-bindgen's output waits for the bundler; `package.json` names it too.
const BINDINGS: &str = "target/bindings";

/// Each file that is named by its content, with the files that refer to it. Those come later.
/// The bundler names its own chunks.
const HASHED: [(&str, &[&str]); 5] = [
    ("clport.bin", &["page.js", "index.html"]),
    ("worker.js", &["page.js"]),
    ("page.js", &["index.html"]),
    ("style.css", &["index.html"]),
    ("icon.svg", &["index.html"]),
];

pub fn build(profile: Profile) -> Result<()> {
    // A missing Node.js should show before the long build.
    npm("")?;
    wasm::build(&[wasm::PAGE], profile)?;
    write(profile)
}

/// Writes `dist/` from the module that is built.
pub fn write(profile: Profile) -> Result<()> {
    wasm::bindgen(wasm::PAGE, profile)?.generate(BINDINGS)?;
    empty_folder("dist")?;
    npm("run --silent bundle")?.run()?;
    let module = fs::read(Path::new(BINDINGS).join("web_bg.wasm"))?;
    fs::write("dist/clport.bin", if profile == Profile::Small { xz(&module)? } else { module })?;
    fs::copy("index.html", "dist/index.html")?;
    fs::copy("web/icon.svg", "dist/icon.svg")?;
    name_by_content()?;
    eprintln!("the playground is in dist/");
    Ok(())
}

/// With such names, no cache can hand the page of one release a file of another.
fn name_by_content() -> Result<()> {
    for (name, referrers) in HASHED {
        let (path, mut hasher) = (format!("dist/{name}"), DefaultHasher::new());
        hasher.write(&fs::read(&path)?);
        let hashed = name.replace('.', &format!("-{:016x}.", hasher.finish()));
        fs::rename(path, format!("dist/{hashed}"))?;
        referrers.iter().try_for_each(|referrer| replace_string(referrer, name, &hashed))?;
    }
    let mut files = Vec::new();
    for file in fs::read_dir("dist")? {
        files.push(file?.file_name().to_string_lossy().into_owned());
    }
    files.retain(|name| !["index.html", "offline.js"].contains(&name.as_str()));
    files.sort();
    replace_string("offline.js", "FILES OF THE RELEASE", &files.join(" "))
}

/// Replaces a whole quoted string in one of the site's files.
fn replace_string(file: &str, old: &str, new: &str) -> Result<()> {
    let (path, old) = (format!("dist/{file}"), format!("\"{old}\""));
    let text = fs::read_to_string(&path)?;
    ensure!(text.contains(&old), "{path} does not hold {old}");
    Ok(fs::write(path, text.replace(&old, &format!("\"{new}\"")))?)
}

/// Static hosts offer gzip at best, and xz makes the module over a quarter smaller than that.
fn xz(module: &[u8]) -> Result<Vec<u8>> {
    let mut options = XzOptions::with_preset(6);
    options.set_check_sum_type(CheckType::Crc32);
    // WebAssembly is a stream of bytes with no alignment.
    let lzma = &mut options.lzma_options;
    (lzma.pb, lzma.lc, lzma.nice_len) = (0, 4, 273);
    let mut writer = XzWriter::new(Vec::new(), options)?;
    writer.write_all(module)?;
    Ok(writer.finish()?)
}
