//! `for`, `while` and `do`.

use super::Enclosing;
use crate::context::{Context, Lowered};
use crate::convert::not;
use crate::flow::visit_exits;
use clport_ir::{Block, Expr, Loop, Stmt, StmtKind, walk_stmts};
use clport_source::{Code, Span};
use clport_syntax::ast;

impl Context<'_> {
    pub(super) fn loop_statement(&mut self, parts: &ast::Loop, span: Span) -> Lowered<()> {
        parts.init.iter().for_each(|init| self.statement(init));
        self.body.enclosing.push(Enclosing::Loop);
        let (test, condition) =
            self.capture(|cx| parts.condition.as_ref().map(|it| cx.condition(it)).transpose());
        let (step, stepped) =
            self.capture(|cx| parts.step.as_ref().map_or(Ok(()), |it| cx.effect(it)));
        let body = self.nested(&parts.body);
        self.body.enclosing.pop();
        stepped?;
        let condition = condition?.filter(|condition| condition.as_constant() != Some(1));
        let mut lowered = match parts.tests_last {
            true => tested_last(body, test, condition),
            false => tested_first(test, condition, body, step),
        };
        if self.can_jump(&mut lowered.step) {
            return Err(self.error(
                Code::Unsupported,
                span,
                "a jump out of a statement expression in a loop's header",
            ));
        }
        // Macros wrap their statements in `do { … } while (0)`.
        let runs_once = lowered.repeat_if.as_ref().is_some_and(|it| it.as_constant() == Some(0));
        if runs_once && !has_exit(&mut lowered.body) {
            self.body.block.extend(lowered.body.into_iter().chain(lowered.step));
        } else {
            self.emit(StmtKind::Loop(Box::new(lowered)), span);
        }
        Ok(())
    }

    fn can_jump(&self, block: &mut Block) -> bool {
        let mut jumps = has_exit(block);
        walk_stmts(block, &mut |stmt| {
            jumps |=
                matches!(stmt.kind, StmtKind::Return(_)) || self.body.labels.marker(stmt).is_some()
        });
        jumps
    }
}

/// A condition that needs statements is tested at the top of the body.
fn tested_first(mut test: Block, condition: Option<Expr>, body: Block, step: Block) -> Loop {
    if test.is_empty() {
        return Loop { condition, body, step, ..Loop::default() };
    }
    test.extend(condition.map(leave_unless));
    test.extend(body);
    Loop { body: test, step, ..Loop::default() }
}

/// A condition that needs statements ends the body, unless a `continue` must reach it.
fn tested_last(mut body: Block, test: Block, condition: Option<Expr>) -> Loop {
    let mut continues = false;
    visit_exits(&mut body, &mut |exit| continues |= matches!(exit.kind, StmtKind::Continue));
    if test.is_empty() || continues {
        return Loop { body, step: test, repeat_if: condition, ..Loop::default() };
    }
    body.extend(test.into_iter().chain(condition.map(leave_unless)));
    Loop { body, ..Loop::default() }
}

fn leave_unless(condition: Expr) -> Stmt {
    let span = condition.span;
    StmtKind::If(not(condition), vec![StmtKind::Break.at(span)], Block::new()).at(span)
}

fn has_exit(block: &mut Block) -> bool {
    let mut found = false;
    visit_exits(block, &mut |_| found = true);
    found
}
