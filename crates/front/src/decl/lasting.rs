//! The variables of the program, which keep their values from one launch to the next.

use crate::context::{Context, Lowered};
use crate::limits;
use crate::scope::{Declared, Symbol};
use crate::types::Ty;
use clport_ir::{Expr, ExprKind, GlobalId, Space, StmtKind, walk_exprs, walk_stmts};
use clport_source::Code;
use clport_syntax::ast::{Ident, Initializer};
use rustc_hash::FxHashSet;

impl Context<'_> {
    /// It is declared before its value is read, which may hold its own address.
    pub(super) fn program_variable(
        &mut self,
        name: &Ident,
        mut declared: Declared,
        init: Option<&Initializer>,
    ) -> Lowered<GlobalId> {
        if let (Ty::Array(_, None), Some(init)) = (declared.ty.ty, init) {
            let value = self.constant_value(&mut declared, init)?;
            return Ok(self.declare_global(name, declared, Some(value)));
        }
        let known = self.declared_before(name, &declared);
        let known = known.filter(|&id| init.is_none() || self.module.globals[id].init.is_none());
        let id = known.unwrap_or_else(|| self.declare_global(name, declared.clone(), None));
        if let Some(init) = init {
            self.module.globals[id].init = Some(self.constant_value(&mut declared, init)?);
        }
        Ok(id)
    }

    /// Outside a function, C lets a variable be declared again with its type.
    fn declared_before(&mut self, name: &Ident, declared: &Declared) -> Option<GlobalId> {
        let (Symbol::Object(old, place), _) = self.lookup_here(&name.name)? else { return None };
        let ExprKind::Global(id) = place.kind else { return None };
        (self.at_file_scope() && old.ty == declared.ty && !self.linkage.awaits(&place))
            .then_some(id)
    }

    /// Lists them in the module, once all their uses have been seen. One that nothing can change
    /// becomes a table, which needs no buffer.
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
