//! Bodies for those of WGSL's own functions that passes call.

use crate::ir_ext::returning;
use crate::passes::hardware_math::HALVES;
use clport_ir::*;
use rustc_hash::FxHashSet;

/// Of the buffers for `printf` and the status word.
pub const REPORT_BYTES: u64 = 1 << 16;

pub fn define(module: &mut Module, natives: &FxHashSet<FunctionId>) {
    let barrier = || Stmt::from(StmtKind::Barrier(Fences { local: true, global: false }));
    for &id in natives {
        let function = &mut module.functions[id];
        let (param, result) = (function.params[0], function.result);
        let given = Expr::var(param, function.vars[param].ty);
        function.library = false;
        function.body = match &*function.name {
            "arrayLength" => returning(Expr::u32(REPORT_BYTES as u32 / 4)),
            "unpack2x16float" => returning(given.bitcast(HALVES).convert(result)),
            "pack2x16float" => returning(given.convert(HALVES).bitcast(result)),
            name => {
                debug_assert_eq!(name, "workgroupUniformLoad");
                let var = function.vars.add(Var::temporary("loaded", result));
                let load = StmtKind::Declare(var, Some(given.wrap(result, ExprKind::Deref)));
                [vec![barrier(), load.into(), barrier()], returning(Expr::var(var, result))]
                    .concat()
            }
        };
    }
}
