//! Buffers, programs and launches that are all known before the first runs.

use crate::{Argument, Element, Image, WorkSize, find_kernel};
use clport_ir::{Kernel, Module};
use clport_source::{Diagnostic, Span};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A kernel of this name stands for a copy or a fill by the host's API. It moves bytes, set or not,
/// and says nothing of their type.
pub const COPY_KERNEL: &str = "clport_copy";

/// Buffers, and launches to run over them in order. It has been checked against the kernels.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub buffers: Vec<Buffer>,
    pub programs: Vec<Program>,
    pub launches: Vec<Launch>,
    /// It came from a link: keep every run-time check, and read no file.
    pub untrusted: bool,
    /// A race across a barrier that lacks a fence flag is only a warning.
    pub forgives_fences: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Buffer {
    pub name: String,
    pub element: Element,
    /// In elements.
    pub len: usize,
    /// For an image, its pixels alone, tightly packed.
    pub bytes: Vec<u8>,
    /// If not, `bytes` are zeros that `sim` treats as never written.
    pub has_content: bool,
    /// The bytes of its content that `sim` treats as never written.
    pub unset: Vec<Range<usize>>,
    /// How to draw it, in elements, width first. Empty if the job does not say.
    pub shape: Vec<usize>,
    pub image: Option<Image>,
    /// Its entry in the job file.
    pub span: Span,
}

/// A source as its author wrote it, decoded to UTF-8.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// Its path, or for inline `code` the job's. `#include "…"` looks beside it first.
    pub name: String,
    pub source: String,
    /// The words of `clBuildProgram`'s options. Folders are relative to the same place as `name`.
    pub options: Vec<String>,
    /// Every file that the preprocessor read, so that it compiles again with no disk.
    pub includes: Vec<Include>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Include {
    /// Relative to the same place as [`Program::name`].
    pub path: String,
    pub text: String,
}

/// Dimensions past the last have size 1 and offset 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    /// Indexes [`Plan::programs`].
    pub program: usize,
    pub kernel: String,
    pub dimensions: u32,
    /// A multiple of `local`, unless the kernel takes remainders.
    pub global: [u32; 3],
    pub local: [u32; 3],
    /// The job gave no local size, so we chose this one.
    pub local_is_chosen: bool,
    pub offset: [u32; 3],
    pub repeat: u32,
    /// One for each parameter. A buffer is an index of [`Plan::buffers`].
    pub arguments: Vec<Argument>,
    /// Its entry in the job file.
    pub span: Span,
}

impl Buffer {
    /// One with content, which is yet to be put in or is kept elsewhere.
    pub fn without_bytes(name: &str, element: Element, len: usize) -> Buffer {
        let (bytes, unset, shape, image) = Default::default();
        Buffer {
            name: name.into(),
            element,
            len,
            bytes,
            has_content: true,
            unset,
            shape,
            image,
            span: Span::NONE,
        }
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.len as u64 * u64::from(self.element.size)
    }

    /// What comes before its content, as a kernel sees it.
    pub fn header(&self) -> Vec<u8> {
        self.image.map(|image| image.header()).unwrap_or_default()
    }

    /// All but its bytes.
    pub fn description(&self) -> Buffer {
        let (name, element, shape) = (self.name.clone(), self.element.clone(), self.shape.clone());
        Buffer { name, element, shape, bytes: Vec::new(), unset: Vec::new(), ..*self }
    }
}

impl Launch {
    pub fn is_copy(&self) -> bool {
        self.kernel == COPY_KERNEL
    }

    /// Points `diagnostic` at this launch, unless it has a place already.
    pub fn place(&self, diagnostic: Diagnostic) -> Diagnostic {
        if diagnostic.span().is_some() { diagnostic } else { diagnostic.at(self.span) }
    }

    /// As the launch of a plan that has only its program and its buffers, and which those are.
    pub fn alone(&self) -> (Launch, Vec<usize>) {
        let mut taken = Vec::new();
        let mut renumber = |buffer: &usize| {
            taken.iter().position(|known| known == buffer).unwrap_or_else(|| {
                taken.push(*buffer);
                taken.len() - 1
            })
        };
        let arguments = self.arguments.iter().map(|it| it.map(&mut renumber)).collect();
        (Launch { program: 0, kernel: self.kernel.clone(), arguments, ..*self }, taken)
    }

    pub fn work_size(&self) -> WorkSize {
        let Launch { dimensions, global, local, offset, .. } = *self;
        WorkSize { dimensions, global, local, offset }
    }

    /// Its kernel in `module`, which is its program's.
    pub fn kernel_in<'a>(&self, module: &'a Module) -> Result<&'a Kernel, Diagnostic> {
        find_kernel(module, &self.kernel).map_err(|error| self.place(error))
    }

    pub fn groups(&self) -> [u32; 3] {
        [0, 1, 2].map(|d| self.global[d].div_ceil(self.local[d]))
    }

    pub fn work_items(&self) -> u64 {
        self.global.iter().fold(1, |items, &size| items.saturating_mul(size.into()))
    }
}
