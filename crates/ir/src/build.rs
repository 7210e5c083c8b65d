//! Short ways to make expressions and statements. They fold nothing; a result takes the span of
//! its first operand.

use crate::{
    AtomicOp, BinaryOp, Expr, ExprKind, MathOp, Scalar, Stmt, StmtKind, TypeId, UnaryOp, VarId,
};
use clport_source::Span;

impl Expr {
    pub fn new(kind: ExprKind, ty: TypeId) -> Expr {
        Expr { kind, ty, span: Span::NONE }
    }

    #[inline]
    pub fn at(self, span: Span) -> Expr {
        Expr { span, ..self }
    }

    /// A scalar with these bits, or a vector with them in every lane.
    pub fn constant(ty: TypeId, bits: u64) -> Expr {
        let lane = ty.lane().unwrap_or(Scalar::U64);
        Expr::new(ExprKind::Constant(bits & lane.mask()), TypeId::scalar(lane)).splat(ty.lanes())
    }

    pub fn u32(value: u32) -> Expr {
        Expr::constant(TypeId::U32, value.into())
    }

    pub fn i32(value: i32) -> Expr {
        Expr::constant(TypeId::I32, value as u64)
    }

    pub fn bool(value: bool) -> Expr {
        Expr::constant(TypeId::BOOL, value.into())
    }

    /// The zero of any type.
    pub fn zero(ty: TypeId) -> Expr {
        if ty.lane().is_some() { Expr::constant(ty, 0) } else { Expr::new(ExprKind::Zero, ty) }
    }

    pub fn var(var: VarId, ty: TypeId) -> Expr {
        Expr::new(ExprKind::Var(var), ty)
    }

    /// Makes this the operand of a new node.
    pub fn wrap(self, ty: TypeId, kind: impl FnOnce(Box<Expr>) -> ExprKind) -> Expr {
        Expr { span: self.span, ty, kind: kind(Box::new(self)) }
    }

    /// One lane leaves it as it is.
    pub fn splat(self, lanes: u8) -> Expr {
        match self.ty.lane() {
            Some(lane) if lanes > 1 => self.wrap(TypeId::vector(lane, lanes), ExprKind::Splat),
            _ => self,
        }
    }

    pub fn unary(self, op: UnaryOp) -> Expr {
        let ty = self.ty;
        self.wrap(ty, |operand| ExprKind::Unary(op, operand))
    }

    /// Not for the difference of pointers, whose type depends on the address width.
    pub fn binary(self, op: BinaryOp, right: Expr) -> Expr {
        let ty = if op.is_comparison() { self.ty.with_lane(Scalar::Bool) } else { self.ty };
        self.wrap(ty, |left| ExprKind::Binary(op, left, Box::new(right)))
    }

    pub fn select(self, yes: Expr, no: Expr) -> Expr {
        self.wrap(yes.ty, |condition| ExprKind::Select(condition, Box::new(yes), Box::new(no)))
    }

    /// To its own type leaves it as it is.
    pub fn convert(self, ty: TypeId) -> Expr {
        if self.ty == ty { self } else { self.wrap(ty, ExprKind::Convert) }
    }

    pub fn bitcast(self, ty: TypeId) -> Expr {
        if self.ty == ty { self } else { self.wrap(ty, ExprKind::Bitcast) }
    }

    pub fn field(self, index: u32, ty: TypeId) -> Expr {
        self.wrap(ty, |base| ExprKind::Field(base, index))
    }

    pub fn index(self, index: Expr, element: TypeId) -> Expr {
        self.wrap(element, |base| ExprKind::Index(base, Box::new(index)))
    }

    /// One lane of a vector; a scalar is its own lane.
    pub fn lane(self, lane: u8) -> Expr {
        match self.ty.lane() {
            Some(scalar) if self.ty.lanes() > 1 => {
                self.index(Expr::u32(lane.into()), TypeId::scalar(scalar))
            }
            _ => self,
        }
    }

    /// These lanes of a vector, which must be one or a vector's width in number.
    pub fn swizzle(self, lanes: &[u8]) -> Expr {
        match (self.ty.lane(), lanes) {
            (Some(scalar), [_, _, ..]) => {
                let ty = TypeId::vector(scalar, lanes.len() as u8);
                self.wrap(ty, |base| ExprKind::Swizzle(base, lanes.to_vec()))
            }
            _ => self.lane(lanes[0]),
        }
    }

    pub fn math(op: MathOp, operands: Vec<Expr>) -> Expr {
        let first = &operands[0];
        let ty = match (op, first.ty.lane()) {
            (MathOp::Dot | MathOp::Any | MathOp::All, Some(lane)) => TypeId::scalar(lane),
            (MathOp::DotSignedBytes, _) => TypeId::I32,
            _ => first.ty,
        };
        Expr { span: first.span, ty, kind: ExprKind::Math(op, operands) }
    }

    /// Moves the expression out, for the caller to put another in its place.
    #[inline]
    pub fn take(&mut self) -> Expr {
        std::mem::replace(self, Expr::new(ExprKind::Zero, TypeId::VOID))
    }
}

impl StmtKind {
    /// An atomic that orders nothing.
    pub fn atomic(op: AtomicOp, pointer: Expr, operands: Vec<Expr>, result: Option<VarId>) -> Self {
        StmtKind::Atomic { op, pointer, operands, result, order: None }
    }

    #[inline]
    pub fn at(self, span: Span) -> Stmt {
        Stmt { kind: self, span }
    }
}

impl From<StmtKind> for Stmt {
    fn from(kind: StmtKind) -> Stmt {
        kind.at(Span::NONE)
    }
}
