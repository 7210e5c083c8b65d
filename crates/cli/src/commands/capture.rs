//! `clport capture`.

use crate::status::{Failure, Status};
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write the jobs to
    #[arg(short, long, value_name = "DIR")]
    pub out: PathBuf,
    /// Keep only this kernel; may be given several times
    #[arg(short, long = "kernel", value_name = "NAME")]
    pub kernels: Vec<String>,
    /// Pass over this many launches of each kernel
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub skip: u64,
    /// Keep this many launches of each kernel [default: 1, or 1000 with --sequence]
    #[arg(long, value_name = "N")]
    pub launches: Option<u64>,
    /// Write the launches as one job, over shared buffers
    #[arg(long)]
    pub sequence: bool,
    /// Leave out the launches whose buffers would take the data past this size
    #[arg(long, value_name = "MIB", default_value_t = 1024)]
    pub max_size: u64,
    /// Replace files in the folder that a capture did not write, or that were edited since
    #[arg(long)]
    pub force: bool,
    /// Use LD_PRELOAD, for a program whose own OpenCL loader takes no layers
    #[arg(long)]
    pub preload: bool,
    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    pub command: Vec<OsString>,
}

#[cfg(target_os = "linux")]
pub fn run(args: Args) -> Result<Status, Failure> {
    crate::signals::deferred(|| crate::capture::run(&args))
}

#[cfg(not(target_os = "linux"))]
pub fn run(_: Args) -> Result<Status, Failure> {
    Err(Failure::wrong_call(
        "`capture` works only on Linux: its layer relies on that system's OpenCL loaders",
        "capture on Linux, where WSL or a container with PoCL will do; the jobs run anywhere",
    ))
}
