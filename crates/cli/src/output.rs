//! Standard output and standard error. Colour follows the terminal and `NO_COLOR`.

use crate::render::is_hazard;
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
    let mut json = serde_json::Serializer::with_formatter(&mut out, Harmless);
    value.serialize(&mut json).map_err(|error| failed(error.into()))?;
    writeln!(out).and_then(|()| out.flush()).map_err(failed)
}

/// JSON itself escapes only the first 32 control characters.
struct Harmless;

impl serde_json::ser::Formatter for Harmless {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        to: &mut W,
        mut text: &str,
    ) -> io::Result<()> {
        while let Some((at, hazard)) = text.char_indices().find(|(_, it)| is_hazard(*it)) {
            write!(to, "{}\\u{:04x}", &text[..at], u32::from(hazard))?;
            text = &text[at + hazard.len_utf8()..];
        }
        to.write_all(text.as_bytes())
    }
}

/// Writes remarks. If that fails there is nobody left to tell.
pub fn remark(text: &str) {
    drop(anstream::stderr().write_all(text.as_bytes()));
}

fn failed(error: io::Error) -> Failure {
    Failure::io("write to standard output", &error)
}
