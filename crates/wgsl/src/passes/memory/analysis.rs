//! Finds what each pointer may point to. A function has one *instance* for each set of objects that it
//! is called with; within an instance the order of statements is ignored.

use super::offset::{Base, pointee_size, split_pointer};
use super::pointees::{Pointees, Target};
use super::prepare::fields_keep_their_pointers;
use crate::unit::Unit;
use crate::usage::Usage;
use clport_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub type InstanceId = usize;
pub const ENTRY: InstanceId = 0;

pub struct Instance {
    pub function: FunctionId,
    /// The parameters that stand for a caller's variable, and that variable's type.
    pub borrowed: FxHashMap<VarId, TypeId>,
    pub vars: FxHashMap<VarId, Pointees>,
    pub result: Pointees,
    callers: BTreeSet<InstanceId>,
}

impl Instance {
    fn new(function: FunctionId, borrowed: FxHashMap<VarId, TypeId>) -> Self {
        Instance {
            function,
            borrowed,
            vars: FxHashMap::default(),
            result: Pointees::default(),
            callers: BTreeSet::new(),
        }
    }
}

/// Pointers that are kept in memory are told apart only this far.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Field(TypeId, u32),
    Other(Space),
}

pub struct Facts {
    pub instances: Vec<Instance>,
    /// Objects that some pointer must name by a tag.
    pub tagged: BTreeSet<GlobalId>,
    /// Variables that would need a tag, and so must move to module scope.
    pub escaped: BTreeSet<(FunctionId, VarId)>,
    usage: FxHashMap<FunctionId, Usage>,
    by_key: FxHashMap<(FunctionId, Vec<Pointees>), InstanceId>,
    cells: FxHashMap<Cell, Pointees>,
    cell_per_field: bool,
}

impl Facts {
    pub fn usage(&self, instance: InstanceId, var: VarId) -> crate::usage::Use {
        self.usage[&self.instances[instance].function].get(var)
    }

    /// A pointer variable that is not itself pointed at.
    pub fn register(&self, module: &Module, instance: InstanceId, place: &Expr) -> Option<VarId> {
        let ExprKind::Var(var) = place.kind else { return None };
        (module.types.pointee(place.ty).is_some() && !self.usage(instance, var).address_taken)
            .then_some(var)
    }

    pub fn pointees(&self, module: &Module, instance: InstanceId, pointer: &Expr) -> Pointees {
        let (base, offset) = split_pointer(module, pointer);
        let source = match base {
            Base::Var(var, ty) => {
                return Pointees::start_of(Target::Private(var, ty)).moved(&offset);
            }
            Base::Global(id) => return Pointees::start_of(Target::Global(id)).moved(&offset),
            Base::Pointer(source) => source,
        };
        let kept =
            |cell| Pointees { null: true, ..self.cells.get(&cell).cloned().unwrap_or_default() };
        let start = match (&source.kind, self.register(module, instance, source)) {
            (_, Some(var)) => self.instances[instance].vars.get(&var).cloned().unwrap_or_default(),
            (ExprKind::Zero, _) => Pointees::null(),
            (ExprKind::Select(_, yes, no), _) => {
                let mut either = self.pointees(module, instance, yes);
                either.include(&self.pointees(module, instance, no));
                either
            }
            (ExprKind::Call(function, arguments), _) => {
                self.returned(module, instance, *function, arguments)
            }
            (ExprKind::Convert(_), _) => kept(self.cell(module, source)).blurred(1),
            _ => kept(self.cell(module, source)),
        };
        start.moved(&offset)
    }

    fn returned(
        &self,
        module: &Module,
        caller: InstanceId,
        function: FunctionId,
        arguments: &[Expr],
    ) -> Pointees {
        let callee = self.callee(module, caller, function, arguments);
        callee.map(|callee| self.instances[callee].result.clone()).unwrap_or_default()
    }

    pub fn callee(
        &self,
        module: &Module,
        caller: InstanceId,
        function: FunctionId,
        arguments: &[Expr],
    ) -> Option<InstanceId> {
        let passed = self.passed(module, caller, function, arguments);
        self.by_key.get(&key(module, function, &passed)).copied()
    }

    /// The pointer parameters of a call, and what each is given.
    fn passed(
        &self,
        module: &Module,
        caller: InstanceId,
        function: FunctionId,
        arguments: &[Expr],
    ) -> Vec<(VarId, Pointees)> {
        let pairs = module.functions[function].params.iter().zip(arguments);
        let pointers = pairs.filter(|(_, argument)| module.types.pointee(argument.ty).is_some());
        pointers
            .map(|(&param, argument)| {
                (param, self.pointees(module, caller, argument).lent_as(param))
            })
            .collect()
    }

    fn cell(&self, module: &Module, pointer: &Expr) -> Cell {
        match &pointer.kind {
            ExprKind::Field(record, field) if self.cell_per_field => Cell::Field(record.ty, *field),
            _ => Cell::Other(
                module.types.pointee(pointer.ty).map_or(Space::Private, |(space, _)| space),
            ),
        }
    }
}

/// Calls whose pointers differ only by whole elements share an instance.
fn key(
    module: &Module,
    id: FunctionId,
    passed: &[(VarId, Pointees)],
) -> (FunctionId, Vec<Pointees>) {
    let size = |param| pointee_size(&module.types, module.functions[id].vars[param].ty);
    (
        id,
        passed
            .iter()
            .map(|(param, pointees)| pointees.clone().in_steps(module, size(*param)))
            .collect(),
    )
}

pub fn analyze(unit: &Unit) -> Facts {
    let (module, functions) = (&unit.module, unit.functions());
    let facts = Facts {
        instances: vec![Instance::new(unit.entry, FxHashMap::default())],
        tagged: BTreeSet::new(),
        escaped: BTreeSet::new(),
        usage: functions.iter().map(|&id| (id, Usage::of(&module.functions[id].body))).collect(),
        by_key: FxHashMap::default(),
        cells: FxHashMap::default(),
        cell_per_field: fields_keep_their_pointers(module, &functions),
    };
    let pending = BTreeSet::from([ENTRY]);
    let mut solver = Solver {
        module,
        facts,
        pending,
        current: ENTRY,
        function: unit.entry,
        leaking: FxHashSet::default(),
    };
    for init in module.globals.iter().filter_map(|(_, global)| global.init.as_ref()) {
        solver.store(init, init);
        init.walk(&mut |node| solver.node(node));
    }
    while let Some(instance) = solver.pending.pop_last() {
        solver.current = instance;
        solver.function = solver.facts.instances[instance].function;
        walk_stmts(&module.functions[solver.function].body, &mut |stmt| solver.stmt(stmt));
    }
    solver.facts
}

struct Solver<'a> {
    module: &'a Module,
    facts: Facts,
    pending: BTreeSet<InstanceId>,
    current: InstanceId,
    function: FunctionId,
    /// Parameters through which a lent variable would escape.
    leaking: FxHashSet<(FunctionId, VarId)>,
}

impl Solver<'_> {
    fn pointees(&self, expr: &Expr) -> Option<Pointees> {
        self.module
            .types
            .pointee(expr.ty)
            .map(|_| self.facts.pointees(self.module, self.current, expr))
    }

    fn stmt(&mut self, stmt: &Stmt) {
        stmt.exprs(|expr| expr.walk(&mut |node| self.node(node)));
        match &stmt.kind {
            StmtKind::Declare(var, Some(value)) => self.store(&Expr::var(*var, value.ty), value),
            StmtKind::Assign(place, value) => self.store(place, value),
            StmtKind::Call { function, arguments, result } => {
                self.call(*function, arguments);
                let ty = self.module.functions[*function].result;
                if let (Some(var), Some(_)) = (result, self.module.types.pointee(ty)) {
                    let returned =
                        self.facts.returned(self.module, self.current, *function, arguments);
                    self.keep(&Expr::var(*var, ty), returned);
                }
            }
            StmtKind::Return(Some(value)) => {
                let Some(mut pointees) = self.pointees(value) else { return };
                self.release(&mut pointees);
                let instance = &mut self.facts.instances[self.current];
                if instance.result.include(&pointees) {
                    self.pending.extend(&instance.callers);
                    self.tag_if_flat(self.facts.instances[self.current].result.clone());
                }
            }
            _ => {}
        }
    }

    fn node(&mut self, node: &Expr) {
        match &node.kind {
            ExprKind::Call(function, arguments) => self.call(*function, arguments),
            ExprKind::Construct(parts) if node.ty.lane().is_none() => {
                let is_record = self.module.types.record(node.ty).is_some();
                for (field, part) in (0..).zip(parts) {
                    let whole = Expr::zero(node.ty);
                    self.store(
                        &if is_record { whole.field(field, part.ty) } else { Expr::zero(part.ty) },
                        part,
                    );
                }
            }
            ExprKind::Convert(pointer) if node.ty.lane().is_some() => {
                self.store(&Expr::zero(pointer.ty), pointer)
            }
            ExprKind::Select(..) => {
                self.pointees(node).into_iter().for_each(|either| self.tag_if_flat(either))
            }
            ExprKind::Binary(op, a, b) => {
                let (Some(mut a), Some(b)) = (self.pointees(a), self.pointees(b)) else { return };
                let known = |side: &Pointees| !side.is_flat() || side.targets.is_empty();
                if !(known(&a) && known(&b) && matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)) {
                    a.include(&b);
                    self.tag_if_flat(a);
                }
            }
            _ => {}
        }
    }

    fn store(&mut self, place: &Expr, value: &Expr) {
        if let Some(pointees) = self.pointees(value) {
            self.keep(place, pointees);
        }
    }

    fn keep(&mut self, place: &Expr, mut pointees: Pointees) {
        if let Some(var) = self.facts.register(self.module, self.current, place) {
            return self.widen(self.current, var, &pointees);
        }
        self.release(&mut pointees);
        let cell = self.facts.cell(self.module, place);
        if self.facts.cells.entry(cell).or_default().include(&pointees) {
            self.pending.extend(0..self.facts.instances.len());
            self.tag_if_flat(Pointees { null: true, ..pointees });
        }
    }

    fn widen(&mut self, instance: InstanceId, var: VarId, pointees: &Pointees) {
        let known = self.facts.instances[instance].vars.entry(var).or_default();
        if known.include(pointees) {
            let known = known.clone();
            self.pending.insert(instance);
            self.tag_if_flat(known);
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[Expr]) {
        // WGSL refuses two pointers into one variable.
        let mut lent = Vec::new();
        for (&param, argument) in self.module.functions[function].params.iter().zip(arguments) {
            let Some(mut pointees) = self.pointees(argument) else { continue };
            let twice = pointees.targets.iter().any(|target| lent.contains(target));
            lent.extend(pointees.targets.iter().copied());
            if twice || self.leaking.contains(&(function, param)) {
                self.release(&mut pointees);
            }
        }
        let passed = self.facts.passed(self.module, self.current, function, arguments);
        let instances = &mut self.facts.instances;
        let callee =
            *self.facts.by_key.entry(key(self.module, function, &passed)).or_insert_with(|| {
                let lent = |(param, pointees): &(VarId, Pointees)| match pointees.targets[..] {
                    [Target::Private(_, ty)] => Some((*param, ty)),
                    _ => None,
                };
                let borrowed = passed.iter().filter_map(lent).collect();
                instances.push(Instance::new(function, borrowed));
                self.pending.insert(instances.len() - 1);
                instances.len() - 1
            });
        self.facts.instances[callee].callers.insert(self.current);
        for (param, pointees) in &passed {
            self.widen(callee, *param, pointees);
        }
    }

    fn tag_if_flat(&mut self, mut pointees: Pointees) {
        if pointees.is_flat() {
            self.release(&mut pointees);
            self.facts.tagged.extend(pointees.targets.iter().filter_map(|target| target.global()));
        }
    }

    /// Notes that the private targets escape, and leaves the others.
    fn release(&mut self, pointees: &mut Pointees) {
        pointees.targets.retain(|target| {
            let Target::Private(var, _) = *target else { return true };
            if !self.facts.instances[self.current].borrowed.contains_key(&var) {
                self.facts.escaped.insert((self.function, var));
            } else if self.leaking.insert((self.function, var)) {
                self.pending.extend(0..self.facts.instances.len());
            }
            false
        });
    }
}
