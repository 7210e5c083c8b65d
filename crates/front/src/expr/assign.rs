//! Assignment, `++` and `--`.

use super::binary::Operator;
use super::swizzle::{pick, readable_lanes};
use super::unary::is_compound_literal;
use crate::context::{Context, Lowered};
use crate::emit::is_cheap;
use crate::order::place_operands_mut;
use crate::scope::{Declared, Symbol};
use crate::types::{Qualified, Ty};
use crate::value::{Value, folded};
use clport_ir::{Expr, ExprKind, Scalar, Space, StmtKind, TypeId};
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::{self, BinaryOp, UnaryOp};
use std::rc::Rc;

impl Context<'_> {
    /// As in clang, the value is evaluated before the target.
    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: &ast::Expr,
        value: &ast::Expr,
        span: Span,
        is_used: bool,
    ) -> Lowered<Value> {
        let value = self.rvalue(value).map(|value| self.operand(value));
        let place = self.writable(target)?;
        let value = self.settle(value?);
        let operator = op.map(|op| Operator { op, span });
        self.update(place, operator, value, self.declaration_of(target).as_deref(), span, is_used)
    }

    pub(super) fn increment(
        &mut self,
        op: UnaryOp,
        target: &ast::Expr,
        span: Span,
        is_used: bool,
    ) -> Lowered<Value> {
        let mut place = self.writable(target)?;
        let goes_up = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
        let one = match place.ty {
            Ty::Pointer(_) => Expr::i32(1),
            Ty::Number(_) => {
                let lane = place.ty.lane().unwrap_or(Scalar::I32);
                Expr::constant(TypeId::scalar(lane), lane.bits_of(1.0))
            }
            _ => {
                return Err(self.invalid_operand(
                    if goes_up { "++" } else { "--" },
                    place.ty,
                    span,
                ));
            }
        };
        let one = Value::number(one.at(span));
        let operator = Operator { op: if goes_up { BinaryOp::Add } else { BinaryOp::Sub }, span };
        if !is_used || matches!(op, UnaryOp::PreIncrement | UnaryOp::PreDecrement) {
            return self.update(place, Some(operator), one, None, span, is_used);
        }
        self.prepare_for_reuse(&mut place.expr);
        let old = self.load(place.clone())?;
        let old = Value { expr: self.spill(old.expr, "old"), ..old };
        let source = if is_cheap(&place.expr) { self.load(place.clone())? } else { old.clone() };
        let new = self.binary(operator, source, one)?;
        self.update(place, None, new, None, span, false)?;
        Ok(old)
    }

    /// Stores `value`, or with an operator, what that makes of the old value and `value`.
    fn update(
        &mut self,
        mut place: Value,
        operator: Option<Operator>,
        mut value: Value,
        declared: Option<&Declared>,
        span: Span,
        is_used: bool,
    ) -> Lowered<Value> {
        if let Some(operator) = operator {
            self.prepare_for_reuse(&mut place.expr);
            let old = self.load(place.clone())?;
            value = self.binary(operator, old, value)?;
            value.expr.span = span;
        }
        let new = self.convert_for(value, place.ty, declared)?;
        if !is_used {
            self.store(place.expr, new, span);
            return Ok(Value::void());
        }
        if self.bit_field(&place.expr).is_some() {
            let new = self.reusable(new, "value");
            let kept = self.truncated(new.clone(), &place.expr);
            let kept = self.spill(kept, "value");
            self.store(place.expr, new, span);
            return Ok(Value::number(kept));
        }
        let (new, result) = if is_cheap(&place.expr) && new.as_constant().is_none() {
            (new, readable_lanes(place.expr.clone()))
        } else {
            let new = self.unchanged_by_store(new, &place.expr);
            (new.clone(), new)
        };
        self.store(place.expr, new, span);
        Ok(Value { expr: result, object: None, ty: place.ty, width: place.width })
    }

    /// Moves the loads and calls that locate `place` into temporaries, so that they happen once.
    fn prepare_for_reuse(&mut self, place: &mut Expr) {
        let is_costly = |node: &Expr| matches!(node.kind, ExprKind::Deref(_) | ExprKind::Call(..));
        place_operands_mut(place, &mut |operand| {
            let reads_global = |node: &Expr| matches!(node.kind, ExprKind::Global(_));
            if operand.any(&is_costly) || operand.any(&reads_global) {
                *operand = self.spill(operand.take(), "at");
            }
        });
    }

    fn unchanged_by_store(&mut self, value: Expr, place: &Expr) -> Expr {
        if is_cheap(&value) && !self.store_changes(place, &value) {
            value
        } else {
            self.spill(value, "value")
        }
    }

    fn store(&mut self, place: Expr, value: Expr, span: Span) {
        let ExprKind::Swizzle(mut vector, lanes) = place.kind else {
            return self.emit(StmtKind::Assign(place, value), span);
        };
        let whole = (*vector).clone();
        let value = self.unchanged_by_store(value, &whole);
        place_operands_mut(&mut vector, &mut |operand| {
            *operand = self.unchanged_by_store(operand.take(), &whole);
        });
        // `.hi` of three lanes names a fourth, which does not exist.
        for (from, to) in (0..).zip(lanes).filter(|&(_, to)| to < whole.ty.lanes()) {
            let lane = pick(value.clone(), vec![from]);
            self.emit(StmtKind::Assign((*vector).clone().lane(to), folded(lane)), span);
        }
    }

    fn writable(&mut self, target: &ast::Expr) -> Lowered<Value> {
        let mut place = self.expr(target)?;
        if is_compound_literal(target) {
            place = self.in_memory(place);
        }
        let Some((fault, hint)) = self.obstacle(&place) else { return Ok(place) };
        let is_constant = place.object.is_some_and(|object| object.space() == Space::Constant);
        let code = if is_constant { Code::AddressSpace } else { Code::Type };
        let mut error =
            Diagnostic::error(code, format!("cannot assign to {fault}")).at(target.span);
        if let Some(declared) = self.declaration_of(target) {
            error = error.label(declared.span, "declared here");
        }
        Err(self.fail(hint.into_iter().fold(error, Diagnostic::hint)))
    }

    /// Why `place` cannot be assigned to, and what to do instead.
    fn obstacle(&self, place: &Value) -> Option<(&'static str, Option<&'static str>)> {
        let Some(object) = place.object else {
            return Some(("a value that is not a variable, an element or a member", None));
        };
        let repeats = |lanes: &[u8]| (1..lanes.len()).any(|i| lanes[..i].contains(&lanes[i]));
        Some(match (place.ty, &place.expr.kind) {
            (Ty::Array(..), _) => ("an array", Some("copy its elements in a loop")),
            (Ty::Image(..) | Ty::Sampler, _) => ("an image or a sampler", None),
            (Ty::Function(_), _) => ("a function", None),
            (Ty::Void, _) => ("`void`", Some("cast the pointer to the type that is there")),
            _ if object.space() == Space::Constant => {
                ("`__constant` memory", Some("memory that a kernel writes must be `__global`"))
            }
            _ if object.is_atomic => {
                ("an atomic", Some("use `atomic_store`, or `atomic_fetch_add` and its kin"))
            }
            _ if self.has_const_part(object) => ("something `const`", None),
            (_, ExprKind::Swizzle(_, lanes)) if repeats(lanes) => ("one lane twice", None),
            _ => return None,
        })
    }

    fn has_const_part(&self, object: Qualified) -> bool {
        object.is_const || matches!(object.ty, Ty::Record(id) if self.has_const_member(id))
    }

    /// The declaration of the variable that `target` is, or is an element of.
    fn declaration_of(&self, target: &ast::Expr) -> Option<Rc<Declared>> {
        match &target.kind {
            ast::ExprKind::Index { base, .. } => {
                self.declaration_of(base).filter(|declared| matches!(declared.ty.ty, Ty::Array(..)))
            }
            ast::ExprKind::Name(name) => match self.lookup_declared(name)? {
                Symbol::Object(declared, _) => Some(declared),
                _ => None,
            },
            _ => None,
        }
    }
}
