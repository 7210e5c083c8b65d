//! Values and conditions.

use super::{Label, Lowering, class, register_of, scalar_of};
use crate::code::{Class, Op, Register, ZERO};
use clport_ir::{BinaryOp, Expr, ExprKind, Scalar, TypeId, UnaryOp};

impl Lowering<'_> {
    /// The register that holds the value of `expr`, or for an array or a record its address.
    pub(super) fn value(&mut self, expr: &Expr) -> Register {
        self.at(expr, |it| it.compute(expr, None))
    }

    pub(super) fn value_into(&mut self, expr: &Expr, d: Register) {
        let held = self.at(expr, |it| it.compute(expr, Some(d)));
        if held != d {
            self.emit(Op::Address, d, held, ZERO, 0);
        }
    }

    /// `wanted` is written only once all operands have been read, and need not be used.
    fn compute(&mut self, expr: &Expr, wanted: Option<Register>) -> Register {
        use ExprKind::*;
        let (scalar, is_whole) =
            (scalar_of(expr.ty), matches!(class(self.types, expr.ty), Class::Record(_)));
        match &expr.kind {
            Constant(bits) => return self.constant(scalar.integer_value(*bits) as u64),
            Zero | Construct(_) | Variant(..) if is_whole => {
                let object = self.scratch_object(expr.ty);
                self.build(object, expr);
                return object;
            }
            Zero => return ZERO,
            Var(var) if is_whole || !self.in_memory[var.index()] => {
                self.check_set(*var);
                return register_of(*var);
            }
            Math(_, operands) => return self.compute(&operands[0], wanted),
            _ => {}
        }
        let d = wanted.unwrap_or_else(|| self.scratch());
        match &expr.kind {
            AddressOf(place) => {
                let place = self.place(place);
                self.address_into(place, d)
            }
            Offset(..) => {
                let place = self.pointed_to(expr);
                self.address_into(place, d)
            }
            Convert(inner) => {
                let from = self.value(inner);
                self.convert(d, from, scalar_of(inner.ty), scalar)
            }
            Select(condition, yes, no) => self.choose(d, condition, yes, no),
            Binary(op, ..) if is_logical(*op) || op.is_comparison() => {
                self.choose(d, expr, &Expr::bool(true), &Expr::bool(false))
            }
            Binary(op, a, b) => self.arithmetic(d, *op, a, b),
            Unary(op, inner) => self.unary(d, *op, inner),
            _ if is_whole => {
                let place = self.place(expr);
                self.address_into(place, d)
            }
            _ => {
                let place = self.place(expr);
                self.load(d, place, expr.ty)
            }
        }
    }

    fn choose(&mut self, d: Register, condition: &Expr, yes: &Expr, no: &Expr) -> Register {
        let (otherwise, end) = (self.label(), self.label());
        self.branch(condition, false, otherwise);
        self.value_into(yes, d);
        self.jump(end);
        self.mark(otherwise);
        self.value_into(no, d);
        self.mark(end);
        d
    }

    fn unary(&mut self, d: Register, op: UnaryOp, inner: &Expr) -> Register {
        let (a, scalar) = (self.value(inner), scalar_of(inner.ty));
        let flipped = match op {
            UnaryOp::Volatile | UnaryOp::Within(_) => return a,
            UnaryOp::Negate if scalar.is_float() => 1 << (scalar.bits() - 1),
            UnaryOp::Negate => {
                self.emit(Op::Subtract, d, ZERO, a, 0);
                return self.narrow(d, d, scalar);
            }
            UnaryOp::Not => scalar.integer_value(scalar.mask()) as u64,
        };
        let flipped = self.constant(flipped);
        self.emit(Op::Xor, d, a, flipped, 0)
    }

    fn arithmetic(&mut self, d: Register, op: BinaryOp, left: &Expr, right: &Expr) -> Register {
        use {BinaryOp as Ir, Op::*};
        let (a, b, scalar) = (self.value(left), self.value(right), scalar_of(left.ty));
        if let Some((_, pointee)) = self.types.pointee(left.ty) {
            let size = self.constant(self.types.size(pointee).max(1).into());
            self.emit(Subtract, d, a, b, 0);
            return self.emit(Divide, d, d, size, 64);
        }
        let by_type = |[int, long, float, double]: [Op; 4]| match scalar {
            Scalar::I32 => int,
            Scalar::F32 => float,
            Scalar::F64 => double,
            _ => long,
        };
        let by_sign = |signed, unsigned| if scalar.is_signed() { signed } else { unsigned };
        let (op, k) = match op {
            Ir::Add => (by_type([AddInt, Add, AddFloat, AddDouble]), 0),
            Ir::Subtract => (by_type([SubtractInt, Subtract, SubtractFloat, SubtractDouble]), 0),
            Ir::Multiply => (by_type([MultiplyInt, Multiply, MultiplyFloat, MultiplyDouble]), 0),
            Ir::Divide => {
                let long = by_sign(Divide, DivideUnsigned);
                (by_type([Divide, long, DivideFloat, DivideDouble]), scalar.bits())
            }
            Ir::Remainder => (by_sign(Remainder, RemainderUnsigned), scalar.bits()),
            Ir::ShiftLeft => (ShiftLeft, scalar.bits() - 1),
            Ir::ShiftRight => (by_sign(ShiftRight, ShiftRightUnsigned), scalar.bits() - 1),
            Ir::And => (And, 0),
            Ir::Or => (Or, 0),
            _ => (Xor, 0),
        };
        self.emit(op, d, a, b, k);
        if matches!(op, Add | Subtract | Multiply | ShiftLeft) {
            self.narrow(d, d, scalar)
        } else {
            d
        }
    }

    /// Brings the low bits of `a` into a register's form for an integer type.
    fn narrow(&mut self, d: Register, a: Register, to: Scalar) -> Register {
        let op = if to.is_signed() { Op::ExtendSign } else { Op::ExtendZero };
        if to.size() == 8 { a } else { self.emit(op, d, a, ZERO, 64 - to.bits()) }
    }

    fn convert(&mut self, d: Register, a: Register, from: Scalar, to: Scalar) -> Register {
        use {Op::*, Scalar::*};
        let op = match (from, to) {
            _ if from == to => return a,
            (F32 | F16, _) => {
                self.emit(FloatToDouble, d, a, ZERO, 0);
                return self.convert(d, d, F64, to);
            }
            (F64, F32) => DoubleToFloat,
            (F64, U64) => DoubleToUlong,
            (F64, I64 | U32) => DoubleToLong,
            (F64, _) => DoubleToInt,
            (U64, F32) => UlongToFloat,
            (U64, F64) => UlongToDouble,
            (_, F32) => LongToFloat,
            (_, F64) => LongToDouble,
            _ if to.least() <= from.least() && from.greatest() <= to.greatest() => return a,
            _ => return self.narrow(d, a, to),
        };
        self.emit(op, d, a, ZERO, 0);
        if to.is_float() || to == I32 { d } else { self.narrow(d, d, to) }
    }

    /// Jumps to `to` if `condition` is `when`.
    pub(super) fn branch(&mut self, condition: &Expr, when: bool, to: Label) {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, inner) => self.branch(inner, !when, to),
            ExprKind::Binary(op, a, b) if is_logical(*op) => {
                let (decides, past) = (*op == BinaryOp::LogicalOr, self.label());
                self.branch(a, decides, if decides == when { to } else { past });
                self.branch(b, when, to);
                self.mark(past);
            }
            ExprKind::Binary(op, a, b) if op.is_comparison() => self.compare(*op, [a, b], when, to),
            _ => {
                let value = self.value(condition);
                self.jump_if_set(value, when, to);
            }
        }
    }

    fn jump_if_set(&mut self, value: Register, when: bool, to: Label) {
        self.emit(if when { Op::JumpNotEqual } else { Op::JumpEqual }, ZERO, value, ZERO, to.0);
    }

    fn compare(&mut self, op: BinaryOp, operands: [&Expr; 2], when: bool, to: Label) {
        use {BinaryOp::*, Op::*};
        let (ty, [a, b]) = (operands[0].ty, operands.map(|it| self.value(it)));
        let (op, a, b, when) = match op {
            Greater => (Less, b, a, when),
            GreaterEqual => (LessEqual, b, a, when),
            NotEqual => (Equal, a, b, !when),
            _ => (op, a, b, when),
        };
        if scalar_of(ty).is_float() {
            let [a, b] = [a, b].map(|it| self.as_double(it, ty));
            let (d, op) = (
                self.scratch(),
                match op {
                    Less => LessDouble,
                    LessEqual => LessEqualDouble,
                    _ => EqualDouble,
                },
            );
            self.emit(op, d, a, b, 0);
            return self.jump_if_set(d, when, to);
        }
        let (less, less_equal) = match scalar_of(ty) {
            Scalar::U64 => (JumpBelow, JumpBelowEqual),
            _ => (JumpLess, JumpLessEqual),
        };
        let (op, a, b) = match (op, when) {
            (Less, true) => (less, a, b),
            (Less, false) => (less_equal, b, a),
            (LessEqual, true) => (less_equal, a, b),
            (LessEqual, false) => (less, b, a),
            (_, true) => (JumpEqual, a, b),
            (_, false) => (JumpNotEqual, a, b),
        };
        self.emit(op, ZERO, a, b, to.0);
    }

    fn as_double(&mut self, value: Register, ty: TypeId) -> Register {
        let d = self.scratch();
        self.convert(d, value, scalar_of(ty), Scalar::F64)
    }
}

fn is_logical(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr)
}
