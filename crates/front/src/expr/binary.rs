//! Binary operators on numbers.

use crate::context::{Context, Failed, Lowered};
use crate::convert::{
    as_truth, common_scalar, compared_as_floats, convert_number, from_truth, is_nonzero, not,
    promoted,
};
use crate::types::Ty;
use crate::value::{Value, folded};
use clport_ir::{BinaryOp as IrOp, Expr, ExprKind, MathOp, Scalar, TypeId};
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::{self, BinaryOp, Operation};

/// An operator, and where it stands.
#[derive(Clone, Copy)]
pub struct Operator {
    pub op: BinaryOp,
    pub span: Span,
}

impl Operator {
    pub fn ir(self) -> IrOp {
        match self.op {
            BinaryOp::Mul => IrOp::Multiply,
            BinaryOp::Div => IrOp::Divide,
            BinaryOp::Rem => IrOp::Remainder,
            BinaryOp::Add => IrOp::Add,
            BinaryOp::Sub => IrOp::Subtract,
            BinaryOp::Shl => IrOp::ShiftLeft,
            BinaryOp::Shr => IrOp::ShiftRight,
            BinaryOp::Lt => IrOp::Less,
            BinaryOp::Gt => IrOp::Greater,
            BinaryOp::Le => IrOp::LessEqual,
            BinaryOp::Ge => IrOp::GreaterEqual,
            BinaryOp::Eq => IrOp::Equal,
            BinaryOp::Ne => IrOp::NotEqual,
            BinaryOp::BitAnd => IrOp::And,
            BinaryOp::BitXor => IrOp::Xor,
            BinaryOp::BitOr => IrOp::Or,
            BinaryOp::And => IrOp::LogicalAnd,
            BinaryOp::Or => IrOp::LogicalOr,
        }
    }
}

impl Context<'_> {
    pub(super) fn operations(&mut self, first: &ast::Expr, rest: &[Operation]) -> Lowered<Value> {
        let mut result = self.rvalue(first);
        for Operation { op, op_span, operand } in rest {
            let operator = Operator { op: *op, span: *op_span };
            result = match result {
                Ok(left) => self.operation(operator, left, operand, first.span.to(operand.span)),
                Err(failed) => self.rvalue(operand).and(Err(failed)),
            };
        }
        result
    }

    fn operation(
        &mut self,
        operator: Operator,
        left: Value,
        right: &ast::Expr,
        span: Span,
    ) -> Lowered<Value> {
        let value = if matches!(operator.op, BinaryOp::And | BinaryOp::Or) {
            self.logical(operator, left, right)?
        } else {
            let left = self.operand(left);
            let right = self.rvalue(right)?;
            let left = self.settle(left);
            self.binary(operator, left, right)?
        };
        Ok(Value { expr: self.shallow(value.expr.at(span)), ..value })
    }

    /// Applies any operator but `&&` and `||` to loaded values.
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
    ) -> Lowered<Value> {
        use IrOp::*;
        let (Some(a), Some(b)) = (left.ty.lane(), right.ty.lane()) else {
            return self.pointer_binary(operator, left, right);
        };
        let op = operator.ir();
        if matches!(op, Remainder | ShiftLeft | ShiftRight | And | Or | Xor)
            && (a.is_float() || b.is_float())
        {
            return Err(self.invalid_operands(operator, &left, &right));
        }
        let ty = match op {
            ShiftLeft | ShiftRight
                if !right.ty.is_vector() || left.expr.ty.lanes() == right.expr.ty.lanes() =>
            {
                promoted(left.expr.ty)
            }
            ShiftLeft | ShiftRight => return Err(self.invalid_operands(operator, &left, &right)),
            _ => self.common_type(&left, &right)?,
        };
        if matches!(op, Divide | Remainder) && !a.is_float() && right.expr.as_integer() == Some(0) {
            let message = "an integer divided by zero may give any value";
            self.caveat(Diagnostic::warning(Code::Type, message).at(right.span()));
        }
        let width = self.width_after(op, &left, &right, ty);
        let (left, right) = (convert_number(left.expr, ty), convert_number(right.expr, ty));
        let mut result = Value { width, ..Value::number(arithmetic(op, left, right)) };
        let is_product = matches!(result.expr.kind, ExprKind::Binary(Multiply, ..));
        if is_product && !self.body.may_contract && ty.lane().is_some_and(Scalar::is_float) {
            result.expr = Expr::math(MathOp::Opaque, vec![result.expr.at(operator.span)]);
        }
        Ok(result)
    }

    /// The type that two numbers are brought to.
    pub(super) fn common_type(&mut self, left: &Value, right: &Value) -> Lowered<TypeId> {
        let (a, b) = (left.expr.ty, right.expr.ty);
        let (vector, other) = match (left.ty.as_scalar(), right.ty.as_scalar()) {
            (Some(a), Some(b)) => return Ok(TypeId::scalar(common_scalar(a, b))),
            _ if a == b => return Ok(a),
            (Some(_), None) => (b, left),
            _ => (a, right),
        };
        let (vector_name, other_name) =
            (self.type_name(Ty::Number(vector)), self.type_name(other.ty));
        let error =
            Diagnostic::error(Code::Type, format!("`{vector_name}` and `{other_name}` do not mix"));
        let error = error.label(other.span(), format!("this is `{other_name}`"));
        let error = match (vector.lane(), other.ty.as_scalar()) {
            (Some(lane), Some(scalar)) if scalar <= lane => return Ok(vector),
            (Some(lane), Some(_)) => self.offer_narrowing(error, other, lane),
            _ if vector.lanes() == other.expr.ty.lanes() => {
                error.hint(format!("vectors convert only by name: `convert_{vector_name}(…)`"))
            }
            _ => error.hint("vectors need equally many lanes: pick some, as in `.xy`"),
        };
        Err(self.fail(error))
    }

    fn offer_narrowing(&self, error: Diagnostic, scalar: &Value, lane: Scalar) -> Diagnostic {
        let name = lane.name();
        let error = error.hint(format!(
            "a scalar beside a vector may not outrank its lanes: make it a `{name}`"
        ));
        let Some(text) = self.written(scalar.span()) else { return error };
        let is_word =
            text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte));
        let fixed = match crate::lint::as_float_literal(text) {
            Some(literal) if lane == Scalar::F32 => literal,
            _ if is_word => format!("({name}){text}"),
            _ => format!("({name})({text})"),
        };
        error.fix(format!("write `{fixed}`"), scalar.span(), fixed)
    }

    pub(super) fn invalid_operands(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
    ) -> Failed {
        let (a, b) = (self.type_name(left.ty), self.type_name(right.ty));
        let message = format!("`{}` does not apply to `{a}` and `{b}`", operator.op.symbol());
        let error = Diagnostic::error(Code::Type, message).at(operator.span);
        let error =
            error.label(left.span(), format!("`{a}`")).label(right.span(), format!("`{b}`"));
        let hint = match (operator.op, left.ty, right.ty) {
            (BinaryOp::Rem, Ty::Number(_), Ty::Number(_)) => {
                Some("the remainder of floats is `fmod(a, b)`")
            }
            (BinaryOp::BitXor, Ty::Number(_), Ty::Number(_)) => {
                Some("`^` is exclusive or; a power is `pow(a, b)`")
            }
            (_, Ty::Pointer(_), Ty::Number(_)) | (_, Ty::Number(_), Ty::Pointer(_)) => {
                Some("to use what a pointer points to, read it with `[…]` or `*`")
            }
            _ => None,
        };
        self.fail(hint.into_iter().fold(error, Diagnostic::hint))
    }
}

/// Applies `op` to operands of one type, keeping conditions as `Bool` where it can.
fn arithmetic(op: IrOp, left: Expr, right: Expr) -> Expr {
    let lane = left.ty.lane().unwrap_or(Scalar::I32);
    let is_truth = |value: &Expr| lane.is_signed() && as_truth(value).is_some();
    let is_c_truth = left.ty.lanes() > 1 || lane == Scalar::I32;
    let truth = match (op, right.as_constant()) {
        (IrOp::And | IrOp::Or | IrOp::Xor, _)
            if is_c_truth && is_truth(&left) && is_truth(&right) =>
        {
            is_nonzero(left).binary(op, is_nonzero(right))
        }
        (IrOp::Equal | IrOp::NotEqual, Some(bit @ (0 | 1))) if is_truth(&left) => {
            if (op == IrOp::Equal) == (bit == 1) { is_nonzero(left) } else { not(is_nonzero(left)) }
        }
        _ if !op.is_comparison() => return left.binary(op, right),
        _ if lane == Scalar::F64 => {
            compared_as_floats(op, &left, &right).unwrap_or_else(|| left.binary(op, right))
        }
        _ => left.binary(op, right),
    };
    from_truth(folded(truth), lane)
}
