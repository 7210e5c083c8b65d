use crate::{Expr, FunctionId, SubGroupOp, VarId};
use clport_source::Span;

/// A variable is used only after its declaration, in the same block or one nested in it.
pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// A statement with a `result` declares that variable, as `Declare` does. Each variable has one
/// declaration.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// With no value, the variable is unset again each time that this is reached.
    Declare(VarId, Option<Expr>),
    /// A place and its new value. `x += y` is `Assign(x, x + y)`.
    Assign(Expr, Expr),
    Call {
        function: FunctionId,
        arguments: Vec<Expr>,
        result: Option<VarId>,
    },
    /// On the integer of 32 or 64 bits (for `Exchange`, also `F32`) at `pointer`; the result is the old
    /// value. `order` is `None` for an atomic of OpenCL 1.2, which orders nothing.
    Atomic {
        op: AtomicOp,
        pointer: Expr,
        operands: Vec<Expr>,
        result: Option<VarId>,
        order: Option<MemoryOrder>,
    },
    Barrier(Fences),
    /// Orders this work-item's own accesses, and waits for nobody. With no order it is OpenCL 1.2's,
    /// which promises nothing to other work-items, though kernels rely on it.
    Fence(Fences, Option<MemoryOrder>),
    SubGroup {
        op: SubGroupOp,
        operands: Vec<Expr>,
        result: Option<VarId>,
    },
    /// `format` indexes [`crate::Module::formats`]. The result is an `I32`: 0, or -1 if it was dropped.
    Printf {
        format: u32,
        arguments: Vec<Expr>,
        result: Option<VarId>,
    },
    /// A scalar `Bool`, then the blocks for true and for false.
    If(Expr, Block, Block),
    Loop(Box<Loop>),
    /// Over an integer. No case falls through.
    Switch(Expr, Vec<Case>),
    /// Leaves the innermost loop or switch.
    Break,
    /// Goes to the `step` of the innermost loop.
    Continue,
    Return(Option<Expr>),
    /// The author's words, without delimiters, on one line. A trailing one follows the statement
    /// before it on the same line. An empty one is a blank line.
    Comment {
        text: String,
        trailing: bool,
    },
}

/// Each pass: leave unless `condition`; run `body`; run `step`; leave unless `repeat_if`.
#[derive(Clone, Debug, Default)]
pub struct Loop {
    pub condition: Option<Expr>,
    pub body: Block,
    /// Nothing jumps out of it, and it sees no variable of `body`.
    pub step: Block,
    /// It sees the variables of `step`.
    pub repeat_if: Option<Expr>,
    /// It is one work-item's share of an `async_work_group_copy`, which a driver may give to any.
    pub is_group_copy: bool,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Bits, in the selector's type.
    pub values: Vec<u64>,
    pub is_default: bool,
    pub body: Block,
}

/// Which memory a barrier or fence orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fences {
    pub local: bool,
    pub global: bool,
}

/// What an atomic or a fence of C11 orders. A sequentially consistent one acquires and releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryOrder {
    pub acquires: bool,
    pub releases: bool,
    pub scope: MemoryScope,
}

/// The work-items that an order holds among, the fewest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MemoryScope {
    Item,
    SubGroup,
    Group,
    Device,
}

/// Each has one operand, unless noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    /// It has no operand.
    Load,
    /// It has no result.
    Store,
    Add,
    Subtract,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    /// It has two operands: the expected value, then the new one.
    CompareExchange,
}

impl AtomicOp {
    pub fn operand_count(self) -> usize {
        match self {
            AtomicOp::Load => 0,
            AtomicOp::CompareExchange => 2,
            _ => 1,
        }
    }
}

impl Stmt {
    /// The variable that this statement brings into scope.
    pub fn declared(&self) -> Option<VarId> {
        match self.kind {
            StmtKind::Declare(var, _) => Some(var),
            StmtKind::Call { result, .. }
            | StmtKind::Atomic { result, .. }
            | StmtKind::SubGroup { result, .. }
            | StmtKind::Printf { result, .. } => result,
            _ => None,
        }
    }

    /// Where a statement that may have a result keeps it.
    pub fn result_mut(&mut self) -> Option<&mut Option<VarId>> {
        match &mut self.kind {
            StmtKind::Call { result, .. }
            | StmtKind::Atomic { result, .. }
            | StmtKind::SubGroup { result, .. }
            | StmtKind::Printf { result, .. } => Some(result),
            _ => None,
        }
    }
}
