//! The functions that we supply, written in OpenCL C in the crate's `library` folder.

mod files;

use crate::context::{Body, Context};
use crate::scope::{FileScope, Symbol};
use crate::{BuildOptions, Options, builtins};
use clport_ir::{Expr, Function, FunctionId, Module, TypeId};
use clport_source::{Code, Diagnostic, Sources};
use clport_syntax::ast::{Item, Unit};
use std::collections::hash_map::Entry;
use std::sync::OnceLock;

include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// Adds the library function `name`, and what it calls, to `module`, unless it is there already.
pub fn link(module: &mut Module, name: &str) -> Option<FunctionId> {
    let (function, diagnostics) = link_and_report(module, name);
    debug_assert!(diagnostics.is_empty(), "{diagnostics:#?}");
    function.filter(|_| diagnostics.is_empty())
}

/// The names of the library's functions and tables, in order.
pub fn names() -> impl Iterator<Item = &'static str> {
    INDEX.iter().map(|(name, _)| *name)
}

fn link_and_report(module: &mut Module, name: &str) -> (Option<FunctionId>, Vec<Diagnostic>) {
    let address_bits = module.types.address_size * 8;
    let options = Options { build: BuildOptions::default(), address_bits };
    let sources = Sources::default();
    let mut cx = Context::new(module, &options, &sources);
    (cx.library_function(name), cx.diagnostics)
}

fn parsed(file: usize) -> &'static (Unit, Sources) {
    static PARSED: [OnceLock<(Unit, Sources)>; FILES.len()] = [const { OnceLock::new() }; _];
    PARSED[file].get_or_init(|| {
        let (options, mut sources) = (BuildOptions::default(), Sources::default());
        let predefined = |name: &str| builtins::predefined(name, &options, 32);
        (files::parse(&FILES, file, &options, &predefined, &mut sources).0, sources)
    })
}

/// A fault in the library is ours, and has no place in the user's source.
pub(crate) fn own_fault(file: usize, diagnostic: &Diagnostic) -> Diagnostic {
    let place = diagnostic.span().map(|span| files::place(&parsed(file).1, span));
    let place = place.unwrap_or_default();
    Diagnostic::error(Code::Engine, format!("fault in clport's {place}: {}", diagnostic.message))
}

impl Context<'_> {
    /// The library's function of this name, added to the module on first use.
    pub fn library_function(&mut self, name: &str) -> Option<FunctionId> {
        if let Some(&function) = self.library_functions.get(name) {
            return Some(function);
        }
        self.library_symbol(name)?;
        self.library_functions.get(name).copied()
    }

    /// The library function `name`, made on first use: `build` gets the parameters and emits the body.
    pub fn helper(
        &mut self,
        name: &str,
        params: &[(&str, TypeId)],
        result: TypeId,
        build: impl FnOnce(&mut Self, Vec<Expr>),
    ) -> FunctionId {
        if let Some(&function) = self.library_functions.get(name) {
            return function;
        }
        let mut function = Function { library: true, ..Function::new(name, result) };
        let params = params.iter().map(|&(name, ty)| function.add_param(name, ty)).collect();
        let body = Body { function, ..Body::new(self.body.library_file) };
        let function = self.within(body, |cx| {
            build(cx, params);
            cx.finish_function()
        });
        let id = self.module.functions.add(function);
        self.library_functions.insert(name.into(), id);
        id
    }

    pub(crate) fn library_symbol(&mut self, name: &str) -> Option<Symbol> {
        let file = INDEX[INDEX.binary_search_by_key(&name, |(name, _)| name).ok()?].1;
        let items = &parsed(file).0.items;
        self.within(Body::new(Some(file)), |cx| {
            if let Entry::Vacant(scope) = cx.files.entry(Some(file)) {
                scope.insert(FileScope::default());
                items.iter().filter(|item| declares_types(item)).for_each(|item| cx.item(item));
            }
            if cx.lookup_declared(name).is_none() {
                let defines = |item: &&Item| files::defined_names(item).any(|it| *it.name == *name);
                cx.item(items.iter().find(defines)?);
            }
            cx.lookup_declared(name)
        })
    }
}

fn declares_types(item: &Item) -> bool {
    matches!(item, Item::Declaration(list) if list.declarators.is_empty()
        || list.specifiers.storage == Some(clport_syntax::ast::Storage::Typedef))
}
