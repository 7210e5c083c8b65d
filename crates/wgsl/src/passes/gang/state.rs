//! Gives each member its own `var<private>`s: they become arrays, and every function that reaches one
//! is told which member it is working for.

use super::Gang;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashSet;

pub fn private_globals(unit: &Unit) -> FxHashSet<GlobalId> {
    let is_private = |id: &GlobalId| unit.module.globals[*id].space == Space::Private;
    unit.written.iter().copied().filter(is_private).collect()
}

/// The entry point's variable for the member's number, if it needs one. Nothing declares it yet.
pub fn separate(unit: &mut Unit, gang: Gang) -> Option<VarId> {
    let (state, mut told, mut number) = (private_globals(unit), FxHashSet::default(), None);
    for &id in &state {
        let Module { globals, types, .. } = &mut unit.module;
        globals[id].ty = types.array(globals[id].ty, gang.size);
    }
    for (id, survey) in unit.functions() {
        if !survey.globals.iter().any(|global| state.contains(global))
            && !survey.callees.iter().any(|callee| told.contains(callee))
        {
            continue;
        }
        let member = if id == unit.entry {
            let (var, place) = unit.variable(id, "member", TypeId::U32);
            number = Some(var);
            place
        } else {
            unit.module.functions[id].add_param("member", TypeId::U32)
        };
        unit.edit_body(id, |unit, body| {
            walk_exprs_mut(body, &mut |expr| match &mut expr.kind {
                ExprKind::Global(global) if state.contains(global) => {
                    *expr = unit.global(*global).index(member.clone(), expr.ty).at(expr.span);
                }
                ExprKind::Call(callee, arguments) if told.contains(callee) => {
                    arguments.push(member.clone());
                }
                _ => {}
            });
            walk_stmts_mut(body, &mut |stmt| {
                if let StmtKind::Call { function, arguments, .. } = &mut stmt.kind {
                    arguments.extend(told.contains(function).then(|| member.clone()));
                }
            });
        });
        told.insert(id);
    }
    number
}
