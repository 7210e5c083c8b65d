//! Functions: their order, names and signatures.

use super::Printer;
use crate::passes::builtins::names;
use crate::usage::Usage;
use clport_ir::*;
use clport_source::Span;

impl Printer<'_> {
    /// The order to print them in: the author's first, so that ours take the leftover names and the end.
    pub(super) fn name_functions(&mut self) -> Vec<FunctionId> {
        let mut order = self.unit.functions();
        order.sort_by_key(|&id| self.module.functions[id].library);
        for &id in
            [&self.unit.entry].into_iter().chain(order.iter().filter(|&&id| id != self.unit.entry))
        {
            self.functions.insert(id, self.names.give(&self.module.functions[id].name));
        }
        let natives =
            self.unit.natives.iter().map(|&id| (id, self.module.functions[id].name.clone()));
        self.functions.extend(natives);
        order
    }

    pub(super) fn function(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        (self.function, self.usage) = (function, Usage::of(&function.body));
        self.vars.clear();
        self.names.restart_numbering();
        let scope = self.names.open_scope();
        function.comment.iter().for_each(|words| self.comment(words, false));
        let is_entry = id == self.unit.entry;
        if is_entry {
            self.line(&format!("@compute @workgroup_size({})", self.group_size()), function.span);
        }
        let param = |&var: &VarId| {
            let builtin = self
                .unit
                .builtins
                .iter()
                .find(|(_, param)| is_entry && **param == var)
                .map(|(&query, _)| names(query).1);
            let attribute =
                builtin.map_or(String::new(), |builtin| format!("@builtin({builtin}) "));
            format!("{attribute}{}: {}", self.name_var(var), self.type_name(function.vars[var].ty))
        };
        let params: Vec<_> = function.params.iter().map(param).collect();
        let result = match function.result {
            ty if ty == TypeId::VOID => String::new(),
            ty => format!(" -> {}", self.type_name(ty)),
        };
        self.list(
            &format!("fn {}(", self.functions[&id]),
            &params,
            &format!("){result} {{"),
            function.span,
        );
        self.block(&function.body);
        self.line("}", Span::NONE);
        self.names.close_scope(scope);
    }

    pub(super) fn name_var(&mut self, var: VarId) -> String {
        let name = self.names.give(&self.function.vars[var].name);
        self.vars.insert(var, name.clone());
        name
    }

    fn group_size(&self) -> String {
        let mut extents: Vec<_> = (self.unit.group_size.iter().zip(self.unit.workgroup_size()))
            .map(|(extent, size)| {
                extent.overridden_by.map_or(size.to_string(), |id| self.globals[&id].clone())
            })
            .collect();
        while extents.len() > 1 && extents.pop_if(|last| last == "1").is_some() {}
        extents.join(", ")
    }
}
