//! Expressions.

mod access;
mod assign;
mod binary;
mod call;
mod cast;
mod conditional;
mod literal;
mod logical;
mod overload;
mod pointer;
mod query;
mod swizzle;
mod unary;

pub use swizzle::readable_lanes;

use crate::builtins;
use crate::context::{Context, Failed, Lowered, all};
use crate::convert::is_nonzero;
use crate::scope::Symbol;
use crate::types::{Qualified, Ty};
use crate::value::Value;
use clport_ir::Expr;
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::{self, ExprKind, Ident, Name, UnaryOp};

impl Context<'_> {
    /// Lowers an expression, which may give an lvalue.
    pub fn expr(&mut self, expr: &ast::Expr) -> Lowered<Value> {
        let mut value = self.expr_without_span(expr)?;
        value.expr.span = expr.span;
        self.note_constant(expr, &value.expr);
        Ok(value)
    }

    fn expr_without_span(&mut self, expr: &ast::Expr) -> Lowered<Value> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Int(literal) => Ok(literal::integer(*literal)),
            ExprKind::Float(literal) => Ok(self.float_literal(*literal)),
            ExprKind::Char(code) => Ok(Value::number(Expr::i32(*code))),
            ExprKind::String(bytes) => Ok(self.string_literal(bytes, span)),
            ExprKind::Unary(op, operand) => self.unary(*op, operand, span),
            ExprKind::Binary { first, rest } => self.operations(first, rest),
            ExprKind::Assign { op, target, value } => {
                self.assignment(*op, target, value, span, true)
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then.as_deref(), otherwise, span)
            }
            ExprKind::Comma(parts) => self.comma(parts),
            ExprKind::Call { callee, args } if self.is_host() => self.host_call(callee, args, span),
            ExprKind::Selection { selector, choices } => self.selection(selector, choices),
            ExprKind::Call { callee, args } => self.call_expr(callee, args, span),
            ExprKind::Index { base, index } => self.subscript(base, index, span),
            ExprKind::Member { base, member, arrow } => self.member(base, member, *arrow),
            ExprKind::Cast { ty, operand } => self.cast_expr(ty, operand),
            ExprKind::VectorLiteral { ty, parts } => self.vector_literal(ty, parts, span),
            ExprKind::CompoundLiteral { ty, list } => self.compound_literal(ty, list),
            ExprKind::Query(query, operand) => self.query(*query, operand, span),
            ExprKind::Offsetof { ty, path } => self.offsetof(ty, path),
            ExprKind::Reinterpret { ty, operand } => self.reinterpret(ty, operand),
            ExprKind::Statements(block) => self.under_pragmas(block, |cx| cx.statement_expr(block)),
            ExprKind::Error => Err(Failed),
        }
    }

    /// Lowers an expression for its value.
    pub fn rvalue(&mut self, expr: &ast::Expr) -> Lowered<Value> {
        let value = self.expr(expr)?;
        self.loaded(value)
    }

    fn loaded(&mut self, value: Value) -> Lowered<Value> {
        let value = self.load(value)?;
        Ok(Value { expr: self.shallow(value.expr), ..value })
    }

    /// Lowers an expression for its side effects alone.
    pub fn effect(&mut self, expr: &ast::Expr) -> Lowered<()> {
        use UnaryOp::{PostDecrement, PostIncrement, PreDecrement, PreIncrement};
        let value = match &expr.kind {
            ExprKind::Assign { op, target, value } => {
                self.assignment(*op, target, value, expr.span, false)?
            }
            ExprKind::Unary(
                op @ (PreIncrement | PreDecrement | PostIncrement | PostDecrement),
                target,
            ) => self.increment(*op, target, expr.span, false)?,
            ExprKind::Comma(parts) => return all(parts.iter().map(|it| self.effect(it))).map(drop),
            _ => self.expr(expr)?,
        };
        self.discard(&value.expr);
        Ok(())
    }

    /// Lowers a scalar that decides a branch, to a `Bool`.
    pub fn condition(&mut self, expr: &ast::Expr) -> Lowered<Expr> {
        let value = self.rvalue(expr)?;
        self.truth(value)
    }

    fn truth(&mut self, value: Value) -> Lowered<Expr> {
        if value.ty.is_pointer() || value.ty.as_scalar().is_some() {
            return Ok(is_nonzero(value.expr));
        }
        let message = format!("a condition must be a scalar, not `{}`", self.type_name(value.ty));
        let error = Diagnostic::error(Code::Type, message).at(value.span());
        let hint = value.ty.is_vector().then_some("reduce the lanes with `any(…)` or `all(…)`");
        Err(self.fail(hint.into_iter().fold(error, Diagnostic::hint)))
    }

    /// The type of an expression that is never run.
    pub fn unevaluated(&mut self, expr: &ast::Expr) -> Lowered<Qualified> {
        let value = self.capture(|cx| cx.expr(expr)).1?;
        let is_address_sized = value.width.is_address_sized();
        Ok(value.object.unwrap_or(Qualified { is_address_sized, ..value.ty.into() }))
    }

    fn name(&mut self, name: &Name, span: Span) -> Lowered<Value> {
        match self.lookup(name) {
            Some(Symbol::Object(declared, place)) => Ok(Value::place(place, declared.ty)),
            Some(Symbol::Constant(value)) => Ok(value),
            Some(Symbol::Poisoned) => Err(Failed),
            Some(Symbol::Typedef(_)) => {
                Err(self.type_error(span, format!("`{name}` is a type, not a value")))
            }
            Some(Symbol::Functions(ids)) if self.is_host() => Ok(self.function_value(ids[0])),
            None if self.is_host() || !builtins::exists(name) => {
                let constant = builtins::enumerator(name).filter(|_| !self.is_host());
                let value = constant.map(|it| Value::number(Expr::i32(it).at(span)));
                value.ok_or_else(|| self.undeclared(&Ident { name: name.clone(), span }, false))
            }
            Some(Symbol::Functions(_)) | None => {
                let code = if self.lookup(name).is_some() { Code::Type } else { Code::Undeclared };
                let error =
                    Diagnostic::error(code, format!("`{name}` is a function, not a variable"));
                Err(self.fail(
                    error.at(span).hint("OpenCL C has no function pointers: it can only be called"),
                ))
            }
        }
    }

    fn comma(&mut self, parts: &[ast::Expr]) -> Lowered<Value> {
        let (last, before) = parts.split_last().ok_or(Failed)?;
        let effects = all(before.iter().map(|part| self.effect(part)));
        effects.and(self.rvalue(last))
    }

    fn statement_expr(&mut self, block: &ast::Block) -> Lowered<Value> {
        if self.at_file_scope() {
            return Err(self.type_error(block.span, "statements belong in a function"));
        }
        self.scoped(|cx| match block.stmts.split_last() {
            Some((ast::Stmt { kind: ast::StmtKind::Expr(last), .. }, before)) => {
                before.iter().for_each(|stmt| cx.statement(stmt));
                cx.rvalue(last)
            }
            _ => {
                block.stmts.iter().for_each(|stmt| cx.statement(stmt));
                Ok(Value::void())
            }
        })
    }

    fn invalid_operand(&mut self, symbol: &str, ty: Ty, span: Span) -> Failed {
        self.type_error(span, format!("`{symbol}` does not apply to `{}`", self.type_name(ty)))
    }
}
