//! The tree of a preprocessed file, as written: no name is resolved and no type is checked.
//!
//! Long runs (`a + b + c`, `else if`, `case`) are lists, so the depth of a tree is bounded by
//! [`crate::limits::NESTING`].

mod declaration;
mod expr;
mod stmt;

pub use declaration::*;
pub use expr::*;
pub use stmt::*;

use clport_source::{Diagnostic, Span};

/// Interned: a clone allocates nothing.
pub type Name = std::sync::Arc<str>;

#[derive(Clone, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Unit {
    pub items: Vec<Item>,
    /// Names in text that the parser skipped after an error. They may have been declared there,
    /// so calling one of them undeclared would be a cascade.
    pub skipped_names: Vec<Name>,
}

#[derive(Clone, Debug)]
pub enum Item {
    Function(Box<Function>),
    /// Variables, typedefs, prototypes and tags.
    Declaration(Declaration),
    StaticAssert(StaticAssert),
    Unsupported(Box<Unsupported>),
}

/// An item with syntax that we lack. Its error is not among the unit's, since it may concern only some kernels.
#[derive(Clone, Debug)]
pub struct Unsupported {
    pub error: Diagnostic,
    /// As much as could be parsed.
    pub item: Option<Item>,
    /// Its name, if it is a kernel.
    pub kernel: Option<Name>,
    /// It may have declared any of these.
    pub words: Vec<Name>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub specifiers: Specifiers,
    /// Its last derivation is [`Derived::Function`].
    pub declarator: Declarator,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct StaticAssert {
    pub condition: Expr,
    pub message: Option<String>,
    pub span: Span,
}
