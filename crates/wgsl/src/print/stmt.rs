//! Statements.

use super::expr::symbol;
use super::literal::literal;
use super::wrap::wrap;
use super::{INDENT, LINE_WIDTH, Printer};
use crate::ir_ext::atomic_name;

use crate::usage::Usage;
use clport_ir::{BinaryOp::*, *};
use clport_source::Span;
use std::slice;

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

    /// A line for `stmt`, with any reason that was given for it or for a part of it.
    fn stmt_line(&mut self, text: &str, stmt: &Stmt) {
        let reasons = &self.unit.reasons;
        let mut reason = reasons.get(&stmt.span);
        if !reasons.is_empty() {
            stmt.exprs(|expr| expr.walk(&mut |node| reason = reason.or(reasons.get(&node.span))));
        }
        let (reason, depth) = (reason.copied(), self.depth);
        let room = LINE_WIDTH.saturating_sub(INDENT.len() * (depth + 1)).max(LINE_WIDTH / 2);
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
                    .for_each(|(_, call)| self.stmt_line(call, stmt));
            }
            StmtKind::Atomic { op: AtomicOp::CompareExchange, pointer, operands, result } => {
                self.compare_exchange(stmt, pointer, operands, *result);
            }
            StmtKind::If(..) => self.branch("if", stmt),
            StmtKind::Loop(parts) => self.repeat(None, stmt, parts),
            StmtKind::Switch(selector, cases) => self.switch(stmt, selector, cases),
            _ => {
                let text = self.simple(stmt);
                self.stmt_line(&format!("{text};"), stmt);
            }
        }
    }

    /// A statement of one line, without its semicolon.
    fn simple(&mut self, stmt: &Stmt) -> String {
        let value = match &stmt.kind {
            StmtKind::Declare(var, None) => {
                return format!(
                    "var {}: {}",
                    self.name_var(*var),
                    self.type_name(self.function.vars[*var].ty)
                );
            }
            StmtKind::Declare(_, Some(value)) => self.untyped(value),
            StmtKind::Assign(place, value) => self.assignment(place, value),
            StmtKind::Call { function, arguments, .. } => {
                format!("{}({})", self.functions[function], self.arguments(arguments))
            }
            StmtKind::Atomic { op, pointer, operands, .. } => {
                format!(
                    "{}({}, {})",
                    atomic_name(*op),
                    self.typed(pointer),
                    self.arguments(operands)
                )
            }
            StmtKind::Return(Some(value)) => format!("return {}", self.typed(value)),
            StmtKind::Return(None) => "return".into(),
            StmtKind::Break => "break".into(),
            StmtKind::Continue => "continue".into(),
            _ => "/* not lowered */".into(),
        };
        let Some(var) = stmt.declared() else { return value };
        // naga copies an array that is not in a variable each time that it is indexed.
        let is_array = matches!(self.module.types[self.function.vars[var].ty], Type::Array(_, 5..));
        let keyword = if self.usage.get(var).is_mutable() || is_array { "var" } else { "let" };
        format!("{keyword} {} = {value}", self.name_var(var))
    }

    fn assignment(&self, place: &Expr, value: &Expr) -> String {
        let target = self.place(place);
        if self.is_atomic(place) {
            return format!("atomicStore(&{target}, {})", self.typed(value));
        }
        match &value.kind {
            ExprKind::Binary(op, left, right)
                if **left == *place && place.ty.lane() != Some(Scalar::Bool) =>
            {
                let counts = right.as_integer() == Some(1)
                    && place.ty.lane().is_some_and(|lane| lane.size() == 4);
                match op {
                    Add | Subtract if counts && !target.starts_with('*') => {
                        format!("{target}{0}{0}", symbol(*op))
                    }
                    _ => format!(
                        "{target} {}= {}",
                        symbol(*op),
                        self.compound_operand(*op, right, place)
                    ),
                }
            }
            _ => format!("{target} = {}", self.typed(value)),
        }
    }

    fn compare_exchange(
        &mut self,
        stmt: &Stmt,
        pointer: &Expr,
        operands: &[Expr],
        result: Option<VarId>,
    ) {
        let call = format!(
            "atomicCompareExchangeWeak({}, {})",
            self.typed(pointer),
            self.arguments(operands)
        );
        let (expected, attempt) = (self.typed(&operands[0]), self.names.give("attempt"));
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
            let keyword = if self.usage.get(var).is_mutable() { "var" } else { "let" };
            let name = self.name_var(var);
            self.line(&format!("{keyword} {name} = {attempt}.old_value;"), stmt.span);
        }
    }

    fn branch(&mut self, keyword: &str, stmt: &Stmt) {
        let StmtKind::If(condition, yes, no) = &stmt.kind else { return };
        self.stmt_line(&format!("{keyword} {} {{", self.typed(condition)), stmt);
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
        self.stmt_line(&format!("switch {} {{", self.untyped(selector)), stmt);
        self.depth += 1;
        let scalar = selector.ty.lane().unwrap_or(Scalar::I32);
        for case in cases.iter().filter(|case| case.is_default || !case.values.is_empty()) {
            let values = case.values.iter().map(|&bits| literal(scalar, bits, true, false));
            let labels: Vec<_> = values.chain(case.is_default.then(|| "default".into())).collect();
            let keyword = if case.values.is_empty() { "" } else { "case " };
            self.line(&format!("{keyword}{}: {{", labels.join(", ")), Span::NONE);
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
                Usage::of(slice::from_ref(whole)).get(*var).mentions
                    == self.usage.get(*var).mentions
            }
            StmtKind::Assign(place, _) => place == counter,
            _ => false,
        }
    }

    fn repeat(&mut self, start: Option<&Stmt>, stmt: &Stmt, parts: &Loop) {
        let scope = self.names.open_scope();
        let start = start.map(|start| self.simple(start)).unwrap_or_default();
        let condition = parts.condition.as_ref().map(|condition| self.typed(condition));
        let header = match condition {
            Some(condition) if self.is_for(parts) => {
                format!("for ({start}; {condition}; {})", self.simple(&parts.step[0]))
            }
            _ if !parts.step.is_empty() || parts.repeat_if.is_some() => {
                return self.general_loop(stmt, parts);
            }
            Some(condition) => format!("while {condition}"),
            None => "while true".into(),
        };
        self.stmt_line(&format!("{header} {{"), stmt);
        self.block(&parts.body);
        self.line("}", Span::NONE);
        self.names.close_scope(scope);
    }

    fn general_loop(&mut self, stmt: &Stmt, parts: &Loop) {
        let scope = self.names.open_scope();
        self.stmt_line("loop {", stmt);
        self.depth += 1;
        // Tint refuses a `loop` that it cannot see an exit from.
        let endless = parts.repeat_if.is_none().then(|| Expr::bool(true));
        if let Some(condition) = parts.condition.clone().or(endless) {
            self.stmt_line(&format!("if {} {{ break; }}", self.negated(condition)), stmt);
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
        let on_floats = matches!(&condition.kind, ExprKind::Binary(_, a, _) if a.ty.lane().is_some_and(Scalar::is_float));
        self.typed(&if on_floats {
            condition.unary(UnaryOp::Not)
        } else {
            crate::ir_ext::not(condition)
        })
    }
}
