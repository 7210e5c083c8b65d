//! Copies one kernel, and only what it reaches, out of its module.

use crate::ir_ext::callees_first;
use clport_ir::*;
use rustc_hash::FxHashMap;

/// The new module, and the kernel's function in it.
pub fn extract(source: &Module, kernel: &Kernel) -> (Module, FunctionId) {
    let order = callees_first(source, kernel.function);
    let mut copier = Copier {
        source,
        functions: order.iter().enumerate().map(|(new, &old)| (old, Id::new(new))).collect(),
        globals: FxHashMap::default(),
        module: Module {
            types: source.types.clone(),
            fast_math: source.fast_math,
            ..Module::new(source.types.address_size * 8)
        },
    };
    for id in order {
        let mut function = source.functions[id].clone();
        walk_stmts_mut(&mut function.body, &mut |stmt| {
            if let StmtKind::Call { function, .. } = &mut stmt.kind {
                *function = copier.functions[function];
            }
            stmt.exprs_mut(|expr| copier.renumber(expr));
        });
        copier.module.functions.add(function);
    }
    (copier.module, copier.functions[&kernel.function])
}

struct Copier<'a> {
    source: &'a Module,
    module: Module,
    functions: FxHashMap<FunctionId, FunctionId>,
    globals: FxHashMap<GlobalId, GlobalId>,
}

impl Copier<'_> {
    fn renumber(&mut self, expr: &mut Expr) {
        expr.walk_mut(&mut |node| match &mut node.kind {
            ExprKind::Call(function, _) => *function = self.functions[function],
            ExprKind::Global(global) => *global = self.global(*global),
            _ => {}
        });
    }

    fn global(&mut self, old: GlobalId) -> GlobalId {
        if let Some(&new) = self.globals.get(&old) {
            return new;
        }
        let new = self.module.globals.add(self.source.globals[old].clone());
        self.globals.insert(old, new);
        if let Some(mut init) = self.module.globals[new].init.take() {
            self.renumber(&mut init);
            self.module.globals[new].init = Some(init);
        }
        new
    }
}
