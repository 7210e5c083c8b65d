//! Makes loops answer for themselves through the status word: one that runs past its budget stops,
//! and one that the driver cut short is noticed.
//!
//! ```text
//! while (c) { … }   →   while (c) { passes++; if (passes > budget) { report(SPENT); break; } … }
//! ```

use super::barriers::Barriers;
use crate::ir_ext::*;
use crate::survey::{Form, Survey};
use crate::unit::Unit;
use crate::{Content, LOOP_BUDGET_SPENT, LOOP_CUT_SHORT, Value};
use clport_ir::{BinaryOp::*, *};

pub fn run(unit: &mut Unit, budget: Option<u32>, cuts_loops: bool) {
    if budget.is_none() && !cuts_loops || !unit.has(Form::Loop) {
        return;
    }
    let status = unit.add_report_buffer("status", Content::Status).index(Expr::u32(0), TypeId::U32);
    let pointer = unit.address_of(status);
    let report = |flag| {
        let (pointer, operands) = (pointer.clone(), vec![Expr::u32(flag)]);
        Stmt::from(StmtKind::atomic(AtomicOp::Or, pointer, operands, None))
    };
    if let Some(budget) = budget {
        bound_loops(unit, budget, report(LOOP_BUDGET_SPENT));
    }
    if cuts_loops {
        probe_at_exits(unit, report(LOOP_CUT_SHORT));
    }
}

fn bound_loops(unit: &mut Unit, budget: u32, report: Stmt) {
    let barriers = Barriers::of(unit);
    let own_passes = unit.add_global("passes", Space::Private, TypeId::U32, None);
    unit.edit_bodies(|unit, id, body| {
        // The library's loops are short, and its callers' uniformity must not change.
        if unit.module.functions[id].library || !Survey::of(body).has(Form::Loop) {
            return;
        }
        // A loop with a barrier has a count that the whole group agrees on.
        let (var, group_passes) = unit.variable(id, "group_passes", TypeId::U32);
        walk_stmts_mut(body, &mut |stmt| {
            let passes =
                if barriers.in_stmt(stmt) { group_passes.clone() } else { unit.global(own_passes) };
            if let StmtKind::Loop(parts) = &mut stmt.kind {
                let spent = by(passes.clone(), GreaterEqual, budget.into());
                let stop = when(spent, vec![report.clone(), StmtKind::Break.into()]);
                parts.body.splice(..0, [stop, assign(passes.clone(), by(passes, Add, 1))]);
            }
        });
        body.insert(0, StmtKind::Declare(var, Some(Expr::u32(0))).into());
    });
}

/// Such a driver has one allowance for all of a work-item's loops, so once it is used up, it also
/// cuts short a little loop at the very end.
fn probe_at_exits(unit: &mut Unit, report: Stmt) {
    let zero = unit.value("zero", TypeId::U32, Value::Zero);
    let function = unit.helper("check_loops_ran", &[], TypeId::VOID, |unit, id, _| {
        let mut body = Vec::new();
        let left = unit.bind(id, "left", by(zero, Add, 4), &mut body);
        let step = vec![assign(left.clone(), by(left.clone(), ShiftRight, 1))];
        let unfinished = by(left, Greater, 0);
        let probe = Loop { condition: Some(unfinished.clone()), step, ..Loop::default() };
        body.extend([StmtKind::Loop(Box::new(probe)).into(), when(unfinished, vec![report])]);
        body
    });
    let check = Stmt::from(StmtKind::Call { function, arguments: Vec::new(), result: None });
    unit.edit_body(unit.entry, |_, body| {
        expand_stmts(body, &mut |stmt, out| {
            out.extend(matches!(stmt.kind, StmtKind::Return(_)).then(|| check.clone()));
            out.push(stmt);
        });
        body.push(check);
    });
}
