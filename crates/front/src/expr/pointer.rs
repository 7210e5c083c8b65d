//! Arithmetic and comparisons on pointers.

use super::binary::Operator;
use crate::context::{Context, Lowered};
use crate::convert::{convert_number, from_truth, promoted};
use crate::lint::Width;
use crate::types::Ty;
use crate::value::{Value, folded, offset};
use clport_ir::{BinaryOp, Expr, ExprKind, Scalar, Space, TypeId, UnaryOp};
use clport_source::{Code, Diagnostic};

impl Context<'_> {
    pub(super) fn pointer_binary(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
    ) -> Lowered<Value> {
        let op = operator.ir();
        let is_address = |ty: Ty| ty.is_pointer() || ty.is_integer();
        match (op, left.ty, right.ty) {
            (BinaryOp::Add, Ty::Pointer(_), _) if right.ty.is_integer() => {
                self.moved(left, right.expr)
            }
            (BinaryOp::Add, _, Ty::Pointer(_)) if left.ty.is_integer() => {
                self.moved(right, left.expr)
            }
            (BinaryOp::Subtract, Ty::Pointer(_), _) if right.ty.is_integer() => {
                let count = self.negated(right.expr);
                self.moved(left, count)
            }
            (BinaryOp::Subtract, Ty::Pointer(_), Ty::Pointer(_))
                if self.have_one_pointee(left.ty, right.ty) =>
            {
                self.require_stride(&left)?;
                if let Some(stride) = self.variable_stride(left.ty) {
                    let [left, right] = [left, right].map(|it| it.expr.convert(stride.ty));
                    return Ok(Value::number(
                        left.binary(op, right).binary(BinaryOp::Divide, stride),
                    ));
                }
                let (left, right) = self.as_one_pointer_type(left, right)?;
                let kind = |left| ExprKind::Binary(op, left, Box::new(right.expr));
                let difference = left.expr.wrap(self.address_type(true), kind);
                Ok(Value { width: Width::Address, ..Value::number(difference) })
            }
            _ if op.is_comparison() && is_address(left.ty) && is_address(right.ty) => {
                let (left, right) = self.as_one_pointer_type(left, right)?;
                Ok(Value::number(from_truth(left.expr.binary(op, right.expr), Scalar::I32)))
            }
            _ => Err(self.invalid_operands(operator, &left, &right)),
        }
    }

    pub(super) fn moved(&mut self, pointer: Value, count: Expr) -> Lowered<Value> {
        self.require_stride(&pointer)?;
        let Some(stride) = self.variable_stride(pointer.ty) else {
            return Ok(Value::new(offset(pointer.expr, count), pointer.ty));
        };
        let (ty, bytes) =
            (pointer.expr.ty, self.module.types.pointer(Space::Private, TypeId::VOID));
        let count = convert_number(count, stride.ty).binary(BinaryOp::Multiply, stride);
        Ok(Value::new(offset(pointer.expr.convert(bytes), count).convert(ty), pointer.ty))
    }

    fn require_stride(&mut self, pointer: &Value) -> Lowered<()> {
        match self.pointee(pointer.ty).map(|pointee| pointee.ty) {
            Some(Ty::Void) | None => Ok(()),
            Some(ty) => self.require_complete(ty, pointer.span()),
        }
    }

    /// The negative of a count, in a signed type that holds it.
    fn negated(&self, count: Expr) -> Expr {
        let ty = match promoted(count.ty).lane() {
            Some(Scalar::U32) if count.as_integer().is_none_or(|count| count >> 31 != 0) => {
                self.address_type(true)
            }
            lane => TypeId::scalar(lane.map_or(Scalar::I32, Scalar::signed)),
        };
        folded(convert_number(count, ty).unary(UnaryOp::Negate))
    }

    fn have_one_pointee(&mut self, a: Ty, b: Ty) -> bool {
        self.pointee(a).zip(self.pointee(b)).is_some_and(|(a, b)| self.are_compatible(a.ty, b.ty))
    }

    /// Brings two pointers, or a pointer and an integer, to one pointer type.
    pub(super) fn as_one_pointer_type(&mut self, a: Value, b: Value) -> Lowered<(Value, Value)> {
        let ty = self.common_pointer_type(&a, &b)?;
        Ok((Value::new(self.cast(a, ty)?, ty), Value::new(self.cast(b, ty)?, ty)))
    }

    fn common_pointer_type(&mut self, a: &Value, b: &Value) -> Lowered<Ty> {
        let (pointer, other) = if a.ty.is_pointer() && !(self.is_null(a) && b.ty.is_pointer()) {
            (a, b)
        } else {
            (b, a)
        };
        if self.is_null(other) {
            return Ok(pointer.ty);
        }
        let names = |cx: &Self| format!("`{}` and `{}`", cx.type_name(a.ty), cx.type_name(b.ty));
        let (Some(mut first), Some(second)) = (self.pointee(a.ty), self.pointee(b.ty)) else {
            self.type_warning(other.span(), format!("{} are mixed without a cast", names(self)));
            return Ok(pointer.ty);
        };
        if first.fits_in(second) {
            first = first.in_space(second.space());
        } else if !second.fits_in(first) {
            let message = format!("{} point to different address spaces", names(self));
            let error = Diagnostic::error(Code::AddressSpace, message).at(a.span().to(b.span()));
            let reach_both = [first, second].iter().all(|it| it.space() != Space::Constant);
            return Err(self.fail(error.hint(match self.is_opencl_2() && reach_both {
                true => "cast one of them to a generic pointer, which has no address space",
                false => "the spaces are separate memories; no pointer can reach both",
            })));
        }
        first.is_const |= second.is_const;
        if !self.are_compatible(first.ty, second.ty) {
            if first.ty != Ty::Void && second.ty != Ty::Void {
                self.type_warning(b.span(), format!("{} point to different types", names(self)));
            }
            first.ty = Ty::Void;
        }
        Ok(self.pointer_to(first))
    }
}
