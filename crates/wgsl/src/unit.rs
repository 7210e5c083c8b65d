//! One kernel on its way to WGSL: its own copy of the IR, and what the IR has no words for.

use crate::ir_ext::{is_cheap, returning};
use crate::passes::gang::Gang;
use crate::{Content, Launch, Options, Value};
use clport_ir::*;
use clport_source::{Code, Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

const LARGE_LAUNCH_ITEMS: u128 = 1 << 21;

pub struct Unit<'a> {
    pub module: Module,
    pub kernel: &'a Kernel,
    pub options: &'a Options,
    pub entry: FunctionId,
    /// The work-items in one of the device's groups; the default, where it is an `override`.
    pub group_size: [Extent; 3],
    pub homes: FxHashMap<GlobalId, Home>,
    /// Globals whose scalars are `atomic<…>`.
    pub atomic: FxHashSet<GlobalId>,
    pub written: FxHashSet<GlobalId>,
    /// Functions that stand for one of WGSL's own, and have no body.
    pub natives: FxHashSet<FunctionId>,
    /// The entry point's parameters.
    pub builtins: FxHashMap<Query, VarId>,
    pub gang: Option<Gang>,
    /// The function that tells whether a condition holds for any work-item.
    pub vote: Option<FunctionId>,
    /// The helpers that store a part of a buffer's word atomically: the buffer, and the part.
    pub piece_stores: FxHashMap<FunctionId, (GlobalId, Scalar)>,
    /// Why the WGSL for a piece of source reads as it does.
    pub reasons: FxHashMap<Span, &'static str>,
    /// What the shader takes for granted of a launch that it has not seen.
    pub assumptions: Vec<&'static str>,
    pub diagnostics: Vec<Diagnostic>,
    helpers: FxHashMap<(String, Vec<TypeId>), FunctionId>,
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

impl<'a> Unit<'a> {
    pub fn new(
        module: Module,
        entry: FunctionId,
        kernel: &'a Kernel,
        options: &'a Options,
    ) -> Self {
        Unit {
            module,
            kernel,
            options,
            entry,
            group_size: [Extent { size: 1, overridden_by: None }; 3],
            homes: Default::default(),
            atomic: Default::default(),
            written: Default::default(),
            natives: Default::default(),
            builtins: Default::default(),
            gang: None,
            vote: None,
            piece_stores: Default::default(),
            reasons: Default::default(),
            assumptions: Vec::new(),
            diagnostics: Vec::new(),
            helpers: Default::default(),
        }
    }

    /// Whether the launch is so large that longer code, and the time to compile it, pay for themselves.
    /// It also has the work-items to fill a large device several times over.
    pub fn is_worth_tuning(&self) -> bool {
        let items = |launch: &Launch| {
            launch.global.iter().map(|&extent| u128::from(extent)).product::<u128>()
        };
        self.options.optimize
            && !self.options.target.compiles_slowly
            && self
                .options
                .launch
                .as_ref()
                .is_some_and(|launch| items(launch) >= LARGE_LAUNCH_ITEMS)
    }

    /// The invocations in one of the device's groups.
    pub fn workgroup_size(&self) -> [u32; 3] {
        let items = self.group_size.map(|extent| extent.size);
        self.gang.and_then(|gang| gang.invocations(items)).unwrap_or(items)
    }

    /// The functions that the entry point reaches, each after those it calls.
    pub fn functions(&self) -> Vec<FunctionId> {
        let mut order = crate::ir_ext::callees_first(&self.module, self.entry);
        order.retain(|id| !self.natives.contains(id));
        order
    }

    pub fn edit_body(&mut self, id: FunctionId, edit: impl FnOnce(&mut Self, &mut Block)) {
        let mut body = std::mem::take(&mut self.module.functions[id].body);
        edit(self, &mut body);
        self.module.functions[id].body = body;
    }

    pub fn edit_bodies(&mut self, mut edit: impl FnMut(&mut Self, FunctionId, &mut Block)) {
        for id in self.functions() {
            self.edit_body(id, |unit, body| edit(unit, id, body));
        }
    }

    /// Offers every expression, operands first, to be changed in place.
    pub fn edit_exprs(&mut self, mut edit: impl FnMut(&mut Self, &mut Expr)) {
        self.edit_bodies(|unit, _, body| walk_exprs_mut(body, &mut |expr| edit(unit, expr)));
    }

    pub fn any_stmt(&self, test: impl Fn(&Stmt) -> bool) -> bool {
        let functions = self.functions().into_iter();
        functions
            .map(|id| &self.module.functions[id].body)
            .any(|body| crate::ir_ext::any_stmt(body, &test))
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
        let known =
            self.homes.iter().find(|(_, home)| matches!(home, Home::Value(v) if *v == value));
        let id = match known {
            Some((id, _)) => *id,
            None => self.add_global(name, Space::Constant, ty, Some(Home::Value(value))),
        };
        self.global(id)
    }

    pub fn address_of(&mut self, place: Expr) -> Expr {
        let space = match place.root().kind {
            ExprKind::Global(id) => self.module.globals[id].space,
            _ => Space::Private,
        };
        let ty = self.module.types.pointer(space, place.ty);
        place.wrap(ty, ExprKind::AddressOf)
    }

    /// A function of our own, built once for each name and signature. A `#` in the name starts a part
    /// that tells helpers apart and is not printed.
    pub fn helper(
        &mut self,
        name: &str,
        params: &[(&str, TypeId)],
        result: TypeId,
        build: impl FnOnce(&mut Self, FunctionId, Vec<Expr>) -> Block,
    ) -> FunctionId {
        let key = (name.to_owned(), params.iter().map(|param| param.1).chain([result]).collect());
        if let Some(&id) = self.helpers.get(&key) {
            return id;
        }
        let mut function = Function::new(name.split('#').next().unwrap_or(name), result);
        function.library = true;
        let params = params.iter().map(|&(name, ty)| function.add_param(name, ty)).collect();
        let id = self.module.functions.add(function);
        self.helpers.insert(key, id);
        self.module.functions[id].body = build(self, id, params);
        self.module.functions[id].pure =
            self.module.functions[id].body_is_pure(&self.module.functions);
        id
    }

    pub fn call(&self, function: FunctionId, arguments: Vec<Expr>) -> Expr {
        let span = arguments.iter().map(|argument| argument.span).find(|span| !span.is_none());
        let call =
            Expr::new(ExprKind::Call(function, arguments), self.module.functions[function].result);
        call.at(span.unwrap_or(Span::NONE))
    }

    /// `build(operands)` as a call to a helper, so that it may use each operand many times.
    pub fn outline(
        &mut self,
        name: &str,
        operands: Vec<Expr>,
        result: TypeId,
        build: impl FnOnce(&mut Self, Vec<Expr>) -> Expr,
    ) -> Expr {
        let names = ('a'..='z').cycle().map(String::from).take(operands.len()).collect::<Vec<_>>();
        let params: Vec<_> = names.iter().zip(&operands).map(|(name, e)| (&**name, e.ty)).collect();
        let function =
            self.helper(name, &params, result, |unit, _, params| returning(build(unit, params)));
        self.call(function, operands)
    }

    /// As [`Self::outline`], but in place where the operands cost nothing to repeat.
    pub fn share(
        &mut self,
        name: &str,
        operands: Vec<Expr>,
        result: TypeId,
        build: impl FnOnce(&mut Self, Vec<Expr>) -> Expr,
    ) -> Expr {
        if operands.iter().all(is_cheap) {
            return build(self, operands);
        }
        self.outline(name, operands, result, build)
    }

    /// A call to one of WGSL's own functions that the IR has no operation for.
    pub fn native(&mut self, name: &str, arguments: Vec<Expr>, result: TypeId) -> Expr {
        let function = self.helper(&format!("{name}#native"), &[], result, |_, _, _| Vec::new());
        self.natives.insert(function);
        self.call(function, arguments)
    }

    /// A call into `library/soft`, with each argument's bits, and the result's, reinterpreted to fit.
    pub fn soft(&mut self, name: &str, arguments: Vec<Expr>, result: TypeId) -> Expr {
        let Some(id) = clport_front::library::link(&mut self.module, name) else {
            self.internal_error(format!("the library has no `{name}`"));
            return Expr::zero(result);
        };
        let function = &self.module.functions[id];
        let types = function.params.iter().map(|&param| function.vars[param].ty);
        let arguments = arguments.into_iter().zip(types).map(|(value, ty)| value.bitcast(ty));
        self.call(id, arguments.collect()).bitcast(result)
    }

    pub fn explain(&mut self, span: Span, reason: &'static str) {
        if !span.is_none() {
            self.reasons.insert(span, reason);
        }
    }

    pub fn assume(&mut self, assumption: &'static str) {
        if self.options.launch.is_none() && !self.assumptions.contains(&assumption) {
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
        let error =
            Diagnostic::error(Code::Engine, format!("clport failed to translate: {message}"));
        self.report(error.hint(crate::OUR_FAULT));
    }
}
