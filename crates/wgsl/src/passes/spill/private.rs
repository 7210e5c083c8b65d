//! Moves large private variables to one buffer, with a part for each work-item. WebGPU promises a
//! function 8 KiB, and NVIDIA's driver gives up on 16.
//!
//! ```text
//! int stack[9000]; … stack[i] …   →   global int scratch[][9000]; … scratch[item][i] …
//! ```

use super::{MAX_BUFFER_BYTES, add_scratch, group_number, number_by};
use crate::ir_ext::*;
use crate::layout::Layout;
use crate::passes::arguments::pointer_into;
use crate::unit::Unit;
use clport_ir::*;

const MAX_VARIABLE_BYTES: u32 = 8 << 10;
/// Suits every type.
const ALIGN: u32 = 128;

pub fn run(unit: &mut Unit) {
    let Some(launch) = &unit.options.launch else { return };
    let (large, items) = (large_variables(unit), unit.work_items());
    let room = |unit: &Unit, (function, var): (FunctionId, VarId)| {
        let ty = unit.module.functions[function].vars[var].ty;
        u128::from(unit.module.types.size(ty)).next_multiple_of(ALIGN.into())
    };
    let bytes = large.iter().map(|&variable| room(unit, variable)).sum::<u128>() * items;
    if large.is_empty() || bytes > MAX_BUFFER_BYTES.into() {
        return;
    }
    let scratch = add_scratch(unit, "private_memory", TypeId::U32, bytes as u64);
    unit.private_scratch = Some(scratch);
    let (item, mut start) = (number_by(group_number(launch), Query::LocalId, launch.local), 0);
    for (function, var) in large {
        let room = room(unit, (function, var));
        let words = unit.module.types.array(TypeId::U32, room as u32 / 4);
        let pointer = unit.module.types.pointer(Space::Private, words);
        let first = pointer_into(unit, scratch, start, pointer);
        let own = first.wrap(pointer, |first| ExprKind::Offset(first, Box::new(item.clone())));
        unit.edit_body(function, |unit, body| replace(unit, (function, var), &own, body));
        start += (room * items) as u64;
    }
}

fn large_variables(unit: &Unit) -> Vec<(FunctionId, VarId)> {
    let is_large = |ty| Layout::of(&unit.module.types, ty).size > MAX_VARIABLE_BYTES;
    let mut large = Vec::new();
    for &(id, ref survey) in unit.functions().iter() {
        let Function { vars, body, .. } = &unit.module.functions[id];
        if survey.derived_types.iter().any(|&ty| is_large(ty)) {
            walk_stmts(body, &mut |stmt| match stmt.kind {
                StmtKind::Declare(var, _) if is_large(vars[var].ty) => large.push((id, var)),
                _ => {}
            });
        }
    }
    large
}

/// `own` points to the work-item's part.
fn replace(unit: &mut Unit, (function, var): (FunctionId, VarId), own: &Expr, body: &mut Block) {
    let Var { ty, span, .. } = unit.module.functions[function].vars[var];
    unit.explain(span, "it is too large for a function, so each work-item has a part of a buffer");
    let place = seen_as(unit, own.clone(), ty);
    replace_variables(body, &[(var, place.kind.clone())].into_iter().collect());
    expand_stmts(body, &mut |stmt, out| match stmt.kind {
        StmtKind::Declare(declared, Some(value)) if declared == var => {
            out.extend(set(unit, function, place.clone().at(stmt.span), value));
        }
        StmtKind::Declare(declared, None) if declared == var => {}
        _ => out.push(stmt),
    });
}

/// Where it can, piece by piece: the whole value would be as large a variable again.
fn set(unit: &mut Unit, function: FunctionId, place: Expr, value: Expr) -> Block {
    if value.kind != ExprKind::Zero && !value.is_place() {
        return vec![assign(place, value)];
    }
    let types = &mut unit.module.types;
    let piece = TypeId::scalar(Scalar::integer(types.align(place.ty).min(4), false));
    let len = types.size(place.ty) / types.size(piece);
    let pieces = types.array(piece, len);
    unit.counted_loop(function, len, |unit, index| {
        let mut part = |whole: Expr| {
            let pointer = unit.address_of(whole);
            seen_as(unit, pointer, pieces).index(index.clone(), piece)
        };
        let value = if value.is_place() { part(value) } else { Expr::zero(piece) };
        vec![assign(part(place), value)]
    })
}

fn seen_as(unit: &mut Unit, pointer: Expr, ty: TypeId) -> Expr {
    let space = unit.module.types.pointee(pointer.ty).map_or(Space::Private, |(space, _)| space);
    pointer.convert(unit.module.types.pointer(space, ty)).wrap(ty, ExprKind::Deref)
}
