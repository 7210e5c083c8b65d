//! Turns jumps into flags, so that only `if`s and loop conditions decide who reaches a barrier.
//!
//! ```text
//! while (c) { if (d) break; a(); }   →   looping = true; while (looping && c) { if (d) looping = false; if (looping) a(); }
//! ```

use super::guard::guard;
use super::uniformity::DivergentJumps;
use crate::ir_ext::*;
use crate::unit::Unit;
use crate::usage::for_each_mention;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashMap;

/// Past this many, `if`s follow one another in place of nesting.
const MAX_NESTED: usize = 8;

/// Those that it makes itself are left for another round.
pub fn remove_divergent(
    unit: &mut Unit,
    function: FunctionId,
    body: &mut Block,
    jumps: &DivergentJumps,
) {
    let mut remover = Remover { unit, function, jumps, next_target: 0 };
    if jumps.returns {
        remover.returns(body);
    } else {
        remover.targets(body);
    }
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

struct Remover<'a> {
    unit: &'a mut Unit,
    function: FunctionId,
    jumps: &'a DivergentJumps,
    next_target: usize,
}

impl Remover<'_> {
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
        if cases.iter().map(|case| case.values.len()).sum::<usize>() > MAX_NESTED {
            return self.switch_to_row(selector, cases, out);
        }
        let chain = cases.into_iter().rfold(Vec::new(), |otherwise, case| {
            let body = self.without_break(case.body);
            let tests = case.values.iter().map(|&bits| by(selector.clone(), Equal, bits));
            match tests.reduce(|a, b| a.binary(LogicalOr, b)) {
                _ if case.is_default => body,
                Some(test) => vec![StmtKind::If(test, body, otherwise).at(selector.span)],
                None => otherwise,
            }
        });
        out.extend(chain);
    }

    /// The `switch` only finds the case's number, and an `if` for each follows.
    fn switch_to_row(&mut self, selector: Expr, mut cases: Vec<Case>, out: &mut Block) {
        let chosen = self.unit.bind(self.function, "chosen", Expr::u32(0), out);
        let mut row = Vec::new();
        for (number, case) in (1..).zip(&mut cases) {
            let body =
                std::mem::replace(&mut case.body, vec![assign(chosen.clone(), Expr::u32(number))]);
            row.push(when(by(chosen.clone(), Equal, number.into()), self.without_break(body)));
        }
        out.push(StmtKind::Switch(selector, cases).at(chosen.span));
        out.append(&mut row);
    }

    fn without_break(&mut self, mut case: Block) -> Block {
        let mut body = Vec::new();
        self.replace(&mut case, Jump::Break, "in_case", &mut body);
        body.append(&mut case);
        body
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
        self.clear_flag(block, jump, &flag, false).then(|| {
            before.push(StmtKind::Declare(var, Some(Expr::bool(true))).into());
            flag
        })
    }

    /// `nested`: inside a loop or switch that the jump passes through. True if `block` had such a jump.
    fn clear_flag(&mut self, block: &mut Block, jump: Jump, flag: &Expr, nested: bool) -> bool {
        // Each stretch ends with a statement that may jump.
        let (mut found, mut stretches, mut stretch) = (false, Vec::new(), Vec::new());
        for mut stmt in std::mem::take(block) {
            let (is_jump, enters) = match stmt.kind {
                StmtKind::Break => (jump == Jump::Break, false),
                StmtKind::Continue => (jump == Jump::Continue, false),
                StmtKind::Return(_) => (jump == Jump::Return, false),
                StmtKind::Loop(_) => (false, jump == Jump::Return),
                StmtKind::Switch(..) => (false, jump != Jump::Break),
                _ => (false, true),
            };
            if is_jump {
                stretch.push(StmtKind::Assign(flag.clone(), Expr::bool(false)).at(stmt.span));
                stretch.extend(nested.then(|| StmtKind::Break.at(stmt.span)));
                found = true;
                break;
            }
            let (is_if, mut holds_jump) = (matches!(stmt.kind, StmtKind::If(..)), false);
            if enters {
                stmt.blocks_mut(|inner| {
                    holds_jump |= self.clear_flag(inner, jump, flag, nested || !is_if)
                });
            }
            stretch.push(stmt);
            found |= holds_jump;
            if holds_jump && !nested {
                stretches.push(std::mem::take(&mut stretch));
            } else if holds_jump && !is_if {
                stretch.push(break_if(not(flag.clone())));
            }
        }
        stretches.extend((!stretch.is_empty()).then_some(stretch));
        *block = self.guard_all_but_first(stretches, flag);
        block.shrink_to_fit();
        found
    }

    fn guard_all_but_first(&mut self, stretches: Vec<Block>, flag: &Expr) -> Block {
        if stretches.len() <= MAX_NESTED {
            let nest = |inner, mut outer: Block| {
                outer.push(when(flag.clone(), inner));
                outer
            };
            return stretches.into_iter().rev().reduce(nest).unwrap_or_default();
        }
        let mut last_mention = FxHashMap::default();
        for (at, stretch) in stretches.iter().enumerate() {
            for_each_mention(stretch, |var| _ = last_mention.insert(var, at));
        }
        let mut stretches = stretches.into_iter();
        let mut block = stretches.next().unwrap_or_default();
        for (at, stretch) in (1..).zip(stretches) {
            let outlives = |var| last_mention.get(&var).is_some_and(|&last| last > at);
            guard(self.unit, self.function, (flag, stretch), &outlives, &mut block);
        }
        block
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break,
    Continue,
    Return,
}
