//! Where groups are one work-item deep, all in a group share their id in that dimension, but only
//! `workgroup_id` shows that to WGSL. A loop around a barrier that depends on it then needs no vote.
//!
//! ```text
//! y = global_id.y + local_id.y;   →   y = group_id.y + 0;        in groups of 256 by 1
//! ```

use super::launch::builtin;
use crate::survey::Form;
use crate::unit::Unit;
use clport_ir::*;

pub fn run(unit: &mut Unit) {
    let flat = unit.group_size.map(|it| it.size == 1 && it.overridden_by.is_none());
    if !unit.has(Form::Barrier) {
        return;
    }
    unit.edit_exprs(|_, expr| match expr.kind {
        ExprKind::WorkItem(Query::GlobalId, d) if flat[usize::from(d)] => {
            *expr = builtin(Query::GroupId, d).at(expr.span)
        }
        ExprKind::WorkItem(Query::LocalId, d) if flat[usize::from(d)] => {
            *expr = Expr::u32(0).at(expr.span)
        }
        _ => {}
    });
}
