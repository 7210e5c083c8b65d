//! Small questions about the IR, and short ways to build it, that many passes share.

mod calls;
mod exprs;
mod stmts;
mod types;

pub use calls::*;
pub use exprs::*;
pub use stmts::*;
pub use types::*;
