//! `switch`. The IR's cases do not fall through, so those that do become one case:
//!
//! ```text
//! case 1: a();                 case 1, 2: { if n == 1 { a(); } b(); }
//! case 2: b(); break;
//! ```
//!
//! With labels deeper in its body, as in Duff's device, each case is a `goto`.

use super::Enclosing;
use crate::context::{Context, Failed, Lowered};
use crate::convert::{convert_number, not, promoted};
use crate::flow::{Marker, visit_exits};
use clport_ir::{BinaryOp, Block, Case, Expr, Scalar, Stmt, StmtKind};
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast;
use rustc_hash::FxHashMap;

/// The `case` labels of one `switch`.
pub struct Labels {
    selector: Scalar,
    /// Each label's number, and its values in a case with no body yet.
    cases: Vec<(u32, Case)>,
    /// `None` is `default`.
    seen: FxHashMap<Option<u64>, Span>,
}

impl Context<'_> {
    pub(super) fn switch_statement(
        &mut self,
        selector: &ast::Expr,
        body: &ast::Stmt,
        span: Span,
    ) -> Lowered<()> {
        let selector = self.selector(selector);
        let lane = selector.as_ref().ok().and_then(|it| it.ty.lane()).unwrap_or(Scalar::I64);
        let labels = Labels { selector: lane, cases: Vec::new(), seen: FxHashMap::default() };
        self.body.enclosing.push(Enclosing::Switch(labels));
        let body = self.nested(body);
        let Some(Enclosing::Switch(Labels { cases, .. })) = self.body.enclosing.pop() else {
            return Err(Failed);
        };
        let is_label =
            |stmt: &&Stmt| matches!(self.body.labels.marker(stmt), Some(Marker::Label(_)));
        let outermost =
            body.iter().filter(is_label).filter_map(|stmt| self.body.labels.marker(stmt));
        let is_plain = outermost.eq(cases.iter().map(|(label, _)| Marker::Label(*label)))
            && !body
                .iter()
                .any(|stmt| !is_label(&stmt) && self.has_label(std::slice::from_ref(stmt)));
        match is_plain {
            true => self.plain_switch(selector?, cases, body, span),
            false => self.switch_of_jumps(selector?, cases, body, span),
        }
        Ok(())
    }

    fn selector(&mut self, expr: &ast::Expr) -> Lowered<Expr> {
        let value = self.rvalue(expr)?;
        if !value.ty.is_integer() {
            let message = format!("`switch` takes an integer, not `{}`", self.type_name(value.ty));
            return Err(self.type_error(expr.span, message));
        }
        let ty = promoted(value.expr.ty);
        Ok(convert_number(value.expr, ty))
    }

    /// A `case` with its first and last value, or `default`.
    pub(super) fn case_label(
        &mut self,
        range: Option<(&ast::Expr, Option<&ast::Expr>)>,
        span: Span,
    ) -> Lowered<()> {
        let values = range.map(|(first, last)| self.case_values(first, last)).transpose()?;
        let label = self.new_label();
        let switch = self.body.enclosing.iter_mut().rev().find_map(|it| match it {
            Enclosing::Switch(labels) => Some(labels),
            Enclosing::Loop => None,
        });
        let Some(switch) = switch else {
            return Err(self.error(Code::Syntax, span, "this label is outside any `switch`"));
        };
        let is_default = values.is_none();
        let values: Vec<_> = values
            .into_iter()
            .flatten()
            .map(|value| value as u64 & switch.selector.mask())
            .collect();
        let mut keys = values.iter().copied().map(Some).chain(is_default.then_some(None));
        if let Some(first) = keys.find_map(|key| switch.seen.insert(key, span)) {
            let error = Diagnostic::error(Code::Type, "this case is already handled").at(span);
            return Err(self.fail(error.label(first, "here")));
        }
        switch.cases.push((label, Case { values, is_default, body: Block::new() }));
        self.emit_marker(Marker::Label(label), span);
        Ok(())
    }

    fn case_values(
        &mut self,
        first: &ast::Expr,
        last: Option<&ast::Expr>,
    ) -> Lowered<std::ops::RangeInclusive<i128>> {
        let start = self.require_integer(first, "a case")?;
        let end = last.map_or(Ok(start), |last| self.require_integer(last, "a case"))?;
        self.imply_values(u64::try_from((end - start).max(0)).unwrap_or(u64::MAX), first.span)?;
        Ok(start..=end)
    }

    fn switch_of_jumps(
        &mut self,
        selector: Expr,
        cases: Vec<(u32, Case)>,
        mut body: Block,
        span: Span,
    ) {
        let end = self.new_label();
        let goto = |label| self.body.labels.encode(Marker::Goto(label), span);
        visit_exits(&mut body, &mut |exit| {
            if let StmtKind::Break = exit.kind {
                *exit = goto(end);
            }
        });
        let mut cases: Vec<_> = cases
            .into_iter()
            .map(|(label, case)| Case { body: vec![goto(label)], ..case })
            .collect();
        if !cases.iter().any(|case| case.is_default) {
            cases.push(Case { values: Vec::new(), is_default: true, body: vec![goto(end)] });
        }
        self.emit(StmtKind::Switch(selector, cases), span);
        self.body.block.extend(body);
        self.emit_marker(Marker::Label(end), span);
    }

    fn plain_switch(
        &mut self,
        mut selector: Expr,
        cases: Vec<(u32, Case)>,
        body: Block,
        span: Span,
    ) {
        let mut runs: Vec<Vec<Case>> = Vec::new();
        for section in self.sections(cases, body) {
            match runs.last_mut() {
                Some(run) if run.last().is_some_and(|last| !self.ends_in_jump(&last.body)) => {
                    run.push(section)
                }
                _ => runs.push(vec![section]),
            }
        }
        if runs.iter().any(|run| run.len() > 1) {
            selector = self.spill(selector, "selector");
        }
        self.body.outliving.get_or_insert_default();
        let cases = runs.into_iter().map(|run| self.joined(run, &selector)).collect();
        self.emit(StmtKind::Switch(selector, cases), span);
    }

    /// Cuts the body at its labels. Labels with nothing between them share a section.
    fn sections(&mut self, cases: Vec<(u32, Case)>, body: Block) -> Vec<Case> {
        let mut cases = cases.into_iter().map(|(_, case)| case);
        let mut sections: Vec<Case> = Vec::new();
        for stmt in body {
            let is_label = matches!(self.body.labels.marker(&stmt), Some(Marker::Label(_)));
            match (is_label.then(|| cases.next()).flatten(), sections.last_mut()) {
                (Some(case), Some(last))
                    if last.body.iter().all(|it| matches!(it.kind, StmtKind::Comment { .. })) =>
                {
                    last.values.extend(case.values);
                    last.is_default |= case.is_default;
                }
                (Some(case), _) => sections.push(case),
                (None, Some(last)) => last.body.push(stmt),
                // Nothing before the first label runs, but its variables are in scope.
                (None, None) => self
                    .body
                    .block
                    .extend(stmt.declared().map(|var| StmtKind::Declare(var, None).at(stmt.span))),
            }
        }
        sections
    }

    /// One case from sections that fall into one another.
    fn joined(&mut self, mut run: Vec<Case>, selector: &Expr) -> Case {
        let values: Vec<u64> = run.iter().flat_map(|section| &section.values).copied().collect();
        let is_default = run.iter().any(|section| section.is_default);
        let last = run.pop().map(|section| section.body).unwrap_or_default();
        let (span, needs_flag) = (selector.span, run.len() > 1);
        let (mut body, ()) = self.capture(|cx| {
            let (mut flag, mut later) = (None::<Expr>, &values[..]);
            for section in run {
                later = &later[section.values.len()..];
                let starts = if section.is_default {
                    not(is_among(selector, later))
                } else {
                    is_among(selector, &section.values)
                };
                let runs = match flag.clone() {
                    None if needs_flag => flag.insert(cx.spill(starts, "entered")).clone(),
                    None => starts,
                    Some(flag) => {
                        cx.emit(
                            StmtKind::Assign(
                                flag.clone(),
                                flag.clone().binary(BinaryOp::LogicalOr, starts),
                            ),
                            span,
                        );
                        flag
                    }
                };
                cx.let_outlive(&section.body);
                cx.emit(StmtKind::If(runs, section.body, Block::new()), span);
            }
        });
        body.extend(last);
        Case { values, is_default, body }
    }
}

fn is_among(selector: &Expr, values: &[u64]) -> Expr {
    match values {
        [] => Expr::bool(false),
        [value] => selector.clone().binary(BinaryOp::Equal, Expr::constant(selector.ty, *value)),
        _ => {
            let (first, second) = values.split_at(values.len().div_ceil(2));
            is_among(selector, first).binary(BinaryOp::LogicalOr, is_among(selector, second))
        }
    }
}
