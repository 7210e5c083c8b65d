//! Turns jumps into flags, so that only `if`s and loop conditions decide who reaches a barrier.
//!
//! ```text
//! while (c) { if (d) break; a(); }   →   looping = true; while (looping && c) { if (d) looping = false; if (looping) a(); }
//! ```

use super::uniformity::DivergentJumps;
use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

/// False if there were none. Those that it makes itself are left for another round.
pub fn remove_divergent(
    unit: &mut Unit,
    function: FunctionId,
    body: &mut Block,
    jumps: &DivergentJumps,
) -> bool {
    let mut remover = Remover { unit, function, jumps, next_target: 0 };
    if jumps.returns {
        remover.returns(body);
    } else {
        remover.targets(body);
    }
    jumps.returns || !jumps.targets.is_empty()
}

/// Leaves at most one `return`, as the last statement.
pub fn remove_returns(unit: &mut Unit, function: FunctionId, body: &mut Block) {
    let is_return = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Return(_));
    let last = usize::from(body.last().is_some_and(is_return));
    let returns = any_stmt(&body[..body.len() - last], &is_return);
    remove_divergent(
        unit,
        function,
        body,
        &DivergentJumps { returns, ..DivergentJumps::default() },
    );
}

struct Remover<'a, 'b> {
    unit: &'a mut Unit<'b>,
    function: FunctionId,
    jumps: &'a DivergentJumps,
    next_target: usize,
}

impl Remover<'_, '_> {
    fn returns(&mut self, body: &mut Block) {
        let ty = self.unit.module.functions[self.function].result;
        let mut prologue = Vec::new();
        let result = (ty != TypeId::VOID)
            .then(|| self.unit.bind(self.function, "result", Expr::zero(ty), &mut prologue));
        expand_stmts(body, &mut |mut stmt, out| {
            if let (StmtKind::Return(value), Some(result)) = (&mut stmt.kind, &result) {
                out.extend(value.take().map(|value| assign(result.clone(), value)));
            }
            out.push(stmt);
        });
        self.replace(body, Jump::Return, "live", &mut prologue);
        body.splice(..0, prologue);
        body.extend(result.into_iter().flat_map(returning));
    }

    fn targets(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            let is_target = matches!(stmt.kind, StmtKind::Loop(_) | StmtKind::Switch(..));
            let chosen = is_target && self.jumps.targets.contains(&self.next_target);
            if is_target {
                self.next_target += 1;
            }
            stmt.blocks_mut(|inner| self.targets(inner));
            match stmt.kind {
                StmtKind::Switch(selector, cases) if chosen => {
                    self.switch_to_ifs(selector, cases, block)
                }
                StmtKind::Loop(ref mut parts) if chosen => {
                    self.loop_jumps(parts, block);
                    block.push(stmt);
                }
                _ => block.push(stmt),
            }
        }
    }

    fn loop_jumps(&mut self, parts: &mut Loop, before: &mut Block) {
        let looping = self.replace(&mut parts.body, Jump::Break, "looping", before);
        let mut prologue = Vec::new();
        self.replace(&mut parts.body, Jump::Continue, "in_pass", &mut prologue);
        parts.body.splice(..0, prologue);
        let Some(looping) = looping else { return };
        let mut step = std::mem::take(&mut parts.step);
        step.extend(parts.repeat_if.take().map(|again| assign(looping.clone(), again)));
        parts.step.extend((!step.is_empty()).then(|| when(looping.clone(), step)));
        parts.condition =
            Some(parts.condition.take().into_iter().fold(looping, |a, b| a.binary(LogicalAnd, b)));
    }

    fn switch_to_ifs(&mut self, selector: Expr, mut cases: Vec<Case>, out: &mut Block) {
        let selector = self.unit.bind(self.function, "selector", selector, out);
        cases.sort_by_key(|case| case.is_default);
        let chain = cases.into_iter().rfold(Vec::new(), |otherwise, mut case| {
            let mut body = Vec::new();
            self.replace(&mut case.body, Jump::Break, "in_case", &mut body);
            body.append(&mut case.body);
            let tests = case.values.iter().map(|&bits| by(selector.clone(), Equal, bits));
            match tests.reduce(|a, b| a.binary(LogicalOr, b)) {
                _ if case.is_default => body,
                Some(test) => vec![StmtKind::If(test, body, otherwise).at(selector.span)],
                None => otherwise,
            }
        });
        out.extend(chain);
    }

    /// Replaces the jumps out of `block` by clearing a flag, which it declares in `before` if any.
    fn replace(
        &mut self,
        block: &mut Block,
        jump: Jump,
        name: &str,
        before: &mut Block,
    ) -> Option<Expr> {
        let (var, flag) = self.unit.variable(self.function, name, TypeId::BOOL);
        clear_flag(block, jump, &flag, false).then(|| {
            before.push(StmtKind::Declare(var, Some(Expr::bool(true))).into());
            flag
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break,
    Continue,
    Return,
}

/// `nested`: inside a loop or switch that the jump passes through. True if `block` had such a jump.
fn clear_flag(block: &mut Block, jump: Jump, flag: &Expr, nested: bool) -> bool {
    let mut found = false;
    let mut rest = std::mem::take(block).into_iter();
    while let Some(mut stmt) = rest.next() {
        let (is_jump, enters) = match stmt.kind {
            StmtKind::Break => (jump == Jump::Break, false),
            StmtKind::Continue => (jump == Jump::Continue, false),
            StmtKind::Return(_) => (jump == Jump::Return, false),
            StmtKind::Loop(_) => (false, jump == Jump::Return),
            StmtKind::Switch(..) => (false, jump != Jump::Break),
            _ => (false, true),
        };
        if is_jump {
            block.push(StmtKind::Assign(flag.clone(), Expr::bool(false)).at(stmt.span));
            block.extend(nested.then(|| StmtKind::Break.at(stmt.span)));
            return true;
        }
        let (is_if, mut holds_jump) = (matches!(stmt.kind, StmtKind::If(..)), false);
        if enters {
            stmt.blocks_mut(|inner| holds_jump |= clear_flag(inner, jump, flag, nested || !is_if));
        }
        block.push(stmt);
        found |= holds_jump;
        if holds_jump && !nested {
            let mut guarded = rest.collect();
            clear_flag(&mut guarded, jump, flag, false);
            block.extend((!guarded.is_empty()).then(|| when(flag.clone(), guarded)));
            break;
        } else if holds_jump && !is_if {
            block.push(break_if(not(flag.clone())));
        }
    }
    found
}
