//! `&&` and `||`.

use super::binary::Operator;
use crate::context::{Context, Lowered};
use crate::convert::{convert_number, from_truth, is_nonzero, not};
use crate::value::{Value, folded};
use clport_ir::{BinaryOp, Block, Expr, ExprKind, Scalar, StmtKind};
use clport_syntax::ast;

impl Context<'_> {
    pub(super) fn logical(
        &mut self,
        operator: Operator,
        left: Value,
        right: &ast::Expr,
    ) -> Lowered<Value> {
        let (effects, right) = self.capture(|cx| cx.rvalue(right));
        let right = right?;
        if left.ty.is_vector() || right.ty.is_vector() {
            let left = self.operand(left);
            self.body.block.extend(effects);
            let left = self.settle(left);
            return self.lanewise_logical(operator, left, right);
        }
        let (left, right) = (self.truth(left), self.truth(right));
        let truth = self.short_circuit(operator.ir(), left?, effects, right?);
        Ok(Value::number(from_truth(truth, Scalar::I32)))
    }

    /// With a vector, both sides are evaluated.
    fn lanewise_logical(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
    ) -> Lowered<Value> {
        if left.ty.number().and(right.ty.number()).is_none() {
            return Err(self.invalid_operands(operator, &left, &right));
        }
        let ty = self.common_type(&left, &right)?;
        let op = if operator.ir() == BinaryOp::LogicalAnd { BinaryOp::And } else { BinaryOp::Or };
        let [left, right] = [left, right].map(|side| is_nonzero(convert_number(side.expr, ty)));
        Ok(Value::number(from_truth(
            folded(left.binary(op, right)),
            ty.lane().unwrap_or(Scalar::I32),
        )))
    }

    /// `effects` run only where `right` is evaluated.
    fn short_circuit(&mut self, op: BinaryOp, left: Expr, mut effects: Block, right: Expr) -> Expr {
        let goes_on = op == BinaryOp::LogicalAnd;
        if effects.is_empty() || left.as_constant() == Some(u64::from(!goes_on)) {
            let is_neutral = right.as_constant() == Some(goes_on.into());
            return if is_neutral { left } else { folded(left.binary(op, right)) };
        }
        let flag = match left.kind {
            // A run of these operators shares one flag.
            ExprKind::Var(var) if self.body.function.vars[var].temporary => left,
            _ => self.spill(left, "holds"),
        };
        let span = right.span;
        effects.push(StmtKind::Assign(flag.clone(), right).at(span));
        let condition = if goes_on { flag.clone() } else { not(flag.clone()) };
        self.emit(StmtKind::If(condition, effects, Block::new()), span);
        flag
    }
}
