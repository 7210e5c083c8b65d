//! What stands behind the API: a device with a compiler, and someone who hears of mistakes.

use clport_runtime::{Device, Pending, Program, Signature};
use clport_source::Diagnostic;
use serde::{Deserialize, Serialize};

/// It tells the user itself of all that goes wrong in a build, a command or a launch. A launch that
/// it cannot run is no error of [`Device::submit`], but ends cut short.
pub trait Backend: Device {
    /// Fails if there is no device.
    fn open(&mut self) -> Pending<'_, ()>;

    fn build(&mut self, build: Build) -> Pending<'_, Built>;

    /// A mistake of the host's. Its spans are in the sources of `program`.
    fn tell(&mut self, program: Option<usize>, diagnostic: Diagnostic) -> Pending<'_, ()>;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Build {
    pub input: Input,
    /// The number under which its kernels will be launched. An object or a library has none.
    pub program: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    Source {
        text: Vec<u8>,
        options: String,
        /// Each with the name by which it is included. They come before any file.
        headers: Vec<(String, Vec<u8>)>,
    },
    /// As earlier builds gave them.
    Units(Vec<Program>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Built {
    /// The units hold every file that they include, so they build again anywhere.
    Done {
        units: Vec<Program>,
        kernels: Vec<Signature>,
        /// Of the variables of the program.
        variable_bytes: u64,
    },
    Failed {
        log: String,
    },
    WrongOptions {
        log: String,
    },
}
