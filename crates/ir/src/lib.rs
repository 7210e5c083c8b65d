//! The intermediate form between OpenCL C and its consumers: the WGSL back end and the simulator.
//!
//! It is typed, with structured control flow. Expressions are trees without side effects, and
//! memory is typed pointers with C's layout. It knows neither C's syntax nor WGSL's.

mod arena;
mod build;
pub mod eval;
mod expr;
pub mod features;
pub mod image;
mod module;
pub mod printf;
mod renumber;
mod scalar;
mod stmt;
pub mod sub_group;
mod text;
mod types;
mod verify;
mod walk;

pub use arena::{Arena, Id};
pub use expr::{BinaryOp, Expr, ExprKind, MathOp, Query, UnaryOp};
pub use module::{
    Declared, Function, FunctionId, Global, GlobalId, GroupCopy, Kernel, Module, NamedConstant,
    Parameter, ParameterKind, Refused, Var, VarId, WORK_GROUP_SCRATCH,
};
pub use printf::Format;
pub use renumber::Renumbering;
pub use scalar::Scalar;
pub use stmt::{AtomicOp, Block, Case, Fences, Loop, MemoryOrder, MemoryScope, Stmt, StmtKind};
pub use sub_group::SubGroupOp;
pub use types::{Field, Record, RecordId, Space, Type, TypeId, Types};
pub use verify::{Rules, verify, verify_part};
pub use walk::{walk_exprs, walk_exprs_mut, walk_stmts, walk_stmts_mut};
