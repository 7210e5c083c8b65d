//! What goes wrong while a kernel runs, as data, and the words for it.

mod bounds;
mod divergence;
mod indexing;
mod list;
mod overrun;
mod race;
mod rules;
mod stop;
mod uninitialized;
mod usage;

pub use list::Reports;
pub use rules::Misuse;
pub use stop::{describe_sample, describe_stop};
pub use usage::{never_written, wasted};

use crate::code::{Executable, Site};
use crate::machine::Lane;
use crate::memory::Kind;
use clport_ir::{Scalar, Space, TypeId};
use clport_source::{Code, Diagnostic, Severity};
use rustc_hash::FxHashMap;

/// The first time that something went wrong at one place in the source.
#[derive(Clone, Copy)]
pub struct Finding {
    pub fault: Fault,
    pub site: Site,
    pub address: u64,
    pub group: u64,
    /// How many its group had passed.
    pub barriers: u64,
    pub lane: Lane,
    pub count: u64,
}

#[derive(Clone, Copy)]
pub enum Fault {
    Race(Conflict),
    SameValue(Conflict),
    Unset {
        decision: Decision,
        used_at: Site,
    },
    OutOfBounds {
        kind: Kind,
        size: u32,
        space: Space,
    },
    /// The address is that of the inner array.
    PastInnerArray {
        index: i64,
        len: u32,
    },
    /// The lane is one that did not arrive.
    Divergence {
        arrived: usize,
    },
    /// Likewise, of a sub-group of `all`.
    SubGroupDivergence {
        arrived: usize,
        all: usize,
    },
    /// The lane gives another index or distance than the `first` of its sub-group does.
    Disagreement {
        first: Lane,
        given: [i32; 2],
    },
    Misaligned {
        ty: TypeId,
        align: u32,
    },
    Copy(Misuse),
    /// A float does not fit the integer that it is converted to.
    Overflow {
        from: Scalar,
        to: Scalar,
        bits: u64,
    },
}

/// Two accesses to one place, with nothing to order them.
#[derive(Clone, Copy)]
pub struct Conflict {
    pub kind: Kind,
    pub size: u32,
    pub theirs: Kind,
    pub their_site: Site,
    pub party: Party,
    pub cause: Cause,
}

/// Who made the earlier access, as far as its stamp tells.
#[derive(Clone, Copy)]
pub enum Party {
    Item { group: u64, lane: Lane },
    Neighbour,
    OtherGroup,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    NoBarrier,
    WrongFence {
        barrier: Site,
        is_forgiven: bool,
    },
    OtherGroup,
    /// The kernel orders them by a fence and an atomic, which works on most devices.
    HandOver,
}

/// What unset data was about to decide.
#[derive(Clone, Copy, PartialEq)]
pub enum Decision {
    Branch,
    Address(Space),
    Store,
    /// A vector or struct went to global memory with only some of its parts set.
    PartialStore,
    Printf,
}

impl Fault {
    pub fn code(&self) -> Code {
        match self {
            Fault::Race(_) => Code::DataRace,
            Fault::SameValue(_) => Code::SameValue,
            Fault::Unset { .. } => Code::Uninitialized,
            Fault::OutOfBounds { .. } | Fault::PastInnerArray { .. } => Code::OutOfBounds,
            Fault::Divergence { .. }
            | Fault::SubGroupDivergence { .. }
            | Fault::Disagreement { .. } => Code::BarrierDivergence,
            Fault::Misaligned { .. } => Code::Misaligned,
            Fault::Copy(_) => Code::AsyncCopy,
            Fault::Overflow { .. } => Code::Suspicious,
        }
    }

    fn severity(&self) -> Severity {
        match self {
            Fault::SameValue(_) => Severity::Note,
            Fault::Overflow { .. } => Severity::Warning,
            _ if self.is_mild() => Severity::Warning,
            _ => Severity::Error,
        }
    }

    /// Whether it is the lesser form of its code: a warning, where the other is an error.
    fn is_mild(&self) -> bool {
        matches!(
            self,
            Fault::Race(Conflict {
                cause: Cause::HandOver | Cause::WrongFence { is_forgiven: true, .. },
                ..
            }) | Fault::Unset { decision: Decision::PartialStore, .. }
                | Fault::PastInnerArray { .. }
        )
    }
}

impl Finding {
    fn describe(&self, exe: &Executable) -> Diagnostic {
        let diagnostic = match self.fault {
            Fault::Race(_) | Fault::Unset { .. } if divergence::is_in_scratch(exe, self) => {
                divergence::of_work_group_function(exe, self)
            }
            Fault::Race(conflict) => race::race(exe, self, conflict),
            Fault::SameValue(conflict) => race::same_value(exe, self, conflict),
            Fault::Unset { decision, used_at } => {
                uninitialized::describe(exe, self, decision, used_at)
            }
            Fault::OutOfBounds { kind, size, space } => {
                bounds::outside(exe, self, kind, size, space)
            }
            Fault::PastInnerArray { index, len } => bounds::past_inner_array(exe, self, index, len),
            Fault::Divergence { arrived } => divergence::describe(exe, self, arrived),
            Fault::SubGroupDivergence { arrived, all } => {
                divergence::of_sub_group(exe, self, arrived, all)
            }
            Fault::Disagreement { first, given } => {
                divergence::of_argument(exe, self, first, given)
            }
            Fault::Misaligned { ty, align } => rules::misaligned(exe, self, ty, align),
            Fault::Copy(misuse) => rules::copy(exe, self, misuse),
            Fault::Overflow { from, to, bits } => rules::overflow(exe, self, from, to, bits),
        };
        Diagnostic { severity: self.fault.severity(), ..diagnostic }
    }
}

/// One for each fault and site, in the order in which they first happened.
#[derive(Default)]
pub struct Findings {
    list: Vec<Finding>,
    index: FxHashMap<(Code, bool, Site), usize>,
}

impl Findings {
    pub fn add(&mut self, finding: Finding) {
        let key = (finding.fault.code(), finding.fault.is_mild(), finding.site);
        let index = *self.index.entry(key).or_insert(self.list.len());
        match self.list.get_mut(index) {
            Some(first) => first.count += finding.count,
            None => self.list.push(finding),
        }
    }

    pub fn into_iter(self) -> impl Iterator<Item = Finding> {
        self.list.into_iter()
    }
}

fn verb(kind: Kind) -> &'static str {
    match kind {
        Kind::Read | Kind::Guess => "reads",
        Kind::Write => "writes",
        Kind::Atomic | Kind::AtomicRead => "atomically updates",
    }
}
