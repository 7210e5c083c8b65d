//! Shortens the initialisers of large variables, since WGSL would have to list every element.
//!
//! ```text
//! int a[999] = { 1, x };        →   int a[999] = zero; a[0] = 1; a[1] = x;
//! int t[999] = { 3, 1, 4, … }   →   constant int t[999] = { 3, 1, 4, … }
//! ```

use super::constants::is_literal;
use super::tables;
use crate::ir_ext::*;
use crate::limits::MAX_LISTED;
use crate::survey::Survey;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashMap;

const MAX_LISTED_ZEROS: u32 = 64;

pub fn run(unit: &mut Unit, has_launch: bool) {
    for (function, survey) in unit.functions() {
        unit.edit_body(function, |unit, body| shorten(unit, function, &survey, has_launch, body));
    }
}

fn shorten(
    unit: &mut Unit,
    function: FunctionId,
    survey: &Survey,
    has_launch: bool,
    body: &mut Block,
) {
    let mut replaced = FxHashMap::default();
    expand_stmts(body, &mut |mut stmt, out| {
        let StmtKind::Declare(var, Some(value)) = &mut stmt.kind else { return out.push(stmt) };
        let (var, ty) = (*var, value.ty);
        if is_literal(value)
            && node_count(value) > MAX_LISTED_ZEROS as usize
            && tables::is_large(&unit.module.types, ty, has_launch)
        {
            let Var { name, span, .. } = unit.module.functions[function].vars[var].clone();
            let table = Global {
                name: name.to_string(),
                space: Space::Constant,
                ty,
                init: Some(value.take()),
                span,
            };
            *value = Expr::new(ExprKind::Global(unit.module.globals.add(table)), ty);
            if !survey.usage.get(var).is_mutable() {
                replaced.insert(var, value.kind.clone());
                return;
            }
        } else if is_too_long(&unit.module.types, value) {
            let value = std::mem::replace(value, Expr::zero(ty));
            let place = Expr::var(var, ty).at(stmt.span);
            out.push(stmt);
            return assign_parts(&unit.module.types, place, value, out);
        }
        out.push(stmt);
    });
    replace_variables(body, &replaced);
}

fn is_too_long(types: &Types, value: &Expr) -> bool {
    let ExprKind::Construct(parts) = &value.kind else { return false };
    let is_long = |len| len > MAX_LISTED || len - parts.len() as u32 > MAX_LISTED_ZEROS;
    matches!(types[value.ty], Type::Array(_, len) if is_long(len))
        || parts.iter().any(|part| is_too_long(types, part))
}

/// `place` is zero to begin with.
fn assign_parts(types: &Types, place: Expr, mut value: Expr, out: &mut Block) {
    if !is_too_long(types, &value) {
        let is_zero = value.kind == ExprKind::Zero || uniform_bits(&value) == Some(0);
        return out.extend((!is_zero).then(|| assign(place, value)));
    }
    let is_record = types.record(value.ty).is_some();
    for (at, part) in (0..).zip(take_operands(&mut value)) {
        let whole = place.clone();
        let place =
            if is_record { whole.field(at, part.ty) } else { whole.index(Expr::u32(at), part.ty) };
        assign_parts(types, place, part, out);
    }
}
