//! The `clport` command.

mod assets;
#[cfg(target_os = "linux")]
mod capture;
mod child;
mod commands;
mod disk;
mod flags;
mod headroom;
mod host;
mod input;
mod jobs;
mod output;
mod panics;
mod render;
mod serve;
mod signals;
mod status;

use clap::Parser;
use status::Status;
use std::process::ExitCode;

/// The compiler's limits on nesting are set for an optimised build, whose frames are small.
const STACK_BYTES: usize = 64 << 20;

fn main() -> ExitCode {
    let work = || {
        if child::is_this_process() {
            return child::serve();
        }
        signals::install();
        panics::keep_quiet();
        panics::caught(|| commands::Command::parse_from(flags::command_line()).run())
            .unwrap_or_else(|fault| Err(fault.into()))
            .unwrap_or_else(|failure| failure.show())
    };
    let status = match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
        Ok(thread) => thread.join().unwrap_or(Status::Failed),
        Err(_) => work(),
    };
    status.into()
}
