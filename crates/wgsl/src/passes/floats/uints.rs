//! WGSL lets a `u32` become either of the floats beside it, and SwiftShader takes the wrong one for
//! some of 2^31 and more. OpenCL wants the nearest.
//!
//! ```text
//! (float)hash   →   nearest_to_uint(hash)
//! ```

use crate::analysis::launches::Launches;
use crate::analysis::ranges::Ranges;
use crate::analysis::{Site, is_built_in};
use crate::ir_ext::construct;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashSet;

pub fn run(unit: &mut Unit, misrounds_uints: bool, launches: &Launches) {
    let mut converts = false;
    unit.for_each_expr(|expr| converts |= converted_uint(expr).is_some());
    if !converts || !misrounds_uints || unit.module.fast_math {
        return;
    }
    let (ranges, mut large) =
        (Ranges::of(&unit.module, &unit.functions(), launches), FxHashSet::default());
    unit.for_each_expr(|expr| {
        let may_be_large = |uint: &Expr| uint.ty.lanes() > 1 || !ranges.get(uint).fits(Scalar::I32);
        large.extend(converted_uint(expr).is_some_and(may_be_large).then(|| Site::of(expr)));
    });
    unit.edit_bodies(|unit, id, body| {
        // The library sees to its own roundings.
        if is_built_in(&unit.module.functions[id]) {
            return;
        }
        walk_exprs_mut(body, &mut |expr| {
            let is_large = large.contains(&Site::of(expr));
            if let (ExprKind::Convert(uint), true) = (&mut expr.kind, is_large) {
                *expr = nearest(unit, uint.take(), expr.ty).at(expr.span);
            }
        })
    });
}

fn converted_uint(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Convert(from) = &expr.kind else { return None };
    (from.ty.lane() == Some(Scalar::U32) && expr.ty.lane() == Some(Scalar::F32)).then_some(from)
}

fn nearest(unit: &mut Unit, uint: Expr, ty: TypeId) -> Expr {
    if ty == TypeId::F32 {
        return unit.soft("nearest_to_uint", vec![uint], ty);
    }
    unit.outline(&format!("nearest_to_uint{}", ty.lanes()), vec![uint], ty, |unit, all| {
        let lanes =
            (0..ty.lanes()).map(|lane| nearest(unit, all[0].clone().lane(lane), TypeId::F32));
        construct(ty, lanes.collect())
    })
}
