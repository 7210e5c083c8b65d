//! Standard output and standard error. Colour follows the terminal and `NO_COLOR`.

use crate::status::Failure;
use serde::Serialize;
use std::io::{self, BufWriter, Write};

/// Writes results. Text from a kernel or a job must have been through [`crate::render::clean`].
pub fn print(text: &str) -> Result<(), Failure> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(failed)
}

/// Writes what a program will read, untouched.
pub fn print_bytes(bytes: &[u8]) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).map_err(failed)
}

/// Writes one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    serde_json::to_writer(&mut out, value).map_err(|error| failed(error.into()))?;
    writeln!(out).and_then(|()| out.flush()).map_err(failed)
}

/// Writes remarks. If that fails there is nobody left to tell.
pub fn remark(text: &str) {
    drop(anstream::stderr().write_all(text.as_bytes()));
}

fn failed(error: io::Error) -> Failure {
    Failure::io("write to standard output", &error)
}
