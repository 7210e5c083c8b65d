//! Implicit conversions and casts.

mod address_space;
mod double;
mod number;

pub use double::compared_as_floats;
pub use number::*;

use crate::context::{Context, Failed, Lowered};
use crate::scope::Declared;
use crate::types::{Qualified, Ty};
use crate::value::{Value, folded};
use clport_ir::{Expr, ExprKind, Space, TypeId, UnaryOp};
use clport_source::{Code, Diagnostic};

impl Context<'_> {
    /// Converts a loaded value as assignment does.
    pub fn convert(&mut self, value: Value, to: Ty) -> Lowered<Expr> {
        self.convert_for(value, to, None)
    }

    /// As [`Self::convert`], with the declaration that asks for the type.
    pub fn convert_for(
        &mut self,
        value: Value,
        to: Ty,
        target: Option<&Declared>,
    ) -> Lowered<Expr> {
        if let Some(target) = target {
            self.check_narrowing(&value, target.ty);
        }
        match (value.ty, to) {
            (Ty::Pointer(_), Ty::Pointer(_)) if !self.is_null(&value) => {
                self.check_pointer_conversion(&value, to, target)?
            }
            (Ty::Pointer(_), Ty::Number(_)) | (Ty::Number(_), Ty::Pointer(_))
                if (value.ty.is_integer() && !self.is_null(&value))
                    || (to.is_integer() && to != Ty::BOOL) =>
            {
                let (from, to) = (self.type_name(value.ty), self.type_name(to));
                self.type_warning(value.span(), format!("`{from}` becomes `{to}` without a cast"));
            }
            _ => {}
        }
        self.change_type(value, to).map_err(|value| self.mismatch(&value, to, target, false))
    }

    /// Converts a loaded value as a cast does.
    pub fn cast(&mut self, value: Value, to: Ty) -> Lowered<Expr> {
        if let (Some(from), Some(into)) = (self.pointee(value.ty), self.pointee(to))
            && !from.fits_in(into)
            && !into.fits_in(from)
            && !self.is_null(&value)
        {
            return Err(self.cast_changes_space(&value, to));
        }
        self.change_type(value, to).map_err(|value| self.mismatch(&value, to, None, true))
    }

    /// Gives the value back if C has no such conversion.
    fn change_type(&mut self, value: Value, to: Ty) -> Result<Expr, Box<Value>> {
        let (ir_type, span) = (self.ir_type(to), value.span());
        Ok(match (value.ty, to) {
            (Ty::Void, _) => return Err(value.into()),
            _ if value.ty == to => value.expr,
            // OpenCL's true is -1 in a vector.
            _ if value.ty == Ty::BOOL && to.is_vector() => {
                let one = convert_number(value.expr, TypeId::I32);
                convert_number(folded(one.unary(UnaryOp::Negate)), ir_type)
            }
            (Ty::Number(_), Ty::Number(_)) if !value.ty.is_vector() => {
                self.check_widening(&value, ir_type);
                convert_number(value.expr, ir_type)
            }
            (_, Ty::Pointer(_) | Ty::Event) if self.is_null(&value) => Expr::zero(ir_type).at(span),
            (Ty::Pointer(_), Ty::Pointer(_)) => match value.expr.kind {
                ExprKind::Convert(inner) if inner.ty.lane().is_none() => {
                    inner.convert(ir_type).at(span)
                }
                _ => value.expr.convert(ir_type),
            },
            (Ty::Pointer(_), _) if to == Ty::BOOL => is_nonzero(value.expr),
            (Ty::Pointer(_), _) if to.is_integer() => self.pointer_to_integer(value.expr, ir_type),
            (_, Ty::Pointer(_)) if value.ty.is_integer() => {
                convert_number(value.expr, self.address_type(false)).convert(ir_type)
            }
            (_, Ty::Sampler) if value.ty.is_integer() => convert_number(value.expr, ir_type),
            _ => return Err(value.into()),
        })
    }

    fn pointer_to_integer(&mut self, pointer: Expr, to: TypeId) -> Expr {
        let address = self.address_type(false);
        let known = self.absolute_address(&pointer).filter(|_| !pointer.is_place());
        let integer = known.map(|bits| Expr::constant(address, bits).at(pointer.span));
        convert_number(integer.unwrap_or_else(|| pointer.convert(address)), to)
    }

    /// A null pointer constant: `0`, or `(void *)0`.
    pub fn is_null(&self, value: &Value) -> bool {
        match self.pointee(value.ty) {
            Some(pointee) => {
                matches!((pointee.ty, pointee.space()), (Ty::Void, Space::Private | Space::Generic))
                    && value.expr.kind == ExprKind::Zero
            }
            None => value.ty.is_integer() && value.expr.as_constant() == Some(0),
        }
    }

    fn check_pointer_conversion(
        &mut self,
        value: &Value,
        to: Ty,
        target: Option<&Declared>,
    ) -> Lowered<()> {
        let (Some(from), Some(into)) = (self.pointee(value.ty), self.pointee(to)) else {
            return Ok(());
        };
        if !from.fits_in(into) || self.inner_spaces_differ(from, into) {
            return Err(self.conversion_changes_space(value, to, target));
        }
        let is_void = from.ty == Ty::Void || into.ty == Ty::Void;
        let fault = if !is_void && !self.are_compatible(from.ty, into.ty) {
            "points to another type"
        } else if from.is_const && !into.is_const && into.space() != Space::Constant {
            "drops `const`"
        } else {
            return Ok(());
        };
        let (from, to) = (self.type_name(value.ty), self.type_name(to));
        self.type_warning(value.span(), format!("`{from}` is used as `{to}`, which {fault}"));
        Ok(())
    }

    fn inner_spaces_differ(&self, a: Qualified, b: Qualified) -> bool {
        let deeper = self.pointee(a.ty).zip(self.pointee(b.ty));
        deeper.is_some_and(|(a, b)| a.space() != b.space() || self.inner_spaces_differ(a, b))
    }

    /// The same type, but for qualifiers and unknown lengths.
    pub fn are_compatible(&mut self, a: Ty, b: Ty) -> bool {
        match (a, b) {
            // What a call passes is checked when it is made.
            (Ty::Function(_), Ty::Function(_)) => true,
            (Ty::Array(a, None), Ty::Array(b, len)) | (Ty::Array(a, len), Ty::Array(b, None)) => {
                self.ir_type(Ty::Array(a, len)) == self.ir_type(Ty::Array(b, len))
            }
            (Ty::Pointer(_), Ty::Pointer(_)) | (Ty::Array(..), Ty::Array(..)) => {
                self.ir_type(a) == self.ir_type(b)
            }
            _ => a == b,
        }
    }

    fn mismatch(
        &mut self,
        value: &Value,
        to: Ty,
        target: Option<&Declared>,
        is_cast: bool,
    ) -> Failed {
        let (from, into) = (self.type_name(value.ty), self.type_name(to));
        let message = match is_cast {
            true => format!("`{from}` cannot be cast to `{into}`"),
            false => format!("expected `{into}`, found `{from}`"),
        };
        let mut error = Diagnostic::error(Code::Type, message).at(value.span());
        if let Some(target) = target {
            error = error.label(target.span, "declared here");
        }
        let lanes = |ty: Ty| ty.number().map(TypeId::lanes);
        let error = match (lanes(value.ty), lanes(to)) {
            (Some(a), Some(b)) if a == b => {
                let error = error.hint(format!(
                    "vectors convert only by name: `convert_{into}` keeps the values, `as_{into}` the bits"
                ));
                match self.written(value.span()).filter(|_| !is_cast) {
                    Some(text) => {
                        error.fix("convert it", value.span(), format!("convert_{into}({text})"))
                    }
                    None => error,
                }
            }
            (Some(a), Some(b)) if a > b => {
                error.hint("pick the lanes that you mean, as in `.x` or `.xy`")
            }
            (Some(_), Some(_)) => error.hint(format!("add the missing lanes: `({into})(v, …)`")),
            _ if self.pointee(to).is_some_and(|it| it.ty == value.ty) => {
                error.hint("take its address with `&`")
            }
            _ if self.pointee(value.ty).is_some_and(|it| it.ty == to) => {
                error.hint("read what it points to with `*` or `[…]`")
            }
            _ => error,
        };
        self.fail(error)
    }
}
