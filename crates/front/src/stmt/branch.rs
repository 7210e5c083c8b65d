//! `if`.

use crate::context::{Context, Lowered, all};
use clport_ir::{Block, Expr, StmtKind, TypeId};
use clport_source::Span;
use clport_syntax::ast;

/// Each `else if` nests the IR deeper, so a longer chain goes on in a statement of its own.
const ARMS_IN_A_CHAIN: usize = 24;

struct Arm {
    /// What the condition needs to have run.
    effects: Block,
    condition: Expr,
    body: Block,
    span: Span,
}

impl Context<'_> {
    pub(super) fn if_statement(
        &mut self,
        arms: &[ast::Arm],
        otherwise: Option<&ast::Stmt>,
        span: Span,
    ) -> Lowered<()> {
        let arms = all(arms.iter().enumerate().map(|(index, arm)| {
            let (effects, condition) = self.capture(|cx| cx.condition(&arm.condition));
            let span = if index == 0 { span } else { arm.condition.span.to(arm.body.span) };
            let body = self.nested(&arm.body);
            Ok(Arm { effects, condition: condition?, body, span })
        }));
        let otherwise = otherwise.map(|stmt| self.nested(stmt)).unwrap_or_default();
        let arms = arms?;
        let chain = if arms.len() <= ARMS_IN_A_CHAIN {
            self.chain(arms, otherwise)
        } else {
            self.chains(arms, otherwise, span)
        };
        self.body.block.extend(chain);
        Ok(())
    }

    fn chain(&self, arms: Vec<Arm>, otherwise: Block) -> Block {
        arms.into_iter().rev().fold(
            otherwise,
            |rest, Arm { mut effects, condition, body, span }| {
                match condition.as_constant() {
                    Some(1) if !self.has_label(&rest) => effects.extend(body),
                    Some(0) if !self.has_label(&body) => effects.extend(rest),
                    _ => effects.push(StmtKind::If(condition, body, rest).at(span)),
                }
                effects
            },
        )
    }

    /// Several chains in a row; a flag tells each that no arm of the last was taken.
    fn chains(&mut self, mut arms: Vec<Arm>, otherwise: Block, span: Span) -> Block {
        let flag = self.new_temporary("undecided", TypeId::BOOL, span);
        self.body.prologue.push(StmtKind::Declare(flag, Some(Expr::bool(false))).at(span));
        let flag = Expr::var(flag, TypeId::BOOL).at(span);
        let set = |value| StmtKind::Assign(flag.clone(), Expr::bool(value)).at(span);
        let (mut later, mut otherwise) = (Vec::new(), otherwise);
        while arms.len() > ARMS_IN_A_CHAIN {
            let last = arms.split_off((arms.len() - 1) / ARMS_IN_A_CHAIN * ARMS_IN_A_CHAIN);
            let chain = self.chain(last, std::mem::replace(&mut otherwise, vec![set(true)]));
            later.push(
                StmtKind::If(
                    flag.clone(),
                    [set(false)].into_iter().chain(chain).collect(),
                    Block::new(),
                )
                .at(span),
            );
        }
        self.chain(arms, otherwise).into_iter().chain(later.into_iter().rev()).collect()
    }
}
