//! Finds what each pointer may point to. A statement is looked at again only when something that it
//! reads has grown.

use super::analysis::{Cell, ENTRY, Facts, Instance, InstanceId, key};
use super::contents::Contents;
use super::lasting::left_by_others;
use super::pointees::{Pointees, Target};
use super::readers::{Fact, Readers};
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// An instance, and a position among its function's [`Readers`].
type Site = (InstanceId, usize);

pub fn analyze(unit: &Unit, contents: &Contents) -> Facts {
    let module = &unit.module;
    let mut solver = Solver {
        module,
        facts: Facts::new(unit, contents),
        pending: BTreeSet::new(),
        current: ENTRY,
        position: 0,
        function: unit.entry,
        leaking: FxHashSet::default(),
        readers: FxHashMap::default(),
        cell_readers: FxHashMap::default(),
        callers: FxHashMap::default(),
        lenders: FxHashMap::default(),
    };
    solver.start(ENTRY);
    left_by_others(unit).into_iter().for_each(|(cell, pointees)| solver.fill(cell, pointees));
    for init in module.globals.iter().filter_map(|(_, global)| global.init.as_ref()) {
        solver.store(init, init);
        init.walk(&mut |node| solver.node(node));
    }
    while let Some(&(instance, _)) = solver.pending.last() {
        solver.sweep(instance);
    }
    solver.facts
}

struct Solver<'a> {
    module: &'a Module,
    facts: Facts,
    pending: BTreeSet<Site>,
    current: InstanceId,
    position: usize,
    function: FunctionId,
    /// Parameters through which a lent variable would escape.
    leaking: FxHashSet<(FunctionId, VarId)>,
    readers: FxHashMap<FunctionId, Readers<'a>>,
    cell_readers: FxHashMap<Cell, Vec<Site>>,
    callers: FxHashMap<InstanceId, FxHashSet<Site>>,
    /// The calls that pass a private variable to each function.
    lenders: FxHashMap<FunctionId, FxHashSet<Site>>,
}

impl Solver<'_> {
    fn start(&mut self, instance: InstanceId) {
        let readers = self.readers.entry(self.facts.instances[instance].function);
        let readers = readers.or_insert_with(|| Readers::new(self.module, &self.facts, instance));
        self.pending.extend((0..readers.stmts.len()).map(|at| (instance, at)));
        for (fact, positions) in &readers.of {
            if let Fact::Cell(cell) = fact {
                self.cell_readers
                    .entry(*cell)
                    .or_default()
                    .extend(positions.iter().map(|&at| (instance, at)));
            }
        }
    }

    /// Once through the pending statements of `instance`, in order.
    fn sweep(&mut self, instance: InstanceId) {
        (self.current, self.function) = (instance, self.facts.instances[instance].function);
        let mut from = 0;
        while let Some(&(_, at)) = self.pending.range((instance, from)..(instance + 1, 0)).next() {
            self.pending.remove(&(instance, at));
            (self.position, from) = (at, at + 1);
            self.stmt(self.readers[&self.function].stmts[at]);
        }
    }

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
                if self.facts.instances[self.current].result.include(&pointees) {
                    self.pending.extend(self.callers.get(&self.current).into_iter().flatten());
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
                for (field, part) in (0..).zip(parts).filter(|(_, part)| part.ty.lane().is_none()) {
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
        for (other, part) in self.facts.kindred_cells(cell, &pointees) {
            self.fill(other, part);
        }
        self.fill(cell, pointees);
    }

    fn fill(&mut self, cell: Cell, pointees: Pointees) {
        if self.facts.cells.entry(cell).or_default().include(&pointees) {
            self.pending.extend(self.cell_readers.get(&cell).into_iter().flatten());
            self.tag_if_flat(Pointees { null: true, ..pointees });
        }
    }

    fn widen(&mut self, instance: InstanceId, var: VarId, pointees: &Pointees) {
        let known = self.facts.instances[instance].vars.entry(var).or_default();
        let was_flat = known.is_flat() && !known.targets.is_empty();
        if known.include(pointees) {
            // What it held before has its tags already.
            let known =
                if was_flat { Pointees { null: true, ..pointees.clone() } } else { known.clone() };
            let readers =
                self.readers[&self.facts.instances[instance].function].of.get(&Fact::Var(var));
            self.pending.extend(readers.into_iter().flatten().map(|&at| (instance, at)));
            self.tag_if_flat(known);
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[Expr]) {
        if self.facts.plain.contains(&function) {
            return;
        }
        let site = (self.current, self.position);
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
        if lent.iter().any(|target| target.global().is_none()) {
            self.lenders.entry(function).or_default().insert(site);
        }
        let passed = self.facts.passed(self.module, self.current, function, arguments);
        let instances = &mut self.facts.instances;
        let fresh = instances.len();
        let callee =
            *self.facts.by_key.entry(key(self.module, function, &passed)).or_insert_with(|| {
                let lent = |(param, pointees): &(VarId, Pointees)| match pointees.targets[..] {
                    [Target::Private(_, ty)] => Some((*param, ty)),
                    _ => None,
                };
                let borrowed = passed.iter().filter_map(lent).collect();
                instances.push(Instance::new(function, borrowed));
                fresh
            });
        if callee == fresh {
            self.start(callee);
        }
        if self.module.types.pointee(self.module.functions[function].result).is_some() {
            self.callers.entry(callee).or_default().insert(site);
        }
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
                self.pending.extend(self.lenders.get(&self.function).into_iter().flatten());
            }
            false
        });
    }
}
