//! Moves a function's largest variables to one buffer, with a part for each work-item, until the rest
//! fit. WebGPU promises 8 KiB for all of them, and NVIDIA's driver gives up on 16.
//!
//! ```text
//! int stack[9000]; … stack[i] …   →   global int scratch[][9000]; … scratch[item][i] …
//! ```

use super::{MAX_BUFFER_BYTES, add_scratch, group_number, number_by};
use crate::Launch;
use crate::ir_ext::*;
use crate::layout::Layout;
use crate::passes::arguments::pointer_into;
use crate::unit::Unit;
use clport_ir::*;

/// Suits every type.
const ALIGN: u32 = 128;
/// A smaller variable stays, since its part would be mostly padding.
const LEAST_BYTES: u64 = ALIGN as u64;

/// A function keeps variables of `kept_bytes` in all.
pub fn run(unit: &mut Unit, launch: Option<&Launch>, kept_bytes: u64) {
    let Some(launch) = launch else { return };
    let (large, items) = (large_variables(unit, kept_bytes), launch.work_items());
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

fn large_variables(unit: &Unit, kept_bytes: u64) -> Vec<(FunctionId, VarId)> {
    let mut large = Vec::new();
    for id in unit.reached_from(unit.entry) {
        let (Function { vars, body, .. }, mut sizes) = (&unit.module.functions[id], Vec::new());
        walk_stmts(body, &mut |stmt| match stmt.kind {
            StmtKind::Declare(var, _) if vars[var].ty.lane().is_none() => {
                sizes.push((u64::from(Layout::of(&unit.module.types, vars[var].ty).size), var))
            }
            _ => {}
        });
        sizes.sort();
        let mut total = 0;
        for (size, var) in sizes {
            total += size;
            large.extend((total > kept_bytes && size >= LEAST_BYTES).then_some((id, var)));
        }
    }
    large
}

/// `own` points to the work-item's part.
fn replace(unit: &mut Unit, (function, var): (FunctionId, VarId), own: &Expr, body: &mut Block) {
    let Var { ty, span, .. } = unit.module.functions[function].vars[var];
    unit.explain(
        span,
        "the function has too little room for it, so each work-item has a part of a buffer",
    );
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
