//! What an instruction asks of memory.

use crate::code::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Read,
    /// A read that may meet atomics: an atomic load, or one whose value an atomic will check.
    Guess,
    Write,
    Atomic,
    /// An atomic whose result is wanted.
    AtomicRead,
}

impl Kind {
    pub fn reads(self) -> bool {
        matches!(self, Kind::Read | Kind::Guess | Kind::AtomicRead)
    }

    pub fn writes(self) -> bool {
        self == Kind::Write || self.is_atomic()
    }

    pub fn is_atomic(self) -> bool {
        matches!(self, Kind::Atomic | Kind::AtomicRead)
    }
}

/// The bytes that each work-item wants, counted from its [`super::Spot`].
#[derive(Clone, Copy)]
pub struct Request {
    pub kind: Kind,
    pub site: Site,
    pub offset: u32,
    pub size: u32,
}

impl Request {
    pub fn part(self, offset: u32, size: u32) -> Request {
        Request { offset, size, ..self }
    }
}
