use serde::{Deserialize, Serialize};

/// A file in [`crate::Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(pub u32);

/// A macro expansion in [`crate::Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ExpansionId(pub std::num::NonZeroU32);

/// A range of bytes that the user wrote. For text that came from a macro's body, the range is the
/// outermost use of the macro, and `expansion` leads to the definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
    pub expansion: Option<ExpansionId>,
}

impl Default for Span {
    fn default() -> Self {
        Span::NONE
    }
}

impl Span {
    /// For code that nobody wrote: the built-in library, and what passes make.
    pub const NONE: Span = Span::new(FileId(u32::MAX), 0, 0);

    pub const fn new(file: FileId, start: u32, end: u32) -> Span {
        Span { file, start, end, expansion: None }
    }

    pub fn is_none(self) -> bool {
        self.file == Span::NONE.file
    }

    /// The range that covers both, where they share a file.
    #[inline]
    pub fn to(self, other: Span) -> Span {
        if self.file != other.file {
            return if self.is_none() { other } else { self };
        }
        Span {
            file: self.file,
            start: self.start.min(other.start),
            end: self.end.max(other.end),
            expansion: self.expansion.filter(|_| other.expansion.is_some()),
        }
    }
}
