//! Running the host program with the layer in place.

use crate::status::{Failure, Status};
use crate::{assets, signals};
use clport_capture::Spool;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

/// Runs `command` on our own streams, and gives its exit status as a shell would.
pub fn run(command: &[OsString], spool: &Spool, preload: bool) -> Result<u8, Failure> {
    // A copy, since a bundled layer has no file, and the variables take no path with a space.
    let (content, unwritable) = (assets::layer()?, |error| Failure::io("write the layer", &error));
    let layer = tempfile::NamedTempFile::with_suffix(".so").map_err(unwritable)?.into_temp_path();
    std::fs::write(&layer, content).map_err(unwritable)?;

    let preload = preload || !clport_capture::loader_has_layers();
    let variable = if preload { "LD_PRELOAD" } else { "OPENCL_LAYERS" };
    let others = std::env::var_os(variable).filter(|others| !others.is_empty());
    let layers: Vec<&OsStr> = others.as_deref().into_iter().chain([layer.as_os_str()]).collect();
    let cannot_run = |error| Failure {
        status: Status::WrongCall,
        ..Failure::io(&format!("run `{}`", command[0].display()), &error)
    };
    let host = Command::new(&command[0])
        .args(&command[1..])
        .env(variable, layers.join(OsStr::new(":")))
        .env(Spool::VARIABLE, &spool.folder)
        .spawn()
        .map_err(cannot_run)?;
    let status = signals::wait_for(host).map_err(cannot_run)?;
    Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}
