//! Computes a 64-bit integer in 32 bits wherever that gives the same result: its value fits, or only its
//! low word is used. `size_t` has 64 bits, and nearly every use of it is one of the two.
//!
//! ```text
//! ulong i = (ulong)id; if (i < (ulong)n) a[i * w] = 0;   →   uint i = id; if (i < n) a[i * w] = 0;
//! ```
//! A variable, a parameter or a result stays wide if some use needs its high word.

mod demand;
mod exprs;
mod rules;

use crate::analysis::is_built_in;
use crate::analysis::launches::Launches;
use crate::analysis::ranges::{Ranges, Slot};
use crate::ir_ext::is_long;
use crate::unit::Unit;
use clport_ir::*;
use exprs::Narrower;
use rules::narrow_type;
use rustc_hash::FxHashSet;

pub fn run(unit: &mut Unit, launches: &Launches) {
    let mut functions = unit.functions();
    if !functions.iter().any(|(_, survey)| survey.lane_types().any(is_long)) {
        return;
    }
    let module = &mut unit.module;
    let ranges = Ranges::of(module, &functions, launches);
    let mut kept_wide = FxHashSet::<FunctionId>::default();
    for (id, survey) in functions.iter().rev() {
        if is_built_in(&module.functions[*id]) || kept_wide.contains(id) {
            kept_wide.extend(survey.callees.iter().chain([id]));
        }
    }
    functions.retain(|(id, _)| !kept_wide.contains(id));
    let narrow = demand::narrow_slots(module, &functions, unit.entry, &ranges);
    for &(function, _) in &functions {
        let mut body = std::mem::take(&mut module.functions[function].body);
        let narrower = Narrower { module, ranges: &ranges, narrow: &narrow, function };
        walk_stmts_mut(&mut body, &mut |stmt| narrower.stmt(stmt));
        module.functions[function].body = body;
    }
    for slot in narrow {
        let ty = match slot {
            Slot::Var(function, var) => &mut module.functions[function].vars[var].ty,
            Slot::Result(function) => &mut module.functions[function].result,
        };
        *ty = narrow_type(*ty);
    }
}
