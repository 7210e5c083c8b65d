//! The whole library as IR, in bytes. To read a function from here costs a fraction of lowering it.

use clport_ir::*;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// Behind a trait, so that a program that installs nothing has none of this code.
pub(super) static INSTALLED: OnceLock<Box<dyn Prebuilt + Send + Sync>> = OnceLock::new();

pub(super) trait Prebuilt {
    /// Adds the function `name` with no body, which is all that a call needs.
    fn declare(&self, module: &mut Module, name: &str) -> Option<FunctionId>;
    /// Gives declared functions their bodies, and adds what those use.
    fn fill_in(&self, module: &mut Module);
    /// Adds the whole function `name` to a module that has been filled in.
    fn link(&self, module: &mut Module, name: &str) -> Option<FunctionId>;
}

/// Lowers every definition, as a build script would. The result serves both widths of address.
pub fn prebuild() -> postcard::Result<Vec<u8>> {
    let mut module = Module::new(32);
    super::with_context(&mut module, |cx| {
        super::names().for_each(|name| drop(cx.library_symbol(name)))
    });
    let mut bytes = Vec::new();
    let mut add = |piece: Vec<u8>| {
        bytes.extend(&piece);
        (bytes.len() - piece.len()) as u32
    };
    let (mut functions, mut tables) = (Vec::new(), Vec::new());
    for (_, function) in module.functions.iter() {
        let head = add(postcard::to_allocvec(&without_body(function))?);
        functions.push(Entry {
            name: &function.name,
            head,
            whole: add(postcard::to_allocvec(function)?),
        });
    }
    for (_, table) in module.globals.iter() {
        tables.push(add(postcard::to_allocvec(table)?));
    }
    let types = module.types.all().iter().map(|(_, &ty)| ty).collect();
    postcard::to_allocvec(&Index { types, functions, tables, bytes: &bytes })
}

/// From now on, this process reads the library from `bytes`, which [`prebuild`] of this very build gave.
pub fn install(bytes: &'static [u8]) {
    INSTALLED.get_or_init(|| Box::new(Unread { bytes, index: OnceLock::new() }));
}

fn without_body(function: &Function) -> Function {
    let mut head = Function::new(&function.name, function.result);
    (head.pure, head.library) = (function.pure, true);
    for var in function.params.iter().map(|&param| &function.vars[param]) {
        head.add_param(&var.name, var.ty);
    }
    head
}

/// Each list is in order of id, and each number is a position in `bytes`. The library has no structs.
#[derive(Serialize, Deserialize)]
struct Index<'a> {
    types: Vec<Type>,
    #[serde(borrow)]
    functions: Vec<Entry<'a>>,
    tables: Vec<u32>,
    bytes: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct Entry<'a> {
    name: &'a str,
    head: u32,
    whole: u32,
}

impl Index<'_> {
    fn find(&self, name: &str) -> Option<FunctionId> {
        self.functions.iter().position(|entry| entry.name == name).map(Id::new)
    }

    fn entry(&self, id: FunctionId) -> &Entry<'_> {
        &self.functions[id.index()]
    }

    fn read<T: DeserializeOwned>(&self, at: u32) -> T {
        postcard::from_bytes(&self.bytes[at as usize..]).expect("it reads as it was written")
    }
}

struct Unread {
    bytes: &'static [u8],
    index: OnceLock<Index<'static>>,
}

impl Unread {
    fn linker<'a>(&'a self, module: &'a mut Module) -> Linker<'a> {
        let read = || postcard::from_bytes(self.bytes).expect("it reads as it was written");
        let (functions, tables) = Default::default();
        Linker { index: self.index.get_or_init(read), module, functions, tables }
    }
}

impl Prebuilt for Unread {
    fn declare(&self, module: &mut Module, name: &str) -> Option<FunctionId> {
        let mut linker = self.linker(module);
        let head = linker.read_function(linker.index.entry(linker.index.find(name)?).head);
        Some(module.functions.add(head))
    }

    fn fill_in(&self, module: &mut Module) {
        let lacks_body = |(_, it): &(_, &Function)| it.library && it.body.is_empty();
        let declared: Vec<_> = module.functions.iter().filter(lacks_body).map(|it| it.0).collect();
        if declared.is_empty() {
            return;
        }
        let mut linker = self.linker(module).knowing_its_functions();
        for id in declared {
            if let Some(ours) = linker.index.find(&linker.module.functions[id].name) {
                linker.module.functions[id] = linker.read_function(linker.index.entry(ours).whole);
            }
        }
    }

    fn link(&self, module: &mut Module, name: &str) -> Option<FunctionId> {
        let mut linker = self.linker(module).knowing_its_functions();
        Some(linker.function(linker.index.find(name)?))
    }
}

struct Linker<'a> {
    index: &'a Index<'static>,
    module: &'a mut Module,
    /// What the module has of the library.
    functions: FxHashMap<String, FunctionId>,
    tables: FxHashMap<GlobalId, GlobalId>,
}

impl Linker<'_> {
    fn knowing_its_functions(mut self) -> Self {
        let ours = self.module.functions.iter().filter(|(_, function)| function.library);
        self.functions = ours.map(|(id, function)| (function.name.clone(), id)).collect();
        self
    }

    fn read_function(&mut self, at: u32) -> Function {
        let mut function = self.index.read(at);
        self.renumber_function(&mut function);
        function
    }
}

impl Renumbering for Linker<'_> {
    fn derived_type(&mut self, old: TypeId) -> TypeId {
        let ty = match self.index.types[old.index()] {
            Type::Pointer(space, pointee) => Type::Pointer(space, self.ty(pointee)),
            Type::Array(element, len) => Type::Array(self.ty(element), len),
            other => other,
        };
        self.module.types.intern(ty)
    }

    fn function(&mut self, old: FunctionId) -> FunctionId {
        let entry = self.index.entry(old);
        if let Some(&new) = self.functions.get(entry.name) {
            return new;
        }
        let function = self.read_function(entry.whole);
        let new = self.module.functions.add(function);
        self.functions.insert(entry.name.into(), new);
        new
    }

    fn global(&mut self, old: GlobalId) -> GlobalId {
        if let Some(&new) = self.tables.get(&old) {
            return new;
        }
        let mut table: Global = self.index.read(self.index.tables[old.index()]);
        table.ty = self.ty(table.ty);
        table.init.iter_mut().for_each(|init| self.renumber_expr(init));
        let new = self.module.globals.add(table);
        self.tables.insert(old, new);
        new
    }
}
