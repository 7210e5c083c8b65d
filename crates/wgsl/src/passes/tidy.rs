//! Removes variables that nothing reads, and temporaries and wrappers that add nothing.
//!
//! ```text
//! int unused = 1; t = a * b; do { x = t + 1; } while (0);   →   x = a * b + 1;
//! ```

use crate::ir_ext::*;
use crate::survey::Survey;
use crate::unit::Unit;
use crate::usage::{Usage, Use, for_each_mention};
use clport_ir::*;

/// A longer value keeps its name, which also bounds the depth of expressions.
const MAX_FORWARDED_NODES: usize = 24;

pub fn run(unit: &mut Unit) {
    unit.edit_bodies(|unit, id, body| {
        let (vars, mut usage) = (&unit.module.functions[id].vars, Survey::of(body).usage);
        expand_stmts(body, &mut unwrap_single_pass);
        drop_unread(body, &mut usage);
        expand_stmts(body, &mut |stmt, out| forward_temporaries(stmt, out, vars, &usage));
    });
}

fn is_forwardable(var: &Var, used: Use) -> bool {
    var.temporary && used.mentions == 1 && !used.is_mutable() && var.ty.lane().is_some()
}

fn unwrap_single_pass(mut stmt: Stmt, out: &mut Block) {
    match &mut stmt.kind {
        StmtKind::Loop(parts)
            if parts.condition.is_none()
                && parts.repeat_if.as_ref().is_some_and(|again| again.as_constant() == Some(0))
                && !has_loop_jump(&parts.body)
                && !ends_in_jump(&parts.body) =>
        {
            out.append(&mut parts.body);
            out.append(&mut parts.step);
        }
        _ => out.push(stmt),
    }
}

/// Backwards, so that dropping a statement frees the variables that only it read.
fn drop_unread(block: &mut Block, usage: &mut Usage) {
    let mut kept = Vec::with_capacity(block.len());
    while let Some(mut stmt) = block.pop() {
        stmt.blocks_mut(|inner| drop_unread(inner, usage));
        let unread = |var: &VarId| usage.get(*var).mentions == 0;
        stmt.result_mut().and_then(|result| result.take_if(|var| unread(var)));
        let is_dead = match &mut stmt.kind {
            StmtKind::Declare(var, _) => unread(var),
            StmtKind::Atomic { op: AtomicOp::Load, result, .. } => result.is_none(),
            StmtKind::Assign(place, _) => root_var(place).is_some_and(|var| {
                let uses = usage.entry(var);
                let only_assigned = uses.mentions == uses.assignments;
                uses.assignments -= u32::from(only_assigned);
                only_assigned
            }),
            _ => false,
        };
        if !is_dead {
            kept.push(stmt);
            continue;
        }
        for_each_mention(&[stmt], |var| usage.entry(var).mentions -= 1);
    }
    block.extend(kept.into_iter().rev());
}

fn forward_temporaries(mut stmt: Stmt, out: &mut Block, vars: &Arena<Var>, usage: &Usage) {
    // A loop evaluates its conditions again after its body has changed things.
    while !matches!(stmt.kind, StmtKind::Loop(_))
        && let Some(Stmt { kind: StmtKind::Declare(var, Some(value)), .. }) = out.last_mut()
        && is_forwardable(&vars[*var], usage.get(*var))
        && node_count(value) <= MAX_FORWARDED_NODES
    {
        let mut forwarded = false;
        stmt.exprs_mut(|expr| {
            if node_count(expr) <= 2 * MAX_FORWARDED_NODES && mentions(expr, *var) {
                forwarded = true;
                expr.walk_mut(&mut |node| {
                    if node.kind == ExprKind::Var(*var) {
                        *node = value.take();
                    }
                });
            }
        });
        if !forwarded {
            break;
        }
        out.pop();
    }
    out.push(stmt);
}
