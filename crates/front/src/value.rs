//! The result of lowering an expression.

use crate::context::{Context, Lowered};
use crate::lint::Width;
use crate::types::{Qualified, Ty};
use clport_ir::{Expr, ExprKind, MathOp, Scalar, Space, Type, TypeId, UnaryOp, eval};
use clport_source::Span;

/// A pure expression with its C type. Its side effects have been emitted already.
#[derive(Clone, Debug)]
pub struct Value {
    pub expr: Expr,
    pub ty: Ty,
    /// For an lvalue, its type with the qualifiers. `expr` is then a place, or a swizzle of one.
    pub object: Option<Qualified>,
    pub width: Width,
}

impl Value {
    pub fn new(expr: Expr, ty: Ty) -> Value {
        Value { expr, ty, object: None, width: Width::Fixed }
    }

    /// A scalar or vector, folded if its operands are constant.
    pub fn number(expr: Expr) -> Value {
        let ty = Ty::Number(expr.ty);
        Value::new(folded(expr), ty)
    }

    pub fn void() -> Value {
        Value::new(Expr::zero(TypeId::VOID), Ty::Void)
    }

    pub fn place(expr: Expr, object: Qualified) -> Value {
        Value { expr, ty: object.ty, object: Some(object), width: Width::of(object) }
    }

    pub fn span(&self) -> Span {
        self.expr.span
    }
}

/// Folds the top node.
pub fn folded(mut expr: Expr) -> Expr {
    eval::fold(&mut expr);
    expr
}

impl Context<'_> {
    /// The value that an lvalue holds. An array gives a pointer to its first element.
    pub fn load(&mut self, value: Value) -> Lowered<Value> {
        if let Ty::Array(..) = value.ty {
            let span = value.span();
            let array = self.in_memory(value);
            let first = self.element(array, Expr::i32(0).at(span));
            return Ok(self.address_of(first));
        }
        let Some(object) = value.object else { return Ok(value) };
        if self.is_host() {
            return self.host_load(value);
        }
        if let Ty::Record(_) = value.ty {
            self.require_complete(value.ty, value.span())?;
        }
        if object.is_atomic && object.space() != Space::Private {
            let pointer = self.address_of(value).expr;
            return Ok(Value::number(crate::builtins::load_atomic(self, pointer)));
        }
        let mut expr = crate::expr::readable_lanes(value.expr);
        let is_float = matches!(expr.ty.lane(), Some(Scalar::F32 | Scalar::F64));
        match object.space() {
            _ if !object.is_volatile => {}
            // People write `volatile` to keep a compiler from simplifying their arithmetic.
            Space::Private if is_float => expr = Expr::math(MathOp::Opaque, vec![expr]),
            Space::Generic if is_float => {
                self.load_afresh(&mut expr, Space::Generic);
                expr = Expr::math(MathOp::Opaque, vec![expr])
            }
            space @ (Space::Local | Space::Global | Space::Generic) => {
                self.load_afresh(&mut expr, space)
            }
            _ => {}
        }
        Ok(Value { expr, object: None, ..value })
    }

    fn load_afresh(&mut self, place: &mut Expr, space: Space) {
        let (ty, span, is_place) = (place.ty, place.span, place.is_place());
        let pointer = match &mut place.kind {
            ExprKind::Swizzle(vector, _) => return self.load_afresh(vector, space),
            ExprKind::Deref(pointer) => pointer.take(),
            _ if !is_place => return,
            _ => place.take().wrap(self.module.types.pointer(space, ty), ExprKind::AddressOf),
        };
        *place = pointer.unary(UnaryOp::Volatile).wrap(ty, ExprKind::Deref).at(span);
    }

    /// An lvalue as it is; any other value in a variable of its own.
    pub fn in_memory(&mut self, value: Value) -> Value {
        match value.object {
            Some(_) => value,
            None if self.host.in_lasting_value => self.lasting_literal(value),
            None => Value::place(self.spill(value.expr, "literal"), value.ty.into()),
        }
    }

    /// A pointer to an lvalue.
    pub fn address_of(&mut self, value: Value) -> Value {
        let ty = self.pointer_to(value.object.unwrap_or(value.ty.into()));
        if let ExprKind::Var(var) = value.expr.root().kind {
            self.body.address_taken.insert(var);
        }
        let (ir_type, span) = (self.ir_type(ty), value.span());
        match value.expr.kind {
            ExprKind::Deref(pointer) => Value::new(pointer.at(span), ty),
            _ => Value::new(value.expr.wrap(ir_type, ExprKind::AddressOf), ty),
        }
    }

    /// The place that an IR pointer points to.
    pub fn deref(&self, pointer: Expr) -> Expr {
        match (self.module.types[pointer.ty], pointer.kind) {
            (_, ExprKind::AddressOf(place)) => place.at(pointer.span),
            (Type::Pointer(_, pointee), kind) => {
                Expr { kind, ..pointer }.wrap(pointee, ExprKind::Deref)
            }
            (_, kind) => Expr { kind, ..pointer },
        }
    }

    /// `size_t` when not `signed`, else `ptrdiff_t`.
    pub fn address_type(&self, signed: bool) -> TypeId {
        TypeId::scalar(self.module.types.address_scalar(signed))
    }
}

/// An IR pointer moved by `count` pointees.
pub fn offset(pointer: Expr, count: Expr) -> Expr {
    let ty = pointer.ty;
    pointer.wrap(ty, |pointer| ExprKind::Offset(pointer, Box::new(as_index(count))))
}

/// Any integer will do as an index, but `Bool` is none.
pub fn as_index(index: Expr) -> Expr {
    if index.ty.lane() == Some(Scalar::Bool) { folded(index.convert(TypeId::I32)) } else { index }
}
