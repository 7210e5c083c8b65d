//! The functions that we supply, written in OpenCL C in the crate's `library` folder.

use crate::context::{Body, Context};
use crate::scope::{FileScope, Symbol};
use crate::{BuildOptions, Options};
use clport_ir::{Expr, Function, FunctionId, Module, TypeId};
use clport_source::{Code, Diagnostic, Sources};
use clport_syntax::ast::Item;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::OnceLock;

/// A function or a table, as parts of `TEXT`. The build script lists them in order of name.
struct Definition {
    name: Range<u32>,
    code: Range<u32>,
    file: u16,
}

include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// Adds the library function `name`, and what it calls, to `module`, unless it is there already.
pub fn link(module: &mut Module, name: &str) -> Option<FunctionId> {
    let address_bits = module.types.address_size * 8;
    let options = Options { build: BuildOptions::default(), address_bits };
    let sources = Sources::default();
    let mut cx = Context::new(module, &options, &sources);
    let function = cx.library_function(name);
    debug_assert!(cx.diagnostics.is_empty(), "{:#?}", cx.diagnostics);
    function.filter(|_| !cx.has_errors())
}

/// The names of the library's functions and tables, in order.
pub fn names() -> impl Iterator<Item = &'static str> {
    DEFINITIONS.iter().map(|definition| text(&definition.name))
}

pub fn defines(name: &str) -> bool {
    definition(name).is_some()
}

fn definition(name: &str) -> Option<usize> {
    DEFINITIONS.binary_search_by_key(&name, |definition| text(&definition.name)).ok()
}

fn text(range: &Range<u32>) -> &'static str {
    &TEXT[range.start as usize..range.end as usize]
}

/// The types of a definition's file, and then the definition.
fn parsed(index: usize) -> &'static [Item] {
    static PARSED: [OnceLock<Vec<Item>>; DEFINITIONS.len()] = [const { OnceLock::new() }; _];
    PARSED[index].get_or_init(|| {
        let Definition { code, file, .. } = &DEFINITIONS[index];
        let types = &FILES[usize::from(*file)].1;
        clport_syntax::parse_preprocessed(&[text(types), text(code)].concat()).0.items
    })
}

/// A fault in the library is ours, and has no place in the user's source.
pub(crate) fn own_fault(file: usize, function: &str, diagnostic: &Diagnostic) -> Diagnostic {
    let place = format!("library/{}, in `{function}`", FILES[file].0);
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
        let index = definition(name)?;
        let (file, (item, types)) = (DEFINITIONS[index].file.into(), parsed(index).split_last()?);
        self.within(Body::new(Some(file)), |cx| {
            if let Entry::Vacant(scope) = cx.files.entry(Some(file)) {
                scope.insert(FileScope::default());
                types.iter().for_each(|item| cx.item(item));
            }
            if cx.lookup_declared(name).is_none() {
                cx.item(item);
            }
            cx.lookup_declared(name)
        })
    }
}
