//! Changes and checks that the pointer analysis relies on.

use super::contents::Contents;
use crate::ir_ext::*;
use crate::passes::parameters::copy_where;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// An object, or a pointer that changes, may be declared with another type than the value that it starts
/// with. So it is never a parameter or the result of a statement, but a copy of one.
pub fn separate_objects(unit: &mut Unit, contents: &Contents) {
    for (id, survey) in unit.functions() {
        let (types, vars) = (&unit.module.types, &unit.module.functions[id].vars);
        let (mut objects, mut declared) = (FxHashSet::default(), FxHashSet::default());
        for (var, used) in survey.usage.iter() {
            let is_object = contents.is_object(types, used, vars[var].ty);
            let changes = used.is_mutable() && types.pointee(vars[var].ty).is_some();
            objects.extend(is_object.then_some(var));
            declared.extend((used.is_declared && (is_object || changes)).then_some(var));
        }
        copy_where(unit, id, |param| objects.contains(&param));
        if declared.is_empty() {
            continue;
        }
        unit.edit_body(id, |unit, body| {
            expand_stmts(body, &mut |mut stmt, out| {
                let is_result = |var: &VarId| {
                    declared.contains(var) && !matches!(stmt.kind, StmtKind::Declare(..))
                };
                let copy = stmt.declared().filter(is_result).map(|var| {
                    let (result, value) =
                        unit.variable(id, "result", unit.module.functions[id].vars[var].ty);
                    redeclare(&mut stmt, result);
                    StmtKind::Declare(var, Some(value)).at(stmt.span)
                });
                out.extend([stmt].into_iter().chain(copy));
            });
        });
    }
}

/// With no recursion, a function's variable can as well be a `var<private>`. False if there was none.
pub fn move_to_module_scope(unit: &mut Unit, variables: &BTreeSet<(FunctionId, VarId)>) -> bool {
    let mut moved = FxHashMap::<FunctionId, FxHashMap<VarId, Expr>>::default();
    for &(function, var) in variables {
        let Var { name, ty, span, .. } = unit.module.functions[function].vars[var].clone();
        let id = unit.module.globals.add(Global {
            name: name.to_string(),
            space: Space::Private,
            ty,
            init: None,
            span,
        });
        unit.explain(span, "a pointer to this variable is stored or chosen at run time, so it lives at module scope");
        moved.entry(function).or_default().insert(var, unit.global(id).at(span));
    }
    for (function, globals) in moved {
        unit.edit_body(function, |_, body| {
            walk_exprs_mut(body, &mut |expr| {
                if let ExprKind::Var(var) = expr.kind
                    && let Some(global) = globals.get(&var)
                {
                    expr.kind = global.kind.clone();
                }
            });
            expand_stmts(body, &mut |stmt, out| match stmt.kind {
                StmtKind::Declare(var, value) if globals.contains_key(&var) => {
                    out.extend(value.map(|value| assign(globals[&var].clone(), value)));
                }
                _ => out.push(stmt),
            });
        });
    }
    !variables.is_empty()
}

/// Whether a pointer that is stored in a struct's field can only be read through that same field.
pub fn fields_keep_their_pointers(unit: &Unit, contents: &Contents) -> bool {
    let types = &unit.module.types;
    let is_pointer = |ty| types.pointee(ty).is_some();
    let shows_fields = |pointer| {
        types.pointee(pointer).is_some_and(|(_, to)| contents.of(types, to).pointer_field)
    };
    let mut fields = types.records.iter().flat_map(|(_, record)| &record.fields);
    if !fields.any(|field| contents.of(types, field.ty).pointer) {
        return true;
    }
    let mut kept = true;
    for (id, _) in unit.functions().iter() {
        walk_exprs(&unit.module.functions[*id].body, &mut |expr| {
            kept &= match &expr.kind {
                ExprKind::AddressOf(place) => {
                    !(matches!(place.kind, ExprKind::Field(..)) && is_pointer(place.ty))
                }
                ExprKind::Convert(from) => {
                    from.ty == expr.ty || !shows_fields(from.ty) && !shows_fields(expr.ty)
                }
                _ => {
                    let holds = contents.of(types, expr.ty);
                    !(holds.union && holds.pointer)
                }
            };
        });
    }
    kept
}

/// The functions that need no change: neither they nor those they call have a pointer or an object.
pub fn without_memory(unit: &Unit) -> FxHashSet<FunctionId> {
    let mut plain = FxHashSet::default();
    for (id, survey) in unit.functions().iter() {
        let Function { vars, result, .. } = &unit.module.functions[*id];
        let declared = vars.iter().map(|(_, var)| &var.ty).chain([result]);
        if declared.chain(&survey.derived_types).all(|&ty| ty <= TypeId::VOID)
            && survey.globals.is_empty()
            && survey.callees.iter().all(|callee| plain.contains(callee))
        {
            plain.insert(*id);
        }
    }
    plain
}
