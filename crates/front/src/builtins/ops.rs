//! Arithmetic on IR expressions of one type, folded as it is built.

use crate::convert::convert_number;
use crate::value::folded;
use clport_ir::{BinaryOp, Expr, MathOp, Scalar, TypeId, UnaryOp};

macro_rules! operators {
    ($($name:ident $op:ident)*) => {$(
        fn $name(self, other: impl Operand) -> Expr {
            let this = self.into_expr();
            let other = other.of_type(this.ty);
            folded(this.binary(BinaryOp::$op, other))
        }
    )*};
}

/// An expression, or a number that takes the type of the other operand.
pub trait Operand {
    fn of_type(self, ty: TypeId) -> Expr;
}

impl Operand for Expr {
    fn of_type(self, _: TypeId) -> Expr {
        self
    }
}

impl Operand for &Expr {
    fn of_type(self, _: TypeId) -> Expr {
        self.clone()
    }
}

impl Operand for i128 {
    fn of_type(self, ty: TypeId) -> Expr {
        Expr::constant(ty, self as u64)
    }
}

impl Operand for f64 {
    fn of_type(self, ty: TypeId) -> Expr {
        Expr::constant(ty, lane_of(ty).bits_of(self))
    }
}

pub trait Ops: Operand + Sized {
    fn into_expr(self) -> Expr {
        self.of_type(TypeId::VOID)
    }

    operators! {
        plus Add minus Subtract times Multiply over Divide shl ShiftLeft shr ShiftRight
        and And or Or xor Xor equals Equal below Less above Greater at_least GreaterEqual
    }

    fn min(self, other: impl Operand) -> Expr {
        let this = self.into_expr();
        let other = other.of_type(this.ty);
        math(MathOp::Min, [this, other])
    }

    fn max(self, other: impl Operand) -> Expr {
        let this = self.into_expr();
        let other = other.of_type(this.ty);
        math(MathOp::Max, [this, other])
    }

    fn clamp(self, low: impl Operand, high: impl Operand) -> Expr {
        let this = self.into_expr();
        let (low, high) = (low.of_type(this.ty), high.of_type(this.ty));
        math(MathOp::Clamp, [this, low, high])
    }

    fn inverted(self) -> Expr {
        folded(self.into_expr().unary(UnaryOp::Not))
    }

    /// The same values, as far as they fit, in lanes of another type.
    fn to(self, lane: Scalar) -> Expr {
        let this = self.into_expr();
        let ty = this.ty.with_lane(lane);
        convert_number(this, ty)
    }

    /// The same bits, in lanes of another type of their size.
    fn bits_as(self, lane: Scalar) -> Expr {
        let this = self.into_expr();
        let ty = this.ty.with_lane(lane);
        folded(this.bitcast(ty))
    }
}

impl Ops for Expr {}
impl Ops for &Expr {}

pub fn math(op: MathOp, operands: impl Into<Vec<Expr>>) -> Expr {
    folded(Expr::math(op, operands.into()))
}

pub fn lane_of(ty: TypeId) -> Scalar {
    ty.lane().unwrap_or(Scalar::U32)
}

/// A vector of these scalars, or the only one.
pub fn gather(lanes: impl IntoIterator<Item = Expr>) -> Expr {
    let mut lanes: Vec<Expr> = lanes.into_iter().map(folded).collect();
    let ty = TypeId::vector(lane_of(lanes[0].ty), lanes.len() as u8);
    if lanes.len() == 1 {
        lanes.swap_remove(0)
    } else {
        Expr::new(clport_ir::ExprKind::Construct(lanes), ty)
    }
}

pub fn void() -> Expr {
    Expr::zero(TypeId::VOID)
}
