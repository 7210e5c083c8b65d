//! Lifts barriers out of the `if`s and loops that only some work-items might enter.

use super::guard::guard;
use super::uniformity::{Entry, Uniformity};
use crate::ir_ext::*;
use crate::unit::Unit;
use crate::usage::{Usage, changes, for_each_mention};
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashMap;

const LIFTED: &str = "WGSL cannot prove that the whole group comes here, so every work-item meets the barrier, and a flag guards the code around it";
const VOTED: &str = "WGSL cannot prove that the whole group leaves this loop together, so the work-items vote on each pass";

#[derive(Clone)]
struct Mask {
    active: Expr,
    /// A vote has shown that some work-item is active.
    occupied: bool,
}

pub struct Masker<'a> {
    unit: &'a mut Unit,
    function: FunctionId,
    usage: &'a Usage,
    uniformity: &'a Uniformity<'a>,
    entries: &'a mut FxHashMap<FunctionId, Entry>,
}

impl<'a> Masker<'a> {
    pub fn new(
        unit: &'a mut Unit,
        function: FunctionId,
        usage: &'a Usage,
        uniformity: &'a Uniformity<'a>,
        entries: &'a mut FxHashMap<FunctionId, Entry>,
    ) -> Self {
        Masker { unit, function, usage, uniformity, entries }
    }

    pub fn apply(mut self, body: &mut Block, active: Option<Expr>) {
        self.block(body, active.map(|active| Mask { active, occupied: false }).as_ref());
    }

    fn block(&mut self, block: &mut Block, mask: Option<&Mask>) {
        let mut guarded = Vec::new();
        for stmt in std::mem::replace(block, Vec::with_capacity(block.len())) {
            if self.uniformity.barriers.in_stmt(&stmt) {
                self.flush(&mut guarded, mask, block);
                self.holder(stmt, mask, block);
            } else if mask.is_none() || self.runs_for_all(&stmt, guarded.is_empty()) {
                self.flush(&mut guarded, mask, block);
                block.push(stmt);
            } else {
                guarded.push(stmt);
            }
        }
        self.flush(&mut guarded, mask, block);
    }

    /// Uniform variables must be set outside the mask to stay so; plain arithmetic may be.
    fn runs_for_all(&self, stmt: &Stmt, starts_run: bool) -> bool {
        let is_arithmetic = |value: &Expr| {
            !value.any(&|node| matches!(node.kind, ExprKind::Call(..) | ExprKind::Global(_)))
        };
        match &stmt.kind {
            StmtKind::Declare(var, value) => {
                !self.uniformity.is_varying(*var) || starts_run && value.iter().all(is_arithmetic)
            }
            StmtKind::Assign(place, _) => {
                root_var(place).is_some_and(|var| !self.uniformity.is_varying(var))
            }
            StmtKind::Comment { .. } => starts_run,
            _ => false,
        }
    }

    fn flush(&mut self, guarded: &mut Block, mask: Option<&Mask>, out: &mut Block) {
        let Some(mask) = mask.filter(|_| !guarded.is_empty()) else { return };
        let mut inside = FxHashMap::<VarId, u32>::default();
        for_each_mention(guarded, |var| *inside.entry(var).or_default() += 1);
        let outlives = |var| inside.get(&var).copied().unwrap_or(0) < self.usage.get(var).mentions;
        guard(self.unit, self.function, (&mask.active, std::mem::take(guarded)), &outlives, out);
    }

    fn holder(&mut self, mut stmt: Stmt, mask: Option<&Mask>, out: &mut Block) {
        let (varies, span) = (self.uniformity.stmt_varies(&stmt, mask.is_some()), stmt.span);
        let active = mask.map_or(Expr::bool(true), |mask| mask.active.clone());
        match &mut stmt.kind {
            StmtKind::Barrier(_) if mask.is_some() => self.unit.explain(span, LIFTED),
            StmtKind::Call { function, arguments, .. } => {
                self.call(*function, arguments, mask, active)
            }
            StmtKind::If(condition, yes, no) if varies => {
                let mut taken = both(active.clone(), condition.take());
                if !matches!(taken.kind, ExprKind::Var(var) if !changes(yes, var) && !changes(no, var))
                {
                    taken = self.unit.bind(self.function, "taken", taken, out);
                }
                self.arm(yes, taken.clone(), out);
                if !no.is_empty() {
                    let other =
                        self.unit.bind(self.function, "not_taken", both(active, not(taken)), out);
                    self.arm(no, other, out);
                }
                return;
            }
            StmtKind::Loop(parts) if varies => {
                self.unit.explain(span, VOTED);
                self.vote_on_each_pass(parts, active, out);
            }
            // Its condition may not hold for long enough, or end at all, in a group that skips it.
            StmtKind::Loop(_) if mask.is_some_and(|mask| !mask.occupied) => {
                let occupied = Mask { active: active.clone(), occupied: true };
                stmt.blocks_mut(|block| self.block(block, Some(&occupied)));
                return out.push(when(any_item(self.unit, active), vec![stmt]));
            }
            _ => stmt.blocks_mut(|block| self.block(block, mask)),
        }
        out.push(stmt);
    }

    fn arm(&mut self, arm: &mut Block, active: Expr, out: &mut Block) {
        self.block(arm, Some(&Mask { active, occupied: false }));
        out.append(arm);
    }

    fn call(
        &mut self,
        callee: FunctionId,
        arguments: &mut Vec<Expr>,
        mask: Option<&Mask>,
        active: Expr,
    ) {
        let entry = self.entries.entry(callee).or_default();
        entry.masked |= mask.is_some();
        for (index, argument) in arguments.iter_mut().enumerate() {
            if self.uniformity.varies(argument, mask.is_some()) {
                entry.varying_params.insert(index);
            }
            if mask.is_some() && has_call(argument) {
                let zero = Expr::zero(argument.ty);
                *argument = active.clone().select(argument.take(), zero);
            }
        }
        arguments.push(active);
    }

    fn vote_on_each_pass(&mut self, parts: &mut Loop, active: Expr, before: &mut Block) {
        let going = self.unit.bind(self.function, "going", active, before);
        let mask = Mask { active: going.clone(), occupied: true };
        let stop_unless = |condition| assign(going.clone(), both(going.clone(), condition));
        self.block(&mut parts.body, Some(&mask));
        self.block(&mut parts.step, Some(&mask));
        let vote = break_if(not(any_item(self.unit, going.clone())));
        parts.body.splice(..0, parts.condition.take().map(stop_unless).into_iter().chain([vote]));
        parts.body.append(&mut parts.step);
        parts.body.extend(parts.repeat_if.take().map(stop_unless));
    }
}

fn both(a: Expr, b: Expr) -> Expr {
    if a.as_constant() == Some(1) { b } else { a.binary(LogicalAnd, b) }
}

/// Whether `condition` holds for any work-item of the group, as a value that WGSL knows is uniform.
fn any_item(unit: &mut Unit, condition: Expr) -> Expr {
    let function = unit.helper(
        "any_item",
        &[("condition", TypeId::BOOL)],
        TypeId::BOOL,
        |unit, id, mut params| {
            unit.module.functions[id].comment =
                vec!["Whether the condition holds for any work-item of the group.".into()];
            let global = unit.add_global("vote", Space::Local, TypeId::U32, None);
            unit.atomic.insert(global);
            let vote = unit.global(global);
            let pointer = unit.address_of(vote.clone());
            let outcome = unit.native("workgroupUniformLoad", vec![pointer], TypeId::U32);
            let count = vec![
                assign(vote.clone(), Expr::u32(0)),
                StmtKind::Barrier(Fences { local: true, global: false }).into(),
                when(params.remove(0), vec![assign(vote, Expr::u32(1))]),
            ];
            [count, returning(by(outcome, NotEqual, 0))].concat()
        },
    );
    unit.vote = Some(function);
    unit.call(function, vec![condition])
}
