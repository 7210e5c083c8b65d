//! One kernel on its way to WGSL: its own copy of the IR, and what the IR has no words for.

mod bodies;
mod helpers;

use crate::ir_ext::{assign, by};
use crate::passes::gang::Gang;
use crate::passes::pieces::Piece;
use crate::passes::textures::Texture;
use crate::recipe::Meaning;
use crate::{Content, SubGroups, Value};
use clport_ir::*;
use clport_source::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Unit {
    pub module: Module,
    pub entry: FunctionId,
    /// The work-items in one of the device's groups; the default, where it is an `override`.
    pub group_size: [Extent; 3],
    pub homes: FxHashMap<GlobalId, Home>,
    /// What a runner gives each `override`.
    pub meanings: FxHashMap<GlobalId, Meaning>,
    /// The values that have a uniform block of their own, in its order.
    pub launch_block: Vec<GlobalId>,
    /// The buffers that stand for textures.
    pub textures: FxHashMap<GlobalId, Texture>,
    /// What its indices and tagged pointers reach in one binding.
    pub most_binding_bytes: u64,
    /// Globals whose scalars are `atomic<…>`.
    pub atomic: FxHashSet<GlobalId>,
    pub written: FxHashSet<GlobalId>,
    /// Buffers in which work-items hand data over across a fence of OpenCL 1.2.
    pub handed_over: FxHashSet<GlobalId>,
    /// Functions that stand for one of WGSL's own, and have no body.
    pub natives: FxHashSet<FunctionId>,
    /// The entry point's parameters.
    pub builtins: FxHashMap<Query, VarId>,
    /// The gang that the code is being got ready for.
    pub planned_gang: Option<Gang>,
    /// The gang that one invocation stands for.
    pub gang: Option<Gang>,
    /// The device's, if the shader uses them.
    pub sub_groups: Option<SubGroups>,
    /// The buffer that stands in for large private variables.
    pub private_scratch: Option<GlobalId>,
    /// The buffer of the program's variables, if those hold pointers.
    pub lasting_pointers: Option<GlobalId>,
    /// Whether the source may then see a pointer's bytes as something else.
    pub disguises_pointers: bool,
    /// The function that tells whether a condition holds for any work-item.
    pub vote: Option<FunctionId>,
    /// The word of local memory by which work-items take turns at 64-bit atomics.
    pub turn: Option<GlobalId>,
    /// The helpers that store a part of a buffer's word atomically.
    pub piece_stores: FxHashMap<FunctionId, Piece>,
    /// Those that load a part.
    pub piece_loads: FxHashMap<FunctionId, Piece>,
    /// Why the WGSL for a piece of source reads as it does.
    pub reasons: FxHashMap<Span, &'static str>,
    /// What the shader takes for granted of a launch that it has not seen.
    pub assumptions: Vec<&'static str>,
    pub diagnostics: Vec<Diagnostic>,
    helpers: FxHashMap<(String, Vec<TypeId>), FunctionId>,
    library: FxHashMap<String, FunctionId>,
    values: FxHashMap<Value, GlobalId>,
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub size: u32,
    pub overridden_by: Option<GlobalId>,
}

/// Where a global lives, if its address space does not say it all. Arrays whose length is not known
/// here have length 0.
#[derive(Clone, Debug)]
pub enum Home {
    Storage {
        content: Content,
        bytes: Option<u64>,
    },
    /// A member of the uniform block.
    Value(Value),
    Override {
        meaning: String,
    },
    /// A `__local` argument whose length is this `override`.
    SizedBy(GlobalId),
}

impl Unit {
    pub fn new(module: Module, entry: FunctionId) -> Self {
        Unit {
            module,
            entry,
            group_size: [Extent { size: 1, overridden_by: None }; 3],
            homes: Default::default(),
            meanings: Default::default(),
            launch_block: Vec::new(),
            textures: Default::default(),
            most_binding_bytes: i32::MAX as u64,
            atomic: Default::default(),
            written: Default::default(),
            handed_over: Default::default(),
            natives: Default::default(),
            builtins: Default::default(),
            planned_gang: None,
            gang: None,
            sub_groups: None,
            private_scratch: None,
            lasting_pointers: None,
            disguises_pointers: false,
            vote: None,
            turn: None,
            piece_stores: Default::default(),
            piece_loads: Default::default(),
            reasons: Default::default(),
            assumptions: Vec::new(),
            diagnostics: Vec::new(),
            helpers: Default::default(),
            library: Default::default(),
            values: Default::default(),
        }
    }

    /// The invocations in one of the device's groups.
    pub fn workgroup_size(&self) -> [u32; 3] {
        let items = self.group_size.map(|extent| extent.size);
        self.gang.and_then(|gang| gang.invocations(items)).unwrap_or(items)
    }

    /// A new variable of `function`, and the place that names it.
    pub fn variable(&mut self, function: FunctionId, name: &str, ty: TypeId) -> (VarId, Expr) {
        let var = self.module.functions[function].vars.add(Var::temporary(name, ty));
        (var, Expr::var(var, ty))
    }

    /// Declares a variable with this value at the end of `block`, and gives the place that names it.
    pub fn bind(
        &mut self,
        function: FunctionId,
        name: &str,
        value: Expr,
        block: &mut Block,
    ) -> Expr {
        let (var, place) = self.variable(function, name, value.ty);
        let span = value.span;
        block.push(StmtKind::Declare(var, Some(value)).at(span));
        place.at(span)
    }

    /// `for (uint i = 0; i < len; i++) body(i)`.
    pub fn counted_loop(
        &mut self,
        function: FunctionId,
        len: u32,
        body: impl FnOnce(&mut Self, Expr) -> Block,
    ) -> Block {
        let mut block = Vec::new();
        let index = self.bind(function, "i", Expr::u32(0), &mut block);
        let condition = Some(by(index.clone(), BinaryOp::Less, len.into()));
        let step = vec![assign(index.clone(), by(index.clone(), BinaryOp::Add, 1))];
        let parts = Loop { condition, body: body(self, index), step, ..Loop::default() };
        block.push(StmtKind::Loop(Box::new(parts)).into());
        block
    }

    pub fn add_global(
        &mut self,
        name: &str,
        space: Space,
        ty: TypeId,
        home: Option<Home>,
    ) -> GlobalId {
        let global = Global { name: name.into(), space, ty, init: None, span: Span::NONE };
        let id = self.module.globals.add(global);
        self.homes.extend(home.map(|home| (id, home)));
        id
    }

    /// `words` say to a person what `meaning` says to a runner.
    pub fn add_override(
        &mut self,
        name: &str,
        default: Expr,
        meaning: Meaning,
        words: String,
    ) -> GlobalId {
        let home = Home::Override { meaning: words };
        let id = self.add_global(name, Space::Constant, TypeId::U32, Some(home));
        self.module.globals[id].init = Some(default);
        self.meanings.insert(id, meaning);
        id
    }

    pub fn storage_bindings(&self) -> usize {
        self.homes.values().filter(|home| matches!(home, Home::Storage { .. })).count()
    }

    pub fn global(&self, id: GlobalId) -> Expr {
        Expr::new(ExprKind::Global(id), self.module.globals[id].ty)
    }

    /// A storage buffer of atomic words that the host reads after the launch.
    pub fn add_report_buffer(&mut self, name: &str, content: Content) -> Expr {
        let ty = self.module.types.array(TypeId::U32, 0);
        let id =
            self.add_global(name, Space::Global, ty, Some(Home::Storage { content, bytes: None }));
        self.atomic.insert(id);
        self.written.insert(id);
        self.global(id)
    }

    /// The member of the uniform block that holds `value`.
    pub fn value(&mut self, name: &str, ty: TypeId, value: Value) -> Expr {
        let id = self.values.get(&value).copied();
        let id = id.unwrap_or_else(|| {
            self.add_global(name, Space::Constant, ty, Some(Home::Value(value)))
        });
        self.values.insert(value, id);
        self.global(id)
    }

    pub fn address_of(&mut self, place: Expr) -> Expr {
        let space = self.module.space_of(&place).unwrap_or(Space::Private);
        let ty = self.module.types.pointer(space, place.ty);
        place.wrap(ty, ExprKind::AddressOf)
    }

    pub fn explain(&mut self, span: Span, reason: &'static str) {
        if !span.is_none() {
            self.reasons.insert(span, reason);
        }
    }

    pub fn assume(&mut self, assumption: &'static str) {
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.diagnostics.contains(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn first_error(&self) -> Result<(), Diagnostic> {
        self.diagnostics
            .iter()
            .find(|diagnostic| diagnostic.is_error())
            .cloned()
            .map_or(Ok(()), Err)
    }

    pub fn internal_error(&mut self, message: String) {
        self.report(crate::our_fault(format!("clport failed to translate: {message}")));
    }
}
