//! The files that `serve` and `capture` hand out: the playground's page, and the layer.

use crate::status::Failure;
use std::borrow::Cow;
use std::collections::HashMap;

pub type Content = Cow<'static, [u8]>;

/// The shared library that records a host program.
#[cfg(target_os = "linux")]
pub fn layer() -> Result<&'static [u8], Failure> {
    Some(clport_capture::LAYER).filter(|layer| !layer.is_empty()).ok_or_else(|| {
        Failure::wrong_call("a static build has no capture layer", "build without `crt-static`")
    })
}

/// The playground's files, by path.
#[cfg(feature = "bundle")]
pub fn page() -> Result<HashMap<String, Content>, Failure> {
    const PAGE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/page.rs"));
    Ok(PAGE.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect())
}

/// The playground's files, by path: from `CLPORT_DIST`, beside this program, or in its checkout.
#[cfg(not(feature = "bundle"))]
pub fn page() -> Result<HashMap<String, Content>, Failure> {
    use std::path::Path;
    use std::{env, fs};

    let program = env::current_exe().and_then(fs::canonicalize);
    let beside = program.ok().map(|it| it.with_file_name("dist")).filter(|it| it.is_dir());
    let checkout = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../dist");
    let folder = env::var_os("CLPORT_DIST").map(Into::into).or(beside).unwrap_or_else(checkout);
    let files = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|file| {
        Some((file.file_name().into_string().ok()?, fs::read(file.path()).ok()?.into()))
    });
    let files: HashMap<_, _> = files.collect();
    if files.contains_key("index.html") {
        return Ok(files);
    }
    Err(Failure::wrong_call(
        "this clport was built without the playground's page",
        "in a checkout, run `cargo xtask site`; with `cargo install`, add `--features bundle`",
    ))
}
