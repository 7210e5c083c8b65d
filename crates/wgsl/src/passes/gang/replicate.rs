//! Writes each statement once for the gang, or once for each member.

use super::Gang;
use super::merge::merge_stores;
use super::neighbours::{has_mergeable, strides_over_pieces};
use super::sharing::Sharing;
use crate::ir_ext::*;
use crate::options::Effort;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashMap;

/// Each level of `if`s that gets a form for a unanimous gang adds a copy of the code within it.
const MAX_UNANIMOUS_DEPTH: u32 = 2;
/// Stores that stay apart cost more than that.
const MAX_MERGING_DEPTH: u32 = 4;

pub struct Replicator<'a> {
    pub unit: &'a mut Unit,
    pub gang: Gang,
    sharing: &'a Sharing<'a>,
    effort: Effort,
    copies: FxHashMap<(VarId, u32), VarId>,
}

impl<'a> Replicator<'a> {
    pub fn new(unit: &'a mut Unit, gang: Gang, sharing: &'a Sharing<'a>, effort: Effort) -> Self {
        Replicator { unit, gang, sharing, effort, copies: FxHashMap::default() }
    }

    pub fn copy_of(&mut self, var: VarId, member: u32) -> VarId {
        if !self.sharing.is_personal(var) {
            return var;
        }
        let vars = &mut self.unit.module.functions[self.unit.entry].vars;
        *self.copies.entry((var, member)).or_insert_with(|| {
            vars.add(Var {
                name: format!("{}_{member}", vars[var].name).into(),
                ..vars[var].clone()
            })
        })
    }

    pub fn block(&mut self, block: &mut Block, depth: u32) {
        for mut stmt in std::mem::take(block) {
            if self.sharing.is_shared(&stmt) {
                stmt.exprs_mut(|expr| self.for_gang(expr));
                stmt.blocks_mut(|inner| self.block(inner, depth));
                block.push(stmt);
                continue;
            }
            let each: Block =
                (0..self.gang.size).map(|member| self.stmt_for(&stmt, member)).collect();
            match stmt.kind {
                StmtKind::If(_, yes, no)
                    if self.merges_in(&no, depth) && !self.merges_in(&yes, depth) =>
                {
                    self.unanimous(no, false, each, depth, block);
                }
                StmtKind::If(_, yes, _)
                    if self.merges_in(&yes, depth)
                        || depth < MAX_UNANIMOUS_DEPTH && self.touches_buffer(&yes) =>
                {
                    self.unanimous(yes, true, each, depth, block);
                }
                StmtKind::Loop(parts)
                    if self.gang.adjacent && strides_over_pieces(self.unit, &parts) =>
                {
                    block.push(self.in_step(*parts, depth).at(stmt.span));
                    block.extend(each);
                }
                StmtKind::Call { .. } if self.gang.adjacent => {
                    block.extend(merge_stores(self.unit, each))
                }
                StmtKind::Assign(place, value) if self.updates_buffer(&place, &value) => {
                    self.loads_first(each, block)
                }
                _ => block.extend(each),
            }
        }
    }

    fn updates_buffer(&self, place: &Expr, value: &Expr) -> bool {
        let buffer =
            root_global(place).filter(|&id| self.unit.module.globals[id].space == Space::Global);
        self.effort > Effort::Plain
            && value.ty.lane().is_some()
            && buffer.is_some_and(|id| value.any(&|node| node.kind == ExprKind::Global(id)))
    }

    /// A driver cannot tell that one member's store is not what the next one loads, and would wait for it.
    fn loads_first(&mut self, mut each: Block, out: &mut Block) {
        for stmt in &mut each {
            if let StmtKind::Assign(_, value) = &mut stmt.kind {
                *value = self.unit.bind(self.unit.entry, "updated", value.take(), out);
            }
        }
        out.append(&mut each);
    }

    fn merges_in(&self, block: &Block, depth: u32) -> bool {
        self.gang.adjacent && depth < MAX_MERGING_DEPTH && has_mergeable(self.unit, block)
    }

    fn touches_buffer(&self, block: &Block) -> bool {
        self.effort > Effort::Plain && self.unit.touches(block, &[Space::Global])
    }

    /// A guard such as `if (i < n)` nearly always lets the whole gang in, and then it can stay in step.
    /// `together` is the block for that `side` of the condition.
    fn unanimous(
        &mut self,
        mut together: Block,
        side: bool,
        mut each: Block,
        depth: u32,
        out: &mut Block,
    ) {
        let mut all = Expr::bool(true);
        for stmt in &mut each {
            if let StmtKind::If(condition, ..) = &mut stmt.kind {
                *condition = self.unit.bind(self.unit.entry, "enters", condition.take(), out);
                all = all.binary(
                    LogicalAnd,
                    if side { condition.clone() } else { not(condition.clone()) },
                );
            }
        }
        self.block(&mut together, depth + 1);
        out.push(StmtKind::If(all, together, each).into());
    }

    /// The passes of a loop that all members make. Their own copies of it then do what is left.
    fn in_step(&mut self, mut parts: Loop, depth: u32) -> StmtKind {
        parts.condition = parts.condition.and_then(|own| self.for_each_member(&own, LogicalAnd));
        self.block(&mut parts.body, depth + 1);
        self.block(&mut parts.step, depth + 1);
        StmtKind::Loop(Box::new(parts))
    }

    /// The members' own forms of `condition`, joined by `op`.
    fn for_each_member(&mut self, condition: &Expr, op: BinaryOp) -> Option<Expr> {
        let conditions = (0..self.gang.size).map(|member| {
            let mut own = condition.clone();
            own.walk_mut(&mut |node| self.rename(node, member));
            own
        });
        conditions.reduce(|a, b| a.binary(op, b))
    }

    fn stmt_for(&mut self, stmt: &Stmt, member: u32) -> Stmt {
        let mut copy = stmt.clone();
        let vars = &mut self.unit.module.functions[self.unit.entry].vars;

        if stmt.declared().is_none() {
            declare_afresh(std::slice::from_mut(&mut copy), vars);
        }
        rename_variables(std::slice::from_mut(&mut copy), &mut |var| self.copy_of(var, member));
        copy
    }

    /// A value that all members agree on is the first one's; a vote counts them all.
    fn for_gang(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Call(function, ballot) if Some(*function) == self.unit.vote => {
                *ballot = self.for_each_member(&ballot[0], LogicalOr).into_iter().collect();
            }
            _ => {
                self.rename(expr, 0);
                expr.operands_mut(|operand| self.for_gang(operand));
            }
        }
    }

    fn rename(&mut self, node: &mut Expr, member: u32) {
        if let ExprKind::Var(var) = &mut node.kind {
            *var = self.copy_of(*var, member);
        }
    }
}
