//! Changes and checks that the pointer analysis relies on.

use crate::ir_ext::*;
use crate::passes::parameters::copy_where;
use crate::unit::Unit;
use crate::usage::{Usage, Use};
use clport_ir::*;
use std::collections::BTreeSet;

/// Whether a variable may be reached as another type than its own.
pub fn is_object(types: &Types, used: Use, ty: TypeId) -> bool {
    used.address_taken || used.has_parts_named && holds_union(types, ty)
}

fn holds_union(types: &Types, ty: TypeId) -> bool {
    type_contains(types, ty, &|part| types.record(part).is_some_and(|record| record.is_union))
}

/// An object, or a pointer that changes, may be declared with another type than the value that it starts
/// with. So it is never a parameter or the result of a statement, but a copy of one.
pub fn separate_objects(unit: &mut Unit) {
    for id in unit.functions() {
        let Module { types, functions, .. } = &mut unit.module;
        let usage = Usage::of(&functions[id].body);
        copy_where(&mut functions[id], |param, ty| is_object(types, usage.get(param), ty));
        unit.edit_body(id, |unit, body| {
            expand_stmts(body, &mut |mut stmt, out| {
                let result =
                    stmt.declared().filter(|_| !matches!(stmt.kind, StmtKind::Declare(..)));
                let copy = result.and_then(|var| {
                    let ty = unit.module.functions[id].vars[var].ty;
                    let (used, types) = (usage.get(var), &unit.module.types);
                    (is_object(types, used, ty) || used.is_mutable() && types.pointee(ty).is_some())
                        .then(|| {
                            let (result, value) = unit.variable(id, "result", ty);
                            redeclare(&mut stmt, result);
                            StmtKind::Declare(var, Some(value)).at(stmt.span)
                        })
                });
                out.extend([stmt].into_iter().chain(copy));
            });
        });
    }
}

/// With no recursion, a function's variable can as well be a `var<private>`. False if there was none.
pub fn move_to_module_scope(unit: &mut Unit, variables: &BTreeSet<(FunctionId, VarId)>) -> bool {
    for &(function, var) in variables {
        let Var { name, ty, span, .. } = unit.module.functions[function].vars[var].clone();
        let id =
            unit.module.globals.add(Global { name, space: Space::Private, ty, init: None, span });
        unit.explain(span, "a pointer to this variable is stored or chosen at run time, so it lives at module scope");
        let global = unit.global(id).at(span);
        let body = &mut unit.module.functions[function].body;
        walk_exprs_mut(body, &mut |expr| {
            if expr.kind == ExprKind::Var(var) {
                expr.kind = ExprKind::Global(id);
            }
        });
        expand_stmts(body, &mut |stmt, out| match stmt.kind {
            StmtKind::Declare(declared, value) if declared == var => {
                out.extend(value.map(|value| assign(global.clone(), value)));
            }
            _ => out.push(stmt),
        });
    }
    !variables.is_empty()
}

/// Whether a pointer that is stored in a struct's field can only be read through that same field.
pub fn fields_keep_their_pointers(module: &Module, functions: &[FunctionId]) -> bool {
    let types = &module.types;
    let is_pointer = |ty| types.pointee(ty).is_some();
    let has_pointer_field =
        |ty| types.record(ty).is_some_and(|record| record.fields.iter().any(|f| is_pointer(f.ty)));
    let shows_fields = |pointer| {
        types.pointee(pointer).is_some_and(|(_, to)| type_contains(types, to, &has_pointer_field))
    };
    let mut kept = true;
    for &id in functions {
        walk_exprs(&module.functions[id].body, &mut |expr| {
            kept &= match &expr.kind {
                ExprKind::AddressOf(place) => {
                    !(matches!(place.kind, ExprKind::Field(..)) && is_pointer(place.ty))
                }
                ExprKind::Convert(from) => {
                    from.ty == expr.ty || !shows_fields(from.ty) && !shows_fields(expr.ty)
                }
                _ => !(holds_union(types, expr.ty) && type_contains(types, expr.ty, &is_pointer)),
            };
        });
    }
    kept
}
