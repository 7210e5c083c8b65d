//! Constant expressions. As in clang, they may name `const` and `__constant` variables.

use crate::context::{Context, Lowered};
use crate::value::{Value, folded};
use clport_ir::{Expr, ExprKind, MathOp, Scalar, Space, Type, TypeId};
use clport_source::{Code, Diagnostic};
use clport_syntax::ast;

impl Context<'_> {
    /// `expr` folded to numbers and addresses of variables that outlast a launch, if it is a constant.
    pub fn constant(&self, expr: &Expr) -> Option<Expr> {
        use ExprKind::*;
        let operand = |operand: &Expr| self.constant(operand).map(Box::new);
        let list = |list: &[Expr]| list.iter().map(|it| self.constant(it)).collect::<Option<_>>();
        if let Some(known) = self.stored_constant(expr) {
            return Some(known.clone().at(expr.span));
        }
        let kind = match &expr.kind {
            Constant(_) | Zero => return Some(expr.clone()),
            Var(_) | Global(_) | Deref(_) | Field(..) | WorkItem(..) | Call(..) => return None,
            Select(condition, yes, no) if condition.ty == TypeId::BOOL => {
                return self.constant(if self.constant_integer(condition)? == 1 {
                    yes
                } else {
                    no
                });
            }
            AddressOf(place) => AddressOf(Box::new(self.constant_place(place)?)),
            Index(a, b) if a.ty.lane().is_some() => Index(operand(a)?, operand(b)?),
            Index(..) => return None,
            Offset(a, b) => Offset(operand(a)?, operand(b)?),
            Binary(op, a, b) => Binary(*op, operand(a)?, operand(b)?),
            Select(a, b, c) => Select(operand(a)?, operand(b)?, operand(c)?),
            Swizzle(a, lanes) => Swizzle(operand(a)?, lanes.clone()),
            Variant(field, a) => Variant(*field, operand(a)?),
            Splat(a) => Splat(operand(a)?),
            Unary(op, a) => Unary(*op, operand(a)?),
            Convert(a) => Convert(operand(a)?),
            Bitcast(a) => Bitcast(operand(a)?),
            Construct(parts) => Construct(list(parts)?),
            // A product that may not be fused is a constant if its factors are.
            Math(MathOp::Opaque, operands) if matches!(operands[0].kind, Binary(..)) => {
                return self.constant(&operands[0]);
            }
            Math(op, operands) => Math(*op, list(operands)?),
        };
        let result = folded(Expr { kind, ty: expr.ty, span: expr.span });
        let is_folded = matches!(result.kind, Constant(_) | Splat(_) | Construct(_));
        (is_folded || result.ty.lane().is_none()).then_some(result)
    }

    pub fn constant_integer(&self, expr: &Expr) -> Option<i128> {
        self.constant(expr)?.as_integer()
    }

    /// The initialiser of the variable, element or member that `place` names.
    fn stored_constant(&self, place: &Expr) -> Option<&Expr> {
        let (whole, index) = match &place.kind {
            ExprKind::Var(var) => return self.body.constants.get(var),
            ExprKind::Global(global) if self.writable.contains(global) => return None,
            ExprKind::Global(global) => return self.module.globals[*global].init.as_ref(),
            ExprKind::Field(record, index) => (self.stored_constant(record)?, *index as usize),
            ExprKind::Index(array, index) if array.ty.lane().is_none() => {
                (self.stored_constant(array)?, self.constant_integer(index)?.try_into().ok()?)
            }
            _ => return None,
        };
        match &whole.kind {
            ExprKind::Construct(parts) => parts.get(index),
            _ => None,
        }
    }

    fn constant_place(&self, place: &Expr) -> Option<Expr> {
        let base = |base: &Expr| self.constant_place(base).map(Box::new);
        let kind = match &place.kind {
            ExprKind::Global(id)
                if matches!(self.module.globals[*id].space, Space::Constant | Space::Global) =>
            {
                ExprKind::Global(*id)
            }
            ExprKind::Field(record, index) => ExprKind::Field(base(record)?, *index),
            ExprKind::Index(array, index) => {
                ExprKind::Index(base(array)?, Box::new(self.constant(index)?))
            }
            ExprKind::Deref(pointer) => ExprKind::Deref(Box::new(self.constant(pointer)?)),
            _ => return None,
        };
        Some(Expr { kind, ty: place.ty, span: place.span })
    }

    /// The address in a pointer that is derived from null, as in the usual `offsetof` macro.
    pub fn absolute_address(&self, pointer: &Expr) -> Option<u64> {
        let types = &self.module.types;
        let step = |index: &Expr, element| {
            Some((index.as_integer()? as u64).wrapping_mul(types.size(element).into()))
        };
        let (base, offset) = match &pointer.kind {
            ExprKind::Zero => return Some(0),
            ExprKind::AddressOf(base) | ExprKind::Convert(base) | ExprKind::Deref(base) => {
                // A pointer that is read from memory is not the address of that memory.
                let is_read = base.is_place() && !matches!(pointer.kind, ExprKind::AddressOf(_));
                (Some(base).filter(|_| !is_read)?, 0)
            }
            ExprKind::Field(base, index) => {
                (base, types.record(base.ty)?.fields[*index as usize].offset.into())
            }
            ExprKind::Index(base, index) => (base, step(index, pointer.ty)?),
            ExprKind::Offset(base, count) if !base.is_place() => {
                (base, step(count, types.pointee(base.ty)?.1)?)
            }
            _ => return None,
        };
        Some(self.absolute_address(base)?.wrapping_add(offset))
    }

    /// The bytes up to the NUL, where `value` points to the start of a constant string.
    pub fn string_at(&self, value: &Value) -> Option<Vec<u8>> {
        let ExprKind::AddressOf(first) = self.constant(&value.expr)?.kind else { return None };
        let ExprKind::Index(array, start) = &first.kind else { return None };
        let Type::Scalar(Scalar::I8 | Scalar::U8) = self.module.types[first.ty] else {
            return None;
        };
        let ExprKind::Construct(bytes) = &self.stored_constant(array)?.kind else {
            return Some(Vec::new());
        };
        let bytes = bytes.get(usize::try_from(start.as_integer()?).ok()?..)?.iter();
        Some(bytes.map_while(|byte| Some(byte.as_constant()? as u8).filter(|&b| b != 0)).collect())
    }

    /// Lowers an expression that must be an integer constant. `what` names it in the error.
    pub fn require_integer(&mut self, expr: &ast::Expr, what: &str) -> Lowered<i128> {
        self.integer_if_constant(expr)?.ok_or_else(|| {
            let error =
                Diagnostic::error(Code::Type, format!("{what} must be an integer constant"));
            self.fail(error.label(expr.span, "not known at compile time"))
        })
    }

    pub fn integer_if_constant(&mut self, expr: &ast::Expr) -> Lowered<Option<i128>> {
        let (effects, value) = self.capture(|cx| cx.rvalue(expr));
        let value = value?;
        if !value.ty.is_integer() {
            let message = format!("expected an integer, found `{}`", self.type_name(value.ty));
            return Err(self.type_error(expr.span, message));
        }
        Ok(self.constant_integer(&value.expr).filter(|_| effects.is_empty()))
    }
}
