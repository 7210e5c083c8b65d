use super::{Declaration, Expr, Ident, StaticAssert};
use clport_source::Span;

#[derive(Clone, Debug)]
pub struct Block {
    pub stmts: Vec<Stmt>,
    /// False under `#pragma OPENCL FP_CONTRACT OFF`. A block within it answers for itself.
    pub may_contract: bool,
    /// From `{` to `}`.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// A label is a statement of its own, before the one that it marks. Where C takes a single
/// statement, as after `if`, the parser puts a labelled one in a block.
#[derive(Clone, Debug)]
pub enum StmtKind {
    Empty,
    Expr(Expr),
    Declaration(Box<Declaration>),
    StaticAssert(Box<StaticAssert>),
    Block(Block),
    /// The `if` and each `else if`.
    If {
        arms: Vec<Arm>,
        otherwise: Option<Box<Stmt>>,
    },
    Switch {
        selector: Expr,
        body: Box<Stmt>,
    },
    Loop(Box<Loop>),
    Label(Ident),
    /// `case first:`, or `case first ... last:`.
    Case {
        first: Expr,
        last: Option<Box<Expr>>,
    },
    Default,
    Goto(Ident),
    Break,
    Continue,
    Return(Option<Expr>),
    /// Already reported.
    Error,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub condition: Expr,
    pub body: Stmt,
}

/// `for`, `while` or `do`.
#[derive(Clone, Debug)]
pub struct Loop {
    /// A declaration or an expression.
    pub init: Option<Stmt>,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Stmt,
    /// `do … while`: the body runs before the first test.
    pub tests_last: bool,
}
