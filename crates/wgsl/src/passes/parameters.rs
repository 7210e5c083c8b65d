//! A WGSL parameter can be neither assigned to nor pointed at, so such a one gets a copy.
//!
//! ```text
//! f(int n) { n--; }   →   f(int n_in) { int n = n_in; n--; }
//! ```

use crate::unit::Unit;
use clport_ir::*;

pub fn run(unit: &mut Unit) {
    for (id, survey) in unit.functions().iter() {
        copy_where(unit, *id, |param| survey.usage.get(param).is_mutable());
    }
}

pub fn copy_where(unit: &mut Unit, id: FunctionId, needs_copy: impl Fn(VarId) -> bool) {
    let (function, mut copies) = (&mut unit.module.functions[id], Vec::new());
    for param in &mut function.params {
        let Var { name, ty, span, .. } = &function.vars[*param];
        if needs_copy(*param) {
            let (ty, span) = (*ty, *span);
            let given = function.vars.add(Var::temporary(&format!("{name}_in"), ty));
            copies.push(StmtKind::Declare(*param, Some(Expr::var(given, ty))).at(span));
            *param = given;
        }
    }
    if !copies.is_empty() {
        unit.edit_body(id, |_, body| drop(body.splice(..0, copies)));
    }
}
