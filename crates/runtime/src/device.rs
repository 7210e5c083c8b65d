//! Memory that outlives a launch, and the commands that work on it.

use crate::{Image, Launch, Printed, Program};
use clport_ir::Module;
use clport_source::{Diagnostic, Sources};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::pin::Pin;
use std::rc::Rc;

/// What clport is called among the platforms of OpenCL.
pub const PLATFORM_NAME: &str = "clport";

/// An answer that a browser cannot block for.
pub type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T, Diagnostic>> + 'a>>;

/// It does commands in the order in which they came, though perhaps not before it must.
///
/// The caller numbers memory and programs, and never uses a number twice. It keeps each command
/// within its memory, and has checked each launch against its kernel.
pub trait Device {
    fn abilities(&self) -> Abilities;

    /// An error means that the command was refused, or that an earlier one broke the device.
    fn submit<'a>(&'a mut self, command: Command<'a>) -> Pending<'a, ()>;

    /// Fills `into`, once all commands so far are done.
    fn read<'a>(&'a mut self, from: Position, into: &'a mut [u8]) -> Pending<'a, ()>;

    /// Sets the commands so far going, and does not wait.
    fn flush(&mut self) -> Pending<'_, ()> {
        ready(Ok(()))
    }

    /// Waits for all commands so far, and tells of each launch that was accepted since the last call.
    fn finish(&mut self) -> Pending<'_, Vec<Ended>>;
}

/// A device that is handed its programs, compiled.
pub trait EngineDevice: Device {
    fn load(&mut self, program: usize, code: &Loaded);

    /// The bytes of `memory` that nothing has written, as far as it keeps track.
    fn unset(&self, _memory: usize) -> Vec<std::ops::Range<u64>> {
        Vec::new()
    }
}

/// A program in the form that each engine wants.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// Several if it was linked.
    pub units: Rc<[Program]>,
    pub module: Rc<Module>,
    /// What the module's spans refer to.
    pub sources: Rc<Sources>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Abilities {
    pub name: String,
    /// The PCI number of its maker, or 0.
    pub vendor: u32,
    /// The work-items of a group that it runs at full speed. It takes larger groups too.
    pub group_items: u32,
    pub local_bytes: u64,
    /// Of one buffer or image.
    pub buffer_bytes: u64,
    /// It can do every 64-bit atomic, in any launch.
    pub has_wide_atomics: bool,
}

impl Abilities {
    /// Whether it cannot do all that this extension or feature promises.
    pub fn lacks(&self, feature: &str) -> bool {
        feature.starts_with("cl_khr_int64_") && !self.has_wide_atomics
    }
}

/// A byte of a buffer, or of an image's tightly packed pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub memory: usize,
    pub offset: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Command<'a> {
    /// It starts as zeros, which `sim` treats as never written.
    Create {
        memory: usize,
        bytes: u64,
        image: Option<Image>,
        permission: Permission,
    },
    Release {
        memory: usize,
    },
    Unload {
        program: usize,
    },
    Write {
        to: Position,
        #[serde(borrow, with = "serde_bytes")]
        bytes: Cow<'a, [u8]>,
    },
    /// The two ranges do not overlap.
    Copy {
        from: Position,
        to: Position,
        bytes: u64,
    },
    /// `bytes` is a multiple of the pattern's length.
    Fill {
        to: Position,
        bytes: u64,
        pattern: Vec<u8>,
    },
    Launch(Cow<'a, Launch>),
    /// From here on each launch is timed. Until then, the times of very short ones may be sampled.
    TimeEach,
}

/// What the host has said that kernels do with some memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Permission {
    #[default]
    ReadWrite,
    ReadOnly,
    WriteOnly,
}

/// What came of one launch, with all its repeats.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ended {
    /// By the device's own clock, where it has one.
    pub ms: f64,
    pub printed: Vec<Printed>,
    /// Their spans are in the sources of its program.
    pub diagnostics: Vec<Diagnostic>,
    /// It did not run to its end, so memory does not hold its result.
    pub is_cut_short: bool,
}

impl Position {
    pub fn start(memory: usize) -> Position {
        Position { memory, offset: 0 }
    }

    pub fn plus(self, bytes: u64) -> Position {
        Position { offset: self.offset + bytes, ..self }
    }
}

/// For a device that has its answer at once.
pub fn ready<'a, T: 'a>(result: Result<T, Diagnostic>) -> Pending<'a, T> {
    Box::pin(std::future::ready(result))
}
