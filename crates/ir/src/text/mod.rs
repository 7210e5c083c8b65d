//! The IR as text, for tests and debugging. Nothing reads it back.

mod expr;
mod stmt;

use crate::{Function, Module, TypeId, VarId};
use rustc_hash::FxHashMap;
use std::fmt::{self, Display, Formatter};

/// Writes the parts of one function.
pub struct Text<'a> {
    module: &'a Module,
    function: &'a Function,
    /// The first variable of each name; the others show their ids.
    owners: FxHashMap<&'a str, VarId>,
}

impl<'a> Text<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        let owners = function.vars.iter().rev().map(|(id, var)| (&*var.name, id)).collect();
        Text { module, function, owners }
    }

    fn ty(&self, ty: TypeId) -> String {
        self.module.types.name(ty)
    }

    fn var(&self, id: VarId) -> String {
        if id.index() >= self.function.vars.len() {
            return format!("{id:?}");
        }
        let var = &self.function.vars[id];
        if self.owners[&*var.name] == id {
            var.name.to_string()
        } else {
            format!("{}{id:?}", var.name)
        }
    }

    fn typed_var(&self, id: VarId) -> String {
        format!("{}: {}", self.var(id), self.ty(self.function.vars[id].ty))
    }
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let function = self.function;
        function.comment.iter().try_for_each(|line| writeln!(f, "// {line}"))?;
        let params: Vec<_> = function.params.iter().map(|&param| self.typed_var(param)).collect();
        write!(
            f,
            "{}fn {}({})",
            if function.pure { "pure " } else { "" },
            function.name,
            params.join(", ")
        )?;
        if function.result != TypeId::VOID {
            write!(f, " -> {}", self.ty(function.result))?;
        }
        self.block(f, &function.body, 0)?;
        writeln!(f)
    }
}

impl Module {
    /// One of its functions as text.
    pub fn display<'a>(&'a self, function: &'a Function) -> impl Display + 'a {
        Text::new(self, function)
    }
}

/// The library's functions are shown only by `{:#}`.
impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let outside = Function::new("", TypeId::VOID);
        let text = Text::new(self, &outside);
        for (_, record) in self.types.records.iter().filter(|(_, it)| !it.fields.is_empty()) {
            let field =
                |it: &crate::Field| format!("{}: {} @{}", it.name, text.ty(it.ty), it.offset);
            let fields: Vec<_> = record.fields.iter().map(field).collect();
            let keyword = if record.is_union { "union" } else { "struct" };
            writeln!(
                f,
                "{keyword} {} {{ {} }} size {}",
                record.name,
                fields.join(", "),
                record.size
            )?;
        }
        for (_, global) in self.globals.iter() {
            let init = global.init.as_ref().map(|init| format!(" = {}", text.expr(init)));
            writeln!(
                f,
                "{} {}: {}{}",
                global.space.name(),
                global.name,
                text.ty(global.ty),
                init.unwrap_or_default()
            )?;
        }
        let shows_library = f.alternate();
        let mut shown = self.functions.iter().filter(|(_, it)| shows_library || !it.library);
        shown.try_for_each(|(_, function)| write!(f, "\n{}", self.display(function)))
    }
}
