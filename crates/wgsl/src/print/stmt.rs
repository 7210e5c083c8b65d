//! Statements.

use super::expr::symbol;
use super::literal::literal;
use super::wrap::wrap;
use super::{INDENT, LINE_WIDTH, Printer};
use crate::ir_ext::{atomic_name, is_float, sub_group_name};
use clport_ir::{BinaryOp::*, *};
use clport_source::Span;

impl Printer<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) {
        let scope = self.names.open_scope();
        self.depth += 1;
        self.stmts(block);
        self.depth -= 1;
        self.names.close_scope(scope);
    }

    fn stmts(&mut self, block: &[Stmt]) {
        let is_blank =
            |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Comment { text, .. } if text.is_empty());
        let mut rest =
            &block[..block.iter().rposition(|stmt| !is_blank(stmt)).map_or(0, |last| last + 1)];
        while let [stmt, after @ ..] = rest {
            rest = after;
            if let [next @ Stmt { kind: StmtKind::Loop(parts), .. }, after @ ..] = after
                && self.starts_loop(stmt, next, parts)
            {
                self.repeat(Some(stmt), next, parts);
                rest = after;
            } else {
                self.stmt(stmt);
            }
        }
    }

    /// A line for `stmt` that `write` fills, with any reason that was given for it or for a part of it.
    fn stmt_line(&mut self, stmt: &Stmt, write: impl FnOnce(&mut Self, &mut String)) {
        let mut text = std::mem::take(&mut self.scratch);
        text.clear();
        write(self, &mut text);
        self.wrapped_line(&text, stmt);
        self.scratch = text;
    }

    fn wrapped_line(&mut self, text: &str, stmt: &Stmt) {
        let (reasons, mut reason) = (&self.unit.reasons, None);
        if !reasons.is_empty() && !stmt.span.is_none() {
            reason = reasons.get(&stmt.span);
            stmt.exprs(|expr| {
                expr.walk(&mut |node| reason = reason.or_else(|| reasons.get(&node.span)))
            });
        }
        let (reason, depth) = (reason.copied(), self.depth);
        let room = LINE_WIDTH.saturating_sub(INDENT.len() * (depth + 1)).max(LINE_WIDTH / 2);
        if text.len() <= room {
            return self.explained_line(text, stmt.span, reason);
        }
        for piece in wrap(text, room) {
            self.explained_line(piece, stmt.span, reason);
            self.depth = depth + if text.ends_with('{') { 2 } else { 1 };
        }
        self.depth = depth;
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Comment { text, .. } if text.is_empty() => self.blank(),
            StmtKind::Comment { text, trailing } => self.comment(text, *trailing),
            StmtKind::Barrier(fences) => {
                let calls =
                    [(fences.global, "storageBarrier();"), (fences.local, "workgroupBarrier();")];
                calls
                    .into_iter()
                    .filter(|call| call.0)
                    .for_each(|(_, call)| self.wrapped_line(call, stmt));
            }
            StmtKind::Atomic {
                op: AtomicOp::CompareExchange, pointer, operands, result, ..
            } => {
                self.compare_exchange(stmt, pointer, operands, *result);
            }
            StmtKind::If(..) => self.branch("if", stmt),
            StmtKind::Loop(parts) => self.repeat(None, stmt, parts),
            StmtKind::Switch(selector, cases) => self.switch(stmt, selector, cases),
            _ => self.stmt_line(stmt, |this, out| {
                this.simple(out, stmt);
                out.push(';');
            }),
        }
    }

    /// A statement of one line, without its semicolon.
    fn simple(&mut self, out: &mut String, stmt: &Stmt) {
        if let Some(var) = stmt.declared() {
            let ty = self.function.vars[var].ty;
            if let StmtKind::Declare(_, None) = stmt.kind {
                out.extend(["var ", &self.name_var(var), ": "]);
                return self.write_type(out, ty);
            }
            // naga copies an array that is not in a variable each time that it is indexed.
            let is_array = matches!(self.module.types[ty], Type::Array(_, 5..));
            let keyword =
                if self.survey.usage.get(var).is_mutable() || is_array { "var " } else { "let " };
            out.extend([keyword, &self.name_var(var), " = "]);
        }
        match &stmt.kind {
            StmtKind::Declare(_, Some(value)) => self.untyped(out, value),
            StmtKind::Assign(place, value) => self.assignment(out, place, value),
            StmtKind::Call { function, arguments, .. } => {
                self.call(out, &self.functions[function], arguments, true)
            }
            StmtKind::Atomic { op, pointer, operands, .. } => {
                self.call(out, atomic_name(*op), [pointer].into_iter().chain(operands), true)
            }
            StmtKind::SubGroup { op, operands, .. } => {
                self.call(out, &sub_group_name(*op), operands, false)
            }
            StmtKind::Return(Some(value)) => {
                out.push_str("return ");
                self.typed(out, value);
            }
            StmtKind::Return(None) => out.push_str("return"),
            StmtKind::Break => out.push_str("break"),
            StmtKind::Continue => out.push_str("continue"),
            _ => out.push_str("/* not lowered */"),
        }
    }

    fn assignment(&self, out: &mut String, place: &Expr, value: &Expr) {
        if self.is_atomic(place) {
            out.push_str("atomicStore(&");
            self.place(out, place);
            out.push_str(", ");
            self.typed(out, value);
            return out.push(')');
        }
        let start = out.len();
        self.place(out, place);
        match &value.kind {
            ExprKind::Binary(op, left, right)
                if **left == *place && place.ty.lane() != Some(Scalar::Bool) =>
            {
                let counts = right.as_integer() == Some(1)
                    && place.ty.lane().is_some_and(|lane| lane.size() == 4);
                if matches!(op, Add | Subtract) && counts && !out[start..].starts_with('*') {
                    return out.extend([symbol(*op); 2]);
                }
                out.extend([" ", symbol(*op), "= "]);
                self.compound_operand(out, *op, right, place);
            }
            _ => {
                out.push_str(" = ");
                self.typed(out, value);
            }
        }
    }

    fn compare_exchange(
        &mut self,
        stmt: &Stmt,
        pointer: &Expr,
        operands: &[Expr],
        result: Option<VarId>,
    ) {
        let mut call = String::new();
        self.call(
            &mut call,
            atomic_name(AtomicOp::CompareExchange),
            [pointer].into_iter().chain(operands),
            true,
        );
        let (expected, attempt) = (self.text(&operands[0]), self.names.give("attempt"));
        let reason = Some(
            "WGSL's compare-exchange may fail for no reason, and OpenCL's may not, so it is tried again",
        );
        self.explained_line(&format!("var {attempt} = {call};"), stmt.span, reason);
        self.explained_line(
            &format!("while !{attempt}.exchanged && {attempt}.old_value == {expected} {{"),
            stmt.span,
            reason,
        );
        self.depth += 1;
        self.explained_line(&format!("{attempt} = {call};"), stmt.span, reason);
        self.depth -= 1;
        self.line("}", Span::NONE);
        if let Some(var) = result {
            let keyword = if self.survey.usage.get(var).is_mutable() { "var" } else { "let" };
            let name = self.name_var(var);
            self.line(&format!("{keyword} {name} = {attempt}.old_value;"), stmt.span);
        }
    }

    fn branch(&mut self, keyword: &str, stmt: &Stmt) {
        let StmtKind::If(condition, yes, no) = &stmt.kind else { return };
        self.stmt_line(stmt, |this, out| {
            out.extend([keyword, " "]);
            this.typed(out, condition);
            out.push_str(" {");
        });
        self.block(yes);
        match no.as_slice() {
            [] => {}
            [only @ Stmt { kind: StmtKind::If(..), .. }] => return self.branch("} else if", only),
            _ => {
                self.line("} else {", Span::NONE);
                self.block(no);
            }
        }
        self.line("}", Span::NONE);
    }

    fn switch(&mut self, stmt: &Stmt, selector: &Expr, cases: &[Case]) {
        self.stmt_line(stmt, |this, out| {
            out.push_str("switch ");
            this.untyped(out, selector);
            out.push_str(" {");
        });
        self.depth += 1;
        let scalar = selector.ty.lane().unwrap_or(Scalar::I32);
        for case in cases.iter().filter(|case| case.is_default || !case.values.is_empty()) {
            let mut labels = String::from(if case.values.is_empty() { "" } else { "case " });
            for &bits in &case.values {
                literal(&mut labels, scalar, bits, true, false);
                labels.push_str(", ");
            }
            if case.is_default {
                labels.push_str("default");
            } else {
                labels.truncate(labels.len() - ", ".len());
            }
            self.line(&(labels + ": {"), Span::NONE);
            let ends_in_break =
                matches!(case.body.last(), Some(Stmt { kind: StmtKind::Break, .. }));
            self.block(&case.body[..case.body.len() - usize::from(ends_in_break)]);
            self.line("}", Span::NONE);
        }
        if !cases.iter().any(|case| case.is_default) {
            self.line("default: {}", Span::NONE);
        }
        self.depth -= 1;
        self.line("}", Span::NONE);
    }

    fn is_for(&self, parts: &Loop) -> bool {
        let fits_header = matches!(&parts.step[..], [Stmt { kind: StmtKind::Assign(..), .. }]);
        fits_header && parts.condition.is_some() && parts.repeat_if.is_none()
    }

    /// Whether `before` belongs in the header of the loop that follows it.
    fn starts_loop(&self, before: &Stmt, whole: &Stmt, parts: &Loop) -> bool {
        let Some(StmtKind::Assign(counter, _)) =
            parts.step.first().filter(|_| self.is_for(parts)).map(|step| &step.kind)
        else {
            return false;
        };
        match &before.kind {
            StmtKind::Declare(var, Some(_)) if counter.kind == ExprKind::Var(*var) => {
                self.survey.usage.is_only_in(*var, whole)
            }
            StmtKind::Assign(place, _) => place == counter,
            _ => false,
        }
    }

    fn repeat(&mut self, start: Option<&Stmt>, stmt: &Stmt, parts: &Loop) {
        let scope = self.names.open_scope();
        if !self.is_for(parts) && (!parts.step.is_empty() || parts.repeat_if.is_some()) {
            return self.general_loop(stmt, parts);
        }
        self.stmt_line(stmt, |this, out| {
            match &parts.condition {
                Some(condition) if this.is_for(parts) => {
                    out.push_str("for (");
                    start.into_iter().for_each(|start| this.simple(out, start));
                    out.push_str("; ");
                    this.typed(out, condition);
                    out.push_str("; ");
                    this.simple(out, &parts.step[0]);
                    out.push(')');
                }
                Some(condition) => {
                    out.push_str("while ");
                    this.typed(out, condition);
                }
                None => out.push_str("while true"),
            }
            out.push_str(" {");
        });
        self.block(&parts.body);
        self.line("}", Span::NONE);
        self.names.close_scope(scope);
    }

    fn general_loop(&mut self, stmt: &Stmt, parts: &Loop) {
        let scope = self.names.open_scope();
        self.wrapped_line("loop {", stmt);
        self.depth += 1;
        // Tint refuses a `loop` that it cannot see an exit from.
        let endless = parts.repeat_if.is_none().then(|| Expr::bool(true));
        if let Some(condition) = parts.condition.clone().or(endless) {
            self.wrapped_line(&format!("if {} {{ break; }}", self.negated(condition)), stmt);
        }
        self.stmts(&parts.body);
        self.line("continuing {", Span::NONE);
        self.depth += 1;
        self.stmts(&parts.step);
        if let Some(again) = &parts.repeat_if {
            self.line(&format!("break if {};", self.negated(again.clone())), again.span);
        }
        for _ in 0..2 {
            self.depth -= 1;
            self.line("}", Span::NONE);
        }
        self.names.close_scope(scope);
    }

    fn negated(&self, condition: Expr) -> String {
        let on_floats = matches!(&condition.kind, ExprKind::Binary(_, a, _) if is_float(a));
        self.text(&if on_floats {
            condition.unary(UnaryOp::Not)
        } else {
            crate::ir_ext::not(condition)
        })
    }
}
