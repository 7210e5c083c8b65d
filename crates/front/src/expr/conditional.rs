//! `?:`.

use crate::context::{Context, Failed, Lowered};
use crate::convert::{convert_number, top_bit};
use crate::types::Ty;
use crate::value::{Value, folded};
use clport_ir::{Block, Expr, StmtKind, TypeId};
use clport_source::Span;
use clport_syntax::ast;

impl Context<'_> {
    pub(super) fn conditional(
        &mut self,
        condition: &ast::Expr,
        then: Option<&ast::Expr>,
        otherwise: &ast::Expr,
        span: Span,
    ) -> Lowered<Value> {
        let condition = self.rvalue(condition).map(|value| match then {
            Some(_) => value,
            None => Value { expr: self.reusable(value.expr, "first"), ..value },
        });
        let (yes_effects, yes) =
            self.capture(|cx| then.map_or_else(|| condition.clone(), |it| cx.rvalue(it)));
        let (no_effects, no) = self.capture(|cx| cx.rvalue(otherwise));
        self.choose(condition?, [(yes_effects, yes?), (no_effects, no?)], span)
    }

    fn choose(
        &mut self,
        condition: Value,
        arms: [(Block, Value); 2],
        span: Span,
    ) -> Lowered<Value> {
        if condition.ty.is_vector() {
            return self.choose_lanes(condition, arms, span);
        }
        let condition = self.truth(condition)?;
        let [(mut yes_effects, yes), (mut no_effects, no)] = arms;
        let width = yes.width.max(no.width);
        let (yes, no) = self.as_one_type(yes, no, span)?;
        let ty = yes.ty;
        let expr = if let Some(bit) = condition.as_constant() {
            let (effects, value) = if bit == 1 { (yes_effects, yes) } else { (no_effects, no) };
            self.body.block.extend(effects);
            value.expr
        } else if yes_effects.is_empty() && no_effects.is_empty() {
            if ty == Ty::Void { yes.expr } else { condition.select(yes.expr, no.expr) }
        } else {
            let chosen = (ty != Ty::Void).then(|| self.temporary("chosen", yes.expr.ty, span));
            for (effects, value) in [(&mut yes_effects, yes), (&mut no_effects, no)] {
                if ty.is_pointer() {
                    self.let_outlive(effects);
                }
                let span = value.span();
                effects.extend(
                    chosen.clone().map(|chosen| StmtKind::Assign(chosen, value.expr).at(span)),
                );
            }
            self.emit(StmtKind::If(condition, yes_effects, no_effects), span);
            chosen.unwrap_or(Expr::zero(TypeId::VOID))
        };
        Ok(Value { width, ..Value::new(expr, ty) })
    }

    fn as_one_type(&mut self, a: Value, b: Value, span: Span) -> Lowered<(Value, Value)> {
        let is_address = |ty: Ty| ty.is_pointer() || ty.is_integer();
        match (a.ty, b.ty) {
            (Ty::Void, _) | (_, Ty::Void) => Ok((Value::void(), Value::void())),
            (Ty::Number(_), Ty::Number(_)) => {
                let ty = self.common_type(&a, &b)?;
                Ok((
                    Value::number(convert_number(a.expr, ty)),
                    Value::number(convert_number(b.expr, ty)),
                ))
            }
            _ if is_address(a.ty) && is_address(b.ty) => self.as_one_pointer_type(a, b),
            _ if a.ty == b.ty => Ok((a, b)),
            _ => {
                let (a, b) = (self.type_name(a.ty), self.type_name(b.ty));
                Err(self.type_error(span, format!("`?:` cannot choose between `{a}` and `{b}`")))
            }
        }
    }

    /// A vector evaluates both arms, and chooses by each lane's top bit.
    fn choose_lanes(
        &mut self,
        condition: Value,
        arms: [(Block, Value); 2],
        span: Span,
    ) -> Lowered<Value> {
        let mut operands = vec![self.operand(condition)];
        for (effects, value) in arms {
            self.body.block.extend(effects);
            operands.push(self.operand(value));
        }
        let [condition, yes, no] = self.settle_all(operands).try_into().map_err(|_| Failed)?;
        let lanes = condition.expr.ty.lanes();
        let ty = match (yes.ty.as_scalar(), no.ty.as_scalar()) {
            (Some(a), Some(b)) => Some(TypeId::vector(a.max(b), lanes)),
            _ if yes.ty.number().and(no.ty.number()).is_some() => {
                Some(self.common_type(&yes, &no)?)
            }
            _ => None,
        };
        let fits = |ty: &TypeId| {
            let sizes = ty.lane().zip(condition.ty.lane().filter(|lane| lane.is_integer()));
            ty.lanes() == lanes && sizes.is_some_and(|(a, b)| a.size() == b.size())
        };
        let Some(ty) = ty.filter(fits) else {
            let [condition, yes, no] = [condition, yes, no].map(|value| self.type_name(value.ty));
            let message = format!(
                "`{condition}` cannot choose between `{yes}` and `{no}`: it must have integer lanes \
                 of their number and size"
            );
            return Err(self.type_error(span, message));
        };
        let (yes, no) = (convert_number(yes.expr, ty), convert_number(no.expr, ty));
        Ok(Value::number(folded(top_bit(condition.expr).select(yes, no))))
    }
}
