//! An index that runs past its row reaches the next row on a native driver, where WGSL would clamp it.
//! So one that is not known to stay within its row moves a pointer instead, and `memory` then declares
//! the object as a flat array. The same goes for an array that is a member of a struct.
//!
//! ```text
//! tile[y][x + 1]   →   (&tile[y][0])[x + 1]
//! ```

use crate::analysis::launches::Launches;
use crate::analysis::ranges::Ranges;
use crate::analysis::{Site, is_built_in};
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashSet;

pub fn run(unit: &mut Unit, launches: &Launches) {
    let (functions, module) = (unit.functions(), &mut unit.module);
    let mut has_rows = false;
    for (id, _) in &functions {
        walk_exprs(&module.functions[*id].body, &mut |expr| {
            has_rows |= row_index(&module.types, expr).is_some()
        });
    }
    if !has_rows {
        return;
    }
    let ranges = Ranges::of(module, &functions, launches);
    for &(id, _) in &functions {
        let mut unproven = FxHashSet::default();
        if is_built_in(&module.functions[id]) {
            continue;
        }
        walk_exprs(&module.functions[id].body, &mut |expr| {
            if row_index(&module.types, expr)
                .is_some_and(|(index, last)| !ranges.get(index).is_within(0, last))
            {
                unproven.insert(Site::of(expr));
            }
        });
        let mut body = std::mem::take(&mut module.functions[id].body);
        walk_exprs_mut(&mut body, &mut |expr| {
            if unproven.contains(&Site::of(expr)) {
                *expr = through_pointer(module, expr.take());
            }
        });
        module.functions[id].body = body;
    }
}

/// The index, and the last that is in range, if `expr` is an element of an array that has neighbours.
fn row_index<'a>(types: &Types, expr: &'a Expr) -> Option<(&'a Expr, i128)> {
    let ExprKind::Index(row, index) = &expr.kind else { return None };
    let is_part = row.is_place() && !matches!(row.kind, ExprKind::Var(_) | ExprKind::Global(_));
    match types[row.ty] {
        Type::Array(_, len) if is_part => Some((index, i128::from(len) - 1)),
        _ => None,
    }
}

fn through_pointer(module: &mut Module, mut element: Expr) -> Expr {
    let (ty, span) = (element.ty, element.span);
    let pointer = module.space_of(&element).map(|space| module.types.pointer(space, ty));
    let (ExprKind::Index(_, index), Some(pointer)) = (&mut element.kind, pointer) else {
        return element;
    };
    let index = std::mem::replace(index, Box::new(Expr::i32(0)));
    let first = element.wrap(pointer, ExprKind::AddressOf);
    first.wrap(pointer, |first| ExprKind::Offset(first, index)).wrap(ty, ExprKind::Deref).at(span)
}
