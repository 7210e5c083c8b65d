//! What each pointer may point to. A function has one *instance* for each set of objects that it
//! is called with; within an instance the order of statements is ignored.

use super::contents::Contents;
use super::generic::{has_generic_pointers, space_in_source};
use super::offset::{Base, Offset, factor_of, pointee_size, split_pointer};
use super::pointees::{Pointees, Target};
use super::prepare::{fields_keep_their_pointers, without_memory};
use crate::analysis::Site;
use crate::analysis::sums::Sums;
use crate::survey::Survey;
use crate::unit::Unit;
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
}

impl Instance {
    pub fn new(function: FunctionId, borrowed: FxHashMap<VarId, TypeId>) -> Self {
        Instance { function, borrowed, vars: FxHashMap::default(), result: Pointees::default() }
    }
}

/// Pointers that are kept in memory are told apart only this far.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cell {
    Field(TypeId, u32),
    Other(Space),
}

pub struct Facts {
    pub instances: Vec<Instance>,
    /// Objects that some pointer must name by a tag.
    pub tagged: BTreeSet<GlobalId>,
    /// Variables that would need a tag, and so must move to module scope.
    pub escaped: BTreeSet<(FunctionId, VarId)>,
    /// Functions that stay as they are, and have no instance unless one is the entry point.
    pub plain: FxHashSet<FunctionId>,
    pub by_key: FxHashMap<(FunctionId, Vec<Pointees>), InstanceId>,
    pub cells: FxHashMap<Cell, Pointees>,
    /// Of each global, in the source.
    pub spaces: Vec<Space>,
    pub has_generic_pointers: bool,
    surveys: FxHashMap<FunctionId, Survey>,
    cell_per_field: bool,
    /// A power of two that divides an index, though its own spelling may not show that.
    factors: FxHashMap<Site, u32>,
}

impl Facts {
    /// With nothing known yet.
    pub fn new(unit: &Unit, contents: &Contents) -> Facts {
        let (functions, mut factors) = (unit.functions(), FxHashMap::default());
        // Only a vector needs more alignment than a pointer's type promises.
        if functions.iter().any(|(_, survey)| survey.lane_types().any(|ty| ty.lanes() > 1)) {
            for (id, survey) in functions.iter().filter(|it| !it.1.derived_types.is_empty()) {
                let sums = Sums::of(unit, &unit.module.functions[*id].body, &survey.usage);
                factors.extend(sums.low_zeros().map(|(index, zeros)| (index, factor_of(zeros))));
            }
        }
        Facts {
            instances: vec![Instance::new(unit.entry, FxHashMap::default())],
            tagged: BTreeSet::new(),
            escaped: BTreeSet::new(),
            plain: without_memory(unit),
            by_key: FxHashMap::default(),
            cells: FxHashMap::default(),
            spaces: unit.module.globals.ids().map(|id| space_in_source(unit, id)).collect(),
            has_generic_pointers: has_generic_pointers(unit),
            surveys: functions.into_iter().collect(),
            factors,
            cell_per_field: fields_keep_their_pointers(unit, contents),
        }
    }

    /// `offset`, with all that is known of its indices' low bits.
    pub fn refined<'a>(&self, mut offset: Offset<&'a Expr>) -> Offset<&'a Expr> {
        for term in &mut offset.terms {
            term.factor = self
                .factors
                .get(&Site::of(term.index))
                .map_or(term.factor, |&it| it.max(term.factor));
        }
        offset
    }

    pub fn usage(&self, instance: InstanceId, var: VarId) -> crate::usage::Use {
        self.surveys[&self.instances[instance].function].usage.get(var)
    }

    /// A pointer variable that is not itself pointed at.
    pub fn register(&self, module: &Module, instance: InstanceId, place: &Expr) -> Option<VarId> {
        let ExprKind::Var(var) = place.kind else { return None };
        (module.types.pointee(place.ty).is_some() && !self.usage(instance, var).address_taken)
            .then_some(var)
    }

    pub fn pointees(&self, module: &Module, instance: InstanceId, pointer: &Expr) -> Pointees {
        let (base, offset) = split_pointer(module, pointer);
        let offset = self.refined(offset);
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
            (ExprKind::Unary(UnaryOp::Within(space), pointer), _) => {
                self.within(*space, self.pointees(module, instance, pointer))
            }
            (ExprKind::Convert(_), _) => kept(self.cell(module, source)).blurred(1),
            _ => kept(self.cell(module, source)),
        };
        start.moved(&offset)
    }

    pub fn returned(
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
    pub fn passed(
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

    pub fn cell(&self, module: &Module, pointer: &Expr) -> Cell {
        match &pointer.kind {
            ExprKind::Field(record, field) if self.cell_per_field => Cell::Field(record.ty, *field),
            _ => Cell::Other(
                module.types.pointee(pointer.ty).map_or(Space::Private, |(space, _)| space),
            ),
        }
    }
}

/// Calls whose pointers differ only by whole elements share an instance.
pub fn key(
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
