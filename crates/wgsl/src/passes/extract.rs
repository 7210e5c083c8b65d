//! Copies one kernel, and only what it reaches, out of its module.

use clport_ir::*;
use rustc_hash::FxHashMap;

/// The new module, and the kernel in its terms.
pub fn extract(source: &Module, kernel: &Kernel) -> (Module, Kernel) {
    let mut copier = Copier {
        source,
        functions: FxHashMap::default(),
        reached: Vec::new(),
        globals: FxHashMap::default(),
        types: FxHashMap::default(),
        unfinished_records: Vec::new(),
        module: Module {
            fast_math: source.fast_math,
            loosest_alignment: source.loosest_alignment,
            named_constants: source.named_constants.clone(),
            formats: source.formats.clone(),
            ..Module::new(source.types.address_size * 8)
        },
    };
    let kernel = copier.kernel(kernel);
    copier.copy_functions();
    copier.copy_variables();
    copier.finish_records();
    (copier.module, kernel)
}

struct Copier<'a> {
    source: &'a Module,
    module: Module,
    functions: FxHashMap<FunctionId, FunctionId>,
    /// The source's functions, by their new ids. Those past the new module's end wait to be copied.
    reached: Vec<FunctionId>,
    globals: FxHashMap<GlobalId, GlobalId>,
    types: FxHashMap<TypeId, TypeId>,
    /// Their fields still have the source's types. They wait, as pointers may lead from one to any other.
    unfinished_records: Vec<RecordId>,
}

impl Copier<'_> {
    fn kernel(&mut self, kernel: &Kernel) -> Kernel {
        let mut kernel = Kernel { function: self.function(kernel.function), ..kernel.clone() };
        for param in &mut kernel.params {
            use ParameterKind::*;
            if let Buffer { element: ty, .. } | Local { element: ty } | Value(ty) = &mut param.kind
            {
                *ty = self.ty(*ty);
            }
        }
        kernel
    }

    fn copy_functions(&mut self) {
        while let Some(&id) = self.reached.get(self.module.functions.len()) {
            let mut function = self.source.functions[id].clone();
            self.renumber_function(&mut function);
            self.module.functions.add(function);
        }
    }

    /// All or none, since every kernel must lay them out alike.
    fn copy_variables(&mut self) {
        let variables = &self.source.variables;
        if variables.iter().any(|id| self.globals.contains_key(id)) {
            let copies: Vec<_> = variables.iter().map(|&id| self.global(id)).collect();
            copies.iter().for_each(|&id| self.renumber_init(id));
            self.module.variables = copies.into();
        }
    }

    fn renumber_init(&mut self, new: GlobalId) {
        if let Some(mut init) = self.module.globals[new].init.take() {
            self.renumber_expr(&mut init);
            self.module.globals[new].init = Some(init);
        }
    }

    fn finish_records(&mut self) {
        while let Some(id) = self.unfinished_records.pop() {
            let mut fields = std::mem::take(&mut self.module.types.records[id].fields);
            fields.iter_mut().for_each(|field| field.ty = self.ty(field.ty));
            self.module.types.records[id].fields = fields;
        }
    }
}

impl Renumbering for Copier<'_> {
    fn function(&mut self, old: FunctionId) -> FunctionId {
        *self.functions.entry(old).or_insert_with(|| {
            self.reached.push(old);
            Id::new(self.reached.len() - 1)
        })
    }

    fn global(&mut self, old: GlobalId) -> GlobalId {
        if let Some(&new) = self.globals.get(&old) {
            return new;
        }
        let global = &self.source.globals[old];
        let global = Global { ty: self.ty(global.ty), ..global.clone() };
        let new = self.module.globals.add(global);
        self.globals.insert(old, new);
        // Those of variables wait, as they may lead from one to another without end.
        if self.module.globals[new].space != Space::Global {
            self.renumber_init(new);
        }
        new
    }

    fn derived_type(&mut self, old: TypeId) -> TypeId {
        if let Some(&new) = self.types.get(&old) {
            return new;
        }
        let ty = match self.source.types[old] {
            Type::Pointer(space, pointee) => Type::Pointer(space, self.ty(pointee)),
            Type::Array(element, len) => Type::Array(self.ty(element), len),
            Type::Record(id) => {
                let new = self.module.types.records.add(self.source.types.records[id].clone());
                self.unfinished_records.push(new);
                Type::Record(new)
            }
            other => other,
        };
        let new = self.module.types.intern(ty);
        self.types.insert(old, new);
        new
    }
}
