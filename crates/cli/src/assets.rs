//! What `serve` and `capture` need besides this program: the page and the layer. With the feature
//! `bundle` they are inside it; otherwise they lie near it, as in a checkout or a release archive.

use crate::status::Failure;
use std::borrow::Cow;
use std::collections::HashMap;

pub type Content = Cow<'static, [u8]>;

/// The playground's files, by path.
pub fn page() -> Result<HashMap<String, Content>, Failure> {
    source::page().ok_or_else(|| missing("the playground's page", "cargo xtask site"))
}

/// The shared library that records a host program.
#[cfg(target_os = "linux")]
pub fn layer() -> Result<Content, Failure> {
    source::layer().ok_or_else(|| missing("the capture layer", "cargo build --release"))
}

fn missing(what: &str, command: &str) -> Failure {
    Failure::wrong_call(
        format!("{what} is not beside this program"),
        format!("in a checkout, run `{command}`; with `cargo install`, add `--features bundle`"),
    )
}

#[cfg(feature = "bundle")]
mod source {
    use super::{Content, HashMap};

    const PAGE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/page.rs"));

    pub fn page() -> Option<HashMap<String, Content>> {
        Some(PAGE.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect())
    }

    #[cfg(target_os = "linux")]
    pub fn layer() -> Option<Content> {
        Some(include_bytes!(env!("CLPORT_LAYER")).into())
    }
}

#[cfg(not(feature = "bundle"))]
mod source {
    use super::{Content, HashMap};
    use std::fs;
    use std::path::{Path, PathBuf};

    fn beside_program(path: &str) -> Option<PathBuf> {
        Some(std::env::current_exe().and_then(fs::canonicalize).ok()?.parent()?.join(path))
    }

    pub fn page() -> Option<HashMap<String, Content>> {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../dist");
        let folder = match std::env::var_os("CLPORT_DIST") {
            Some(named) => named.into(),
            None => beside_program("dist").filter(|folder| folder.is_dir()).unwrap_or(checkout),
        };
        let files = fs::read_dir(folder).ok()?.flatten().filter_map(|file| {
            Some((file.file_name().into_string().ok()?, fs::read(file.path()).ok()?.into()))
        });
        Some(files.collect::<HashMap<_, _>>()).filter(|files| files.contains_key("index.html"))
    }

    /// Cargo builds it as our dependency, and leaves it in `deps`.
    #[cfg(target_os = "linux")]
    pub fn layer() -> Option<Content> {
        let places = ["deps/libclport_capture.so", "libclport_capture.so"];
        places.into_iter().find_map(|path| fs::read(beside_program(path)?).ok()).map(Content::from)
    }
}
