//! Casts, and the literals that look like them.

use crate::context::{Context, Failed, Lowered, all};
use crate::lint::Width;
use crate::types::Ty;
use crate::value::Value;
use clport_ir::{Expr, ExprKind, Scalar, TypeId, eval};
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::{self, InitializerList, TypeName};

impl Context<'_> {
    pub(super) fn cast_expr(&mut self, ty: &TypeName, operand: &ast::Expr) -> Lowered<Value> {
        let ty = self.named_type(ty);
        if ty.is_ok_and(|ty| ty.ty == Ty::Void) {
            return self.effect(operand).map(|()| Value::void());
        }
        let value = self.rvalue(operand)?;
        let ty = ty?;
        if ty.is_gnu_vector && ty.ty.is_vector() {
            return self.same_bits(value, ty.ty, operand.span);
        }
        self.check_narrowing(&value, ty);
        Ok(Value { width: Width::of(ty), ..Value::new(self.cast(value, ty.ty)?, ty.ty) })
    }

    pub(super) fn vector_literal(
        &mut self,
        ty: &TypeName,
        parts: &[ast::Expr],
        span: Span,
    ) -> Lowered<Value> {
        let (ty, parts) = (self.named_type(ty), self.operands(parts));
        let (ty, mut parts) = (ty?.ty, parts?);
        let expr = match ty {
            Ty::Number(vector) if vector.lanes() > 1 && parts.len() > 1 => {
                self.vector_of(vector, parts, span)?
            }
            _ => {
                let mut only = parts.pop().ok_or(Failed)?;
                // In parentheses `true` is 1 in each lane, where a bare cast makes it -1.
                if only.ty == Ty::BOOL {
                    only = Value::number(only.expr.convert(TypeId::I32));
                }
                self.cast(only, ty)?
            }
        };
        Ok(Value::new(expr, ty))
    }

    /// A vector from scalars and shorter vectors.
    pub fn vector_of(&mut self, ty: TypeId, parts: Vec<Value>, span: Span) -> Lowered<Expr> {
        let lane = ty.lane().unwrap_or(Scalar::I32);
        let parts = all(parts.into_iter().map(|part| {
            let to = Ty::Number(TypeId::vector(lane, part.expr.ty.lanes()));
            self.convert(part, to)
        }))?;
        let count: usize = parts.iter().map(|part| usize::from(part.ty.lanes())).sum();
        if count != ty.lanes().into() {
            let name = self.type_name(Ty::Number(ty));
            let message = format!("`{name}` has {} lanes, but this gives {count}", ty.lanes());
            let hint = format!("give every lane, or one value for all of them: `({name})(0)`");
            return Err(self.fail(Diagnostic::error(Code::Type, message).at(span).hint(hint)));
        }
        let vector = match <[Expr; 1]>::try_from(parts) {
            Ok([whole]) => whole,
            Err(parts) => Expr::new(ExprKind::Construct(parts), ty),
        };
        Ok(eval::lanes(&vector).map_or(vector, |lanes| eval::from_lanes(ty, &lanes)).at(span))
    }

    pub(super) fn compound_literal(
        &mut self,
        ty: &TypeName,
        list: &InitializerList,
    ) -> Lowered<Value> {
        let ty = self.named_type(ty)?;
        self.object_value(ty, list)
    }

    pub(super) fn reinterpret(&mut self, ty: &TypeName, operand: &ast::Expr) -> Lowered<Value> {
        let (ty, value) = (self.named_type(ty), self.rvalue(operand));
        self.same_bits(value?, ty?.ty, operand.span)
    }

    fn same_bits(&mut self, value: Value, ty: Ty, span: Span) -> Lowered<Value> {
        let has_bits = |ty: Ty| ty.lane().is_some_and(|lane| lane != Scalar::Bool);
        if has_bits(ty) && has_bits(value.ty) && self.size_of(ty) == self.size_of(value.ty) {
            return Ok(Value::number(value.expr.bitcast(self.ir_type(ty))));
        }
        let (from, to) = (self.type_name(value.ty), self.type_name(ty));
        Err(self.type_error(span, format!("the bits of `{from}` cannot be read as `{to}`")))
    }
}
