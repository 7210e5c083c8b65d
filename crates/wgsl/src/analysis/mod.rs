//! What is worked out about a whole kernel before a pass changes it. Each reads only the IR.

mod here;
pub mod interval;
pub mod launches;
pub mod ranges;
pub mod sum;
pub mod sums;

use clport_ir::{Expr, Function};

/// Names one node of the IR, for as long as the tree that holds it is not moved or changed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site(usize);

impl Site {
    pub fn of(expr: &Expr) -> Site {
        Site(std::ptr::from_ref(expr).addr())
    }
}

/// Whether it is written in the library's OpenCL C. Such a function places its own guards, and keeps its
/// signature, since a later pass may add calls to it.
pub fn is_built_in(function: &Function) -> bool {
    function.library && clport_front::library::defines(&function.name)
}
