//! The whole library as IR, in bytes. To read a function from here costs a fraction of lowering it.

use crate::context::Context;
use clport_ir::{Function, FunctionId, Global, GlobalId, Module, Renumbering, Type, TypeId};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

type Link = Box<dyn Fn(&mut Context, &str) -> Option<FunctionId> + Send + Sync>;

/// A closure, so that a program that installs nothing has none of this code.
pub(super) static INSTALLED: OnceLock<Link> = OnceLock::new();

/// It serves both widths of address. The library has no structs.
#[derive(Serialize, Deserialize)]
pub struct Lowered<'a> {
    types: Vec<Type>,
    #[serde(borrow)]
    function_names: Vec<&'a str>,
    /// Where each function starts in `pieces`, and after those each table.
    starts: Vec<u32>,
    pieces: &'a [u8],
}

impl Lowered<'static> {
    /// Lowers every definition, as a build script would.
    pub fn write() -> postcard::Result<Vec<u8>> {
        let mut module = Module::new(32);
        super::with_context(&mut module, |cx| {
            super::names().for_each(|name| drop(cx.library_symbol(name)))
        });
        let functions = module.functions.iter().map(|(_, it)| postcard::to_allocvec(it));
        let tables = module.globals.iter().map(|(_, it)| postcard::to_allocvec(it));
        let (mut starts, mut pieces) = (Vec::new(), Vec::new());
        for piece in functions.chain(tables) {
            starts.push(pieces.len() as u32);
            pieces.extend(piece?);
        }
        postcard::to_allocvec(&Lowered {
            types: module.types.all().iter().map(|(_, &ty)| ty).collect(),
            function_names: module.functions.iter().map(|(_, it)| &*it.name).collect(),
            starts,
            pieces: &pieces,
        })
    }

    /// `bytes` are from [`Self::write`] of this very build.
    fn read(bytes: &'static [u8]) -> Self {
        postcard::from_bytes(bytes).expect("the library reads as it was written")
    }

    /// From now on, this process takes the library's functions from `bytes`.
    pub fn install(bytes: &'static [u8]) {
        let lowered = OnceLock::new();
        INSTALLED.get_or_init(|| {
            Box::new(move |cx, name| lowered.get_or_init(|| Self::read(bytes)).link(cx, name))
        });
    }

    fn link(&self, cx: &mut Context, name: &str) -> Option<FunctionId> {
        let index = self.function_names.iter().position(|known| *known == name)?;
        Some(Linker { lowered: self, cx }.function(FunctionId::new(index)))
    }

    fn piece<T: DeserializeOwned>(&self, index: usize) -> T {
        postcard::from_bytes(&self.pieces[self.starts[index] as usize..])
            .expect("a piece reads as it was written")
    }
}

struct Linker<'a, 'c> {
    lowered: &'a Lowered<'static>,
    cx: &'a mut Context<'c>,
}

impl Renumbering for Linker<'_, '_> {
    fn derived_type(&mut self, old: TypeId) -> TypeId {
        let ty = match self.lowered.types[old.index()] {
            Type::Pointer(space, pointee) => Type::Pointer(space, self.ty(pointee)),
            Type::Array(element, len) => Type::Array(self.ty(element), len),
            other => other,
        };
        self.cx.module.types.intern(ty)
    }

    fn function(&mut self, old: FunctionId) -> FunctionId {
        let name = self.lowered.function_names[old.index()];
        if let Some(&new) = self.cx.library_functions.get(name) {
            return new;
        }
        let mut function: Function = self.lowered.piece(old.index());
        self.renumber_function(&mut function);
        let new = self.cx.module.functions.add(function);
        self.cx.library_functions.insert(name.into(), new);
        new
    }

    fn global(&mut self, old: GlobalId) -> GlobalId {
        if let Some(&new) = self.cx.lowered_tables.get(&old) {
            return new;
        }
        let mut table: Global = self.lowered.piece(self.lowered.function_names.len() + old.index());
        table.ty = self.ty(table.ty);
        table.init.iter_mut().for_each(|init| self.renumber_expr(init));
        let new = self.cx.module.globals.add(table);
        self.cx.lowered_tables.insert(old, new);
        new
    }
}
