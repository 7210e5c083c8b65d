//! Emitting statements, temporaries and calls.

use crate::context::Context;
use clport_ir::{Block, Expr, ExprKind, FunctionId, Stmt, StmtKind, TypeId, Var, VarId};
use clport_source::Span;

/// Deeper trees are split, so that consumers may recurse.
const MAX_DEPTH: u32 = 48;

impl Context<'_> {
    pub fn emit(&mut self, kind: StmtKind, span: Span) {
        // Many blocks have one statement, and a first `push` would make room for four.
        if self.body.block.capacity() == 0 {
            self.body.block.reserve_exact(1);
        }
        self.body.block.push(kind.at(span));
    }

    /// Gives the statements that `lower` emits, in place of emitting them.
    pub fn capture<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let outer = std::mem::take(&mut self.body.block);
        let result = lower(self);
        (std::mem::replace(&mut self.body.block, outer), result)
    }

    /// A new variable, which the caller must declare.
    pub fn new_temporary(&mut self, name: &str, ty: TypeId, span: Span) -> VarId {
        self.body.function.vars.add(Var { span, ..Var::temporary(name, ty) })
    }

    /// Declares a variable with no value, and gives its place.
    pub fn temporary(&mut self, name: &str, ty: TypeId, span: Span) -> Expr {
        let var = self.new_temporary(name, ty, span);
        self.emit(StmtKind::Declare(var, None), span);
        Expr::var(var, ty).at(span)
    }

    /// Evaluates `value` now, into a new variable, and gives its place.
    pub fn spill(&mut self, value: Expr, name: &str) -> Expr {
        let (ty, span) = (value.ty, value.span);
        let var = self.new_temporary(name, ty, span);
        self.emit(StmtKind::Declare(var, Some(value)), span);
        Expr::var(var, ty).at(span)
    }

    /// `value` in a form that costs nothing to clone and use again, until a variable changes.
    pub fn reusable(&mut self, value: Expr, name: &str) -> Expr {
        if is_cheap(&value) { value } else { self.spill(value, name) }
    }

    /// `value`, in a variable if its tree has grown too deep.
    pub fn shallow(&mut self, value: Expr) -> Expr {
        if !is_deeper(&value, MAX_DEPTH) {
            return value;
        }
        self.constant(&value).unwrap_or_else(|| self.spill(value, "part"))
    }

    /// Calls a function with arguments of its parameters' types: in an expression if it is pure.
    pub fn call(&mut self, function: FunctionId, arguments: Vec<Expr>, span: Span) -> Expr {
        let callee = &self.module.functions[function];
        let ty = callee.result;
        if callee.pure && ty != TypeId::VOID {
            return Expr::new(ExprKind::Call(function, arguments), ty).at(span);
        }
        let result = (ty != TypeId::VOID).then(|| self.new_temporary("result", ty, span));
        self.emit(StmtKind::Call { function, arguments, result }, span);
        result.map_or_else(|| Expr::zero(ty), |var| Expr::var(var, ty)).at(span)
    }

    /// Lets the last statement drop its result, if that is all that `value` is.
    pub fn discard(&mut self, value: &Expr) {
        let ExprKind::Var(var) = value.kind else { return };
        if let Some(result) = self.body.block.last_mut().and_then(Stmt::result_mut)
            && self.body.function.vars[var].temporary
        {
            result.take_if(|result| *result == var);
        }
    }
}

/// It reads no memory but the function's own variables, and computes next to nothing.
pub fn is_cheap(expr: &Expr) -> bool {
    use ExprKind::*;
    match &expr.kind {
        Constant(_) | Zero | Var(_) | WorkItem(..) => true,
        Field(a, _) | Swizzle(a, _) | Splat(a) => is_cheap(a),
        Convert(a) => is_cheap(a) && a.ty.lane().is_none_or(|lane| !lane.is_float()),
        Index(base, index) => is_cheap(base) && index.as_constant().is_some(),
        AddressOf(place) => match &place.kind {
            Index(base, index) if matches!(base.kind, Global(_)) => index.as_constant().is_some(),
            _ => matches!(place.kind, Global(_)) || is_cheap(place),
        },
        _ => false,
    }
}

fn is_deeper(expr: &Expr, depth: u32) -> bool {
    let mut deeper = depth == 0;
    expr.operands(|operand| deeper = deeper || is_deeper(operand, depth - 1));
    deeper
}
