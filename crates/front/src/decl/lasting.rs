//! Settles the variables of the program, once all that uses them has been seen.

use crate::context::Context;
use crate::limits;
use clport_ir::{Expr, ExprKind, GlobalId, Space, StmtKind, walk_exprs, walk_stmts};
use clport_source::Code;
use rustc_hash::FxHashSet;

impl Context<'_> {
    /// Lists them in the module. One that nothing can change becomes a table, which needs no buffer.
    pub fn list_variables(&mut self) {
        let is_variable = |id: &GlobalId| self.module.globals[*id].space == Space::Global;
        let mut variables: Vec<_> = self.module.globals.ids().filter(is_variable).collect();
        if variables.is_empty() {
            return;
        }
        let changeable = self.changeable_globals();
        let globals = &mut self.module.globals;
        for id in variables
            .extract_if(.., |id| !changeable.contains(id) && globals[*id].init.is_some())
            .collect::<Vec<_>>()
        {
            globals[id].space = Space::Constant;
        }
        let mut bytes = 0;
        for &id in &variables {
            let global = &self.module.globals[id];
            bytes += u64::from(self.module.types.size(global.ty));
            if bytes > limits::VARIABLE_BYTES {
                let limit = limits::VARIABLE_BYTES >> 20;
                let message = format!("the variables of the program take more than {limit} MiB");
                self.error(Code::Limit, global.span, message);
                break;
            }
        }
        self.module.variables = variables.into();
    }

    /// Those that are assigned to, or have their address taken.
    fn changeable_globals(&self) -> FxHashSet<GlobalId> {
        let mut found = FxHashSet::default();
        let mut note = |place: &Expr| {
            if let ExprKind::Global(id) = place.root().kind {
                found.insert(id);
            }
        };
        for (_, function) in self.module.functions.iter() {
            walk_stmts(&function.body, &mut |stmt| {
                if let StmtKind::Assign(place, _) = &stmt.kind {
                    note(place);
                }
            });
        }
        let mut note_address = |node: &Expr| {
            if let ExprKind::AddressOf(place) = &node.kind {
                note(place);
            }
        };
        self.module.functions.iter().for_each(|(_, it)| walk_exprs(&it.body, &mut note_address));
        let inits = self.module.globals.iter().filter_map(|(_, global)| global.init.as_ref());
        inits.for_each(|init| init.walk(&mut note_address));
        found
    }
}
