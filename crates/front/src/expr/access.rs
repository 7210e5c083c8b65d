//! Elements and members.

use crate::context::{Context, Lowered};
use crate::types::{Qualified, Ty};
use crate::value::{Value, as_index, folded};
use clport_ir::{Expr, ExprKind, Scalar};
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::{self, Ident};

impl Context<'_> {
    pub(super) fn subscript(
        &mut self,
        base: &ast::Expr,
        index: &ast::Expr,
        span: Span,
    ) -> Lowered<Value> {
        let base = self.expr(base).and_then(|base| self.indexable(base)).map(|it| self.operand(it));
        let index = self.rvalue(index);
        let (base, index) = (self.settle(base?), index?);
        self.indexed(base, index, span)
    }

    /// An array or vector as it is, and anything else loaded.
    fn indexable(&mut self, base: Value) -> Lowered<Value> {
        let stays = match base.ty {
            // A last member of length 1 usually stands for as many elements as follow it.
            Ty::Array(_, Some(1)) => !matches!(
                (&base.expr.kind, &base.expr.root().kind),
                (ExprKind::Field(..), ExprKind::Deref(_))
            ),
            Ty::Array(_, len) => len > Some(0),
            _ => base.ty.is_vector() && !matches!(base.expr.kind, ExprKind::Swizzle(..)),
        };
        if stays { Ok(base) } else { self.loaded(base) }
    }

    fn indexed(&mut self, base: Value, index: Value, span: Span) -> Lowered<Value> {
        let (base, index) = if base.ty.is_integer() && index.ty.is_pointer() {
            (index, base)
        } else {
            (base, index)
        };
        if !index.ty.is_integer() {
            let message =
                format!("an index must be an integer, not `{}`", self.type_name(index.ty));
            return Err(self.type_error(index.span(), message));
        }
        match base.ty {
            Ty::Array(..) => Ok(self.element(base, index.expr)),
            Ty::Pointer(_) => {
                let mut pointer = self.moved(base, index.expr)?;
                pointer.expr.span = span;
                self.pointed_to(pointer)
            }
            Ty::Number(ty) if ty.lanes() > 1 => {
                if index
                    .expr
                    .as_integer()
                    .is_some_and(|lane| !(0..ty.lanes().into()).contains(&lane))
                {
                    let message = format!("`{}` has no such lane", self.type_name(base.ty));
                    return Err(self.type_error(index.span(), message));
                }
                let lane = Ty::scalar(ty.lane().unwrap_or(Scalar::I32));
                Ok(self.part(base, lane.into(), |vector, ty| {
                    folded(vector.index(as_index(index.expr), ty))
                }))
            }
            _ => {
                let message =
                    format!("`{}` is not a pointer, array or vector", self.type_name(base.ty));
                let error =
                    Diagnostic::error(Code::Type, message).label(base.span(), "cannot be indexed");
                let hint = matches!(base.ty, Ty::Image(..))
                    .then_some("read an image with `read_imagef` and its kin");
                Err(self.fail(hint.into_iter().fold(error, Diagnostic::hint)))
            }
        }
    }

    /// An element of an array.
    pub fn element(&mut self, array: Value, index: Expr) -> Value {
        let element = self.element_type(array.ty.into()).unwrap_or(Ty::Void.into());
        self.part(array, element, |array, ty| array.index(as_index(index), ty))
    }

    /// The part of `whole` that `select` makes, given the part's IR type. It is an lvalue if `whole` is.
    pub(super) fn part(
        &mut self,
        whole: Value,
        ty: Qualified,
        select: impl FnOnce(Expr, clport_ir::TypeId) -> Expr,
    ) -> Value {
        let expr = select(whole.expr, self.ir_type(ty.ty));
        match whole.object {
            Some(object) => Value::place(expr, object.part(ty)),
            None => Value::new(expr, ty.ty),
        }
    }

    pub(super) fn member(
        &mut self,
        base: &ast::Expr,
        member: &Ident,
        arrow: bool,
    ) -> Lowered<Value> {
        let mut base = if arrow { self.rvalue(base)? } else { self.expr(base)? };
        if arrow != base.ty.is_pointer() {
            let (is, right) = if arrow { ("is not", ".") } else { ("is", "->") };
            let message = format!("`{}` {is} a pointer", self.type_name(base.ty));
            let error = Diagnostic::error(Code::Type, message).at(base.span());
            return Err(self.fail(error.hint(format!("write `{right}{}`", member.name))));
        }
        if arrow {
            base = self.pointed_to(base)?;
        }
        self.named_part(base, member)
    }

    pub(super) fn named_part(&mut self, whole: Value, member: &Ident) -> Lowered<Value> {
        match whole.ty {
            Ty::Record(id) => {
                let path = self.member_path(id, member)?.into_iter();
                Ok(path.fold(whole, |record, (index, ty)| {
                    self.part(record, ty, |it, ty| it.field(index, ty))
                }))
            }
            _ if whole.ty.is_vector() => self.swizzle(whole, member),
            _ => {
                let message =
                    format!("`{}` has no member `{}`", self.type_name(whole.ty), member.name);
                Err(self.type_error(member.span, message))
            }
        }
    }
}
