//! Running the host program with the layer in place.

use crate::status::Failure;
use crate::{assets, program};
use clport_capture::Spool;
use std::ffi::{OsStr, OsString};
use std::process::Command;

pub fn preloads(is_asked_to: bool) -> bool {
    is_asked_to || !clport_capture::loader_has_layers()
}

/// Runs `command` on our own streams, and gives its exit status as a shell would.
pub fn run(command: &[OsString], spool: &Spool, preload: bool) -> Result<u8, Failure> {
    // A copy, since a bundled layer has no file, and the variables take no path with a space.
    let (content, unwritable) = (assets::layer()?, |error| Failure::io("write the layer", &error));
    let layer = tempfile::NamedTempFile::with_suffix(".so").map_err(unwritable)?.into_temp_path();
    std::fs::write(&layer, content).map_err(unwritable)?;

    let variable = if preload { "LD_PRELOAD" } else { "OPENCL_LAYERS" };
    let others = std::env::var_os(variable).filter(|others| !others.is_empty());
    let layers: Vec<&OsStr> = others.as_deref().into_iter().chain([layer.as_os_str()]).collect();
    let mut host = Command::new(&command[0]);
    host.args(&command[1..]).env(variable, layers.join(OsStr::new(":")));
    program::run(host.env(Spool::VARIABLE, &spool.folder))
}
