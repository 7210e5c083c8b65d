//! What the judge of a guessed launch reports. This crate knows no engine, so the caller brings one.

use clport_source::Code;
use serde::{Deserialize, Serialize};

/// Runs a job's text for about so many steps. `None` if it cannot be run at all.
pub type Judge<'a> = &'a dyn Fn(&str, u64) -> Option<Trial>;

pub struct Trial {
    /// Its errors and warnings.
    pub faults: Vec<Fault>,
    /// By the name of the parameter.
    pub reaches: Vec<(String, Reach)>,
    /// It ran to its end within the steps allowed.
    pub is_whole: bool,
    /// Its steps, and the bytes of its buffers.
    pub cost: u64,
}

pub struct Fault {
    pub code: Code,
    pub is_error: bool,
    pub is_in_first_group: bool,
}

/// How many bytes an object needs, to hold all that a launch tried to read or write.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Reach {
    pub read: u64,
    pub written: u64,
    pub by_first_group: u64,
}

impl Reach {
    #[inline]
    pub fn or_further(self, other: Reach) -> Reach {
        Reach {
            read: self.read.max(other.read),
            written: self.written.max(other.written),
            by_first_group: self.by_first_group.max(other.by_first_group),
        }
    }

    pub(super) fn furthest(self) -> u64 {
        self.read.max(self.written)
    }
}
