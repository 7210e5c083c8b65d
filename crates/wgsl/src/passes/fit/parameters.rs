//! Gathers the parameters of a function that has too many into one struct.
//!
//! ```text
//! f(a, b, c, …)   →   f(f_arguments(a, b, c, …))
//! ```

use crate::ir_ext::construct;
use crate::limits::PARAMETERS;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashMap;

/// Later passes add ids, a mask and a member's number.
const KEPT: usize = PARAMETERS - 8;

pub fn run(unit: &mut Unit) {
    let mut gathered = FxHashMap::default();
    for id in unit.reached_from(unit.entry) {
        if unit.module.functions[id].params.len() > KEPT {
            gathered.insert(id, gather(unit, id));
        }
    }
    if gathered.is_empty() {
        return;
    }
    unit.edit_bodies(|unit, _, body| {
        let pack = |callee: &FunctionId, arguments: &mut Vec<Expr>| {
            let Some(&record) = gathered.get(callee) else { return };
            let values = arguments.extract_if(.., |it| unit.module.types.pointee(it.ty).is_none());
            let all = construct(record, values.collect());
            arguments.push(all);
        };
        walk_exprs_mut(body, &mut |expr| {
            if let ExprKind::Call(callee, arguments) = &mut expr.kind {
                pack(callee, arguments);
            }
        });
        walk_stmts_mut(body, &mut |stmt| {
            if let StmtKind::Call { function, arguments, .. } = &mut stmt.kind {
                pack(function, arguments);
            }
        });
    });
}

/// Gives the struct's type. No struct can hold a pointer, so those stay.
fn gather(unit: &mut Unit, id: FunctionId) -> TypeId {
    let Module { functions, types, .. } = &mut unit.module;
    let Function { name, params, vars, .. } = &mut functions[id];
    let values: Vec<_> =
        params.extract_if(.., |it| types.pointee(vars[*it].ty).is_none()).collect();
    let fields = values.iter().map(|&it| Field {
        name: vars[it].name.to_string(),
        ty: vars[it].ty,
        offset: 0,
    });
    let record =
        Record { name: format!("{name}_arguments"), fields: fields.collect(), ..Record::default() };
    let record = types.add_record(record);
    let function = &mut functions[id];
    let all = function.add_param("arguments", record);
    let unpack = |(at, var): (u32, VarId)| {
        Stmt::from(StmtKind::Declare(var, Some(all.clone().field(at, function.vars[var].ty))))
    };
    let prologue: Block = (0..).zip(values).map(unpack).collect();
    function.body.splice(..0, prologue);
    record
}
