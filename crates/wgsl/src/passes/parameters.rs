//! A WGSL parameter can be neither assigned to nor pointed at, so such a one gets a copy.
//!
//! ```text
//! f(int n) { n--; }   →   f(int n_in) { int n = n_in; n--; }
//! ```

use crate::unit::Unit;
use crate::usage::Usage;
use clport_ir::*;

pub fn run(unit: &mut Unit) {
    for id in unit.functions() {
        let function = &mut unit.module.functions[id];
        let usage = Usage::of(&function.body);
        copy_where(function, |param, _| usage.get(param).is_mutable());
    }
}

pub fn copy_where(function: &mut Function, needs_copy: impl Fn(VarId, TypeId) -> bool) {
    let mut copies = Vec::new();
    for param in &mut function.params {
        let Var { name, ty, span, .. } = &function.vars[*param];
        if needs_copy(*param, *ty) {
            let (ty, span) = (*ty, *span);
            let given = function.vars.add(Var::temporary(&format!("{name}_in"), ty));
            copies.push(StmtKind::Declare(*param, Some(Expr::var(given, ty))).at(span));
            *param = given;
        }
    }
    function.body.splice(..0, copies);
}
