//! Loads, stores and atomics at an address. While objects have no storage yet, they are only noted.

use super::atomics::{Atomic, Wanted, atomic_on};
use super::offset::{Offset, divide};
use super::path::{follow, resolve};
use super::pointees::{Pointees, Target};
use super::pointer::{Address, Origin};
use super::rewrite::Rewriter;
use super::storage::{Access, Action};
use super::words::Words;
use crate::ir_ext::*;
use clport_ir::{BinaryOp::*, *};
use clport_source::Span;

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Load,
    Store,
    Atomic(Atomic),
}

/// An operation on a value of type `ty`. A load or an atomic declares `result`, if there is one.
#[derive(Clone)]
pub struct Request {
    pub operation: Operation,
    pub ty: TypeId,
    pub operands: Vec<Expr>,
    pub result: Option<VarId>,
    pub span: Span,
}

/// A load gives a value; the others give statements.
enum Done {
    Value(Expr),
    Effect(Block),
}

impl Rewriter<'_> {
    pub fn load(&mut self, address: Address, ty: TypeId, span: Span) -> Expr {
        let request =
            Request { operation: Operation::Load, ty, operands: Vec::new(), result: None, span };
        match self.perform(address, request) {
            Done::Value(value) => value.at(span),
            Done::Effect(_) => Expr::zero(ty),
        }
    }

    pub fn store(&mut self, address: Address, value: Expr, span: Span, out: &mut Block) {
        self.effect(
            address,
            Request {
                operation: Operation::Store,
                ty: value.ty,
                operands: vec![value],
                result: None,
                span,
            },
            out,
        );
    }

    pub fn effect(&mut self, address: Address, request: Request, out: &mut Block) {
        let span = request.span;
        if let Done::Effect(block) = self.perform(address, request) {
            out.extend(block.into_iter().map(|stmt| stmt.kind.at(span)));
        }
    }

    fn perform(&mut self, address: Address, request: Request) -> Done {
        let (start, pointees) = match &address.origin {
            Origin::Object(target) => {
                return self.on_object(*target, address.offset, request, self.function);
            }
            Origin::Flat(start, pointees) => (start.clone(), pointees.clone()),
        };
        let size = self.unit.module.types.size(request.ty).max(1);
        match pointees.targets[..] {
            [] => nothing(request),
            [only] => {
                let offset = self.within(only, start, &pointees.in_steps(&self.unit.module, size));
                self.on_object(only, offset.then(address.offset), request, self.function)
            }
            _ => {
                let pointees = pointees.moved(&address.offset).in_steps(&self.unit.module, size);
                let address = self.flatten(address);
                self.by_tag(address, &pointees, request)
            }
        }
    }

    /// The offset of a tagged `address` in `target`.
    fn within(&self, target: Target, address: Expr, pointees: &Pointees) -> Offset {
        let bytes = by(address, Subtract, (self.base_of(target) + pointees.residue) as u64)
            .convert(TypeId::I32);
        Offset::scaled(divide(bytes, pointees.stride), pointees.stride).plus(pointees.residue)
    }

    fn by_tag(&mut self, address: Expr, pointees: &Pointees, request: Request) -> Done {
        let globals: Vec<_> =
            pointees.targets.iter().filter_map(|target| target.global()).collect();
        let names: Vec<_> =
            globals.iter().take(3).map(|&id| self.unit.module.globals[id].name.as_str()).collect();
        let (verb, gives) = match request.operation {
            Operation::Load => ("load", request.ty),
            Operation::Store => ("store", TypeId::VOID),
            Operation::Atomic(Atomic { wanted: Wanted::Nothing, .. }) => ("atomic", TypeId::VOID),
            Operation::Atomic(_) => ("atomic", request.ty),
        };
        let name = format!(
            "{verb}_{}#{:?} {pointees:?} {}",
            names.join("_or_"),
            request.operation,
            self.storage.is_some()
        );
        let arguments: Vec<_> =
            [address].into_iter().chain(request.operands.iter().cloned()).collect();
        let params: Vec<_> = ["address", "value", "desired"]
            .into_iter()
            .zip(arguments.iter().map(|e| e.ty))
            .collect();
        let mut fresh = None;
        let function = self.unit.helper(&name, &params, gives, |_, _, params| {
            fresh = Some(params);
            Vec::new()
        });
        if let Some(mut operands) = fresh {
            let address = operands.remove(0);
            let case = |&id: &GlobalId| {
                self.case(
                    id,
                    pointees,
                    &address,
                    Request { operands: operands.clone(), ..request.clone() },
                    function,
                )
            };
            let mut cases: Vec<_> = globals.iter().map(case).collect();
            if self.storage.is_none() {
                // Their accesses are noted, which is all that the survey needs.
                cases = Vec::new();
            }
            cases.last_mut().into_iter().for_each(|last| last.is_default = true);
            let shift = globals.first().and_then(|id| self.tags.get(id)).map_or(0, |tag| tag.shift);
            self.unit.module.functions[function].body =
                vec![StmtKind::Switch(by(address, ShiftRight, shift.into()), cases).into()];
        }
        self.unit.explain(
            request.span,
            "this pointer's object is known only at run time, so a tag in its top bits chooses it",
        );
        match request.operation {
            Operation::Load => Done::Value(self.unit.call(function, arguments)),
            _ => Done::Effect(vec![
                StmtKind::Call { function, arguments, result: request.result }.into(),
            ]),
        }
    }

    fn case(
        &mut self,
        id: GlobalId,
        pointees: &Pointees,
        address: &Expr,
        mut request: Request,
        function: FunctionId,
    ) -> Case {
        let offset = self.within(Target::Global(id), address.clone(), pointees);
        let old =
            matches!(request.operation, Operation::Atomic(it) if it.wanted != Wanted::Nothing)
                .then(|| self.unit.variable(function, "old", request.ty));
        (request.result, request.span) = (old.as_ref().map(|old| old.0), Span::NONE);
        let body = match self.on_object(Target::Global(id), offset, request, function) {
            Done::Value(value) => returning(value),
            Done::Effect(block) => {
                block.into_iter().chain(old.into_iter().flat_map(|old| returning(old.1))).collect()
            }
        };
        Case {
            values: self.tags.get(&id).map(|tag| tag.number.into()).into_iter().collect(),
            is_default: false,
            body,
        }
    }

    fn on_object(
        &mut self,
        target: Target,
        offset: Offset,
        mut request: Request,
        function: FunctionId,
    ) -> Done {
        // A generic pointer may have private targets, where an atomic means nothing.
        if matches!(request.operation, Operation::Atomic(_))
            && self.facts.space_of(target) == Space::Private
        {
            return nothing(request);
        }
        let Some((object, storage)) = self.object(target) else {
            let action = match request.operation {
                Operation::Load => Action::Load,
                Operation::Store => Action::Store,
                Operation::Atomic(_) => Action::Atomic,
            };
            let access = Access { offset: offset.map(|_| ()), ty: request.ty, action };
            if let Operation::Atomic(atomic) = request.operation {
                self.note_atomic(target, &access, atomic, &request);
            }
            self.note(target, access);
            return nothing(request);
        };
        let place = if let Some(word) = storage.word {
            let words = Words { array: object, word, atomic: storage.atomic };
            match request.operation {
                Operation::Load => return Done::Value(words.load(self.unit, offset, request.ty)),
                Operation::Store => {
                    if storage.atomic && self.unit.module.types.size(request.ty) < 4 {
                        self.unit.explain(request.span, "WGSL stores whole words, and the rest of this one may be a neighbour's, so the store is atomic");
                    }
                    return Done::Effect(vec![words.store(
                        self.unit,
                        offset,
                        request.operands.remove(0),
                    )]);
                }
                Operation::Atomic(atomic) if is_long(request.ty) && word.size() == 4 => {
                    return Done::Effect(self.wide_atomic(&words, offset, atomic, request));
                }
                Operation::Atomic(_) => words.element(offset),
            }
        } else if let Some(steps) = resolve(&self.unit.module.types, storage.ty, offset, request.ty)
        {
            follow(&self.unit.module.types, object, steps)
        } else {
            self.unit
                .internal_error("an access does not fit the type chosen for its object".into());
            return nothing(request);
        };
        match request.operation {
            Operation::Load => Done::Value(place.bitcast(request.ty)),
            Operation::Store => Done::Effect(vec![assign(
                place.clone(),
                request.operands.remove(0).bitcast(place.ty),
            )]),
            Operation::Atomic(atomic) => {
                Done::Effect(atomic_on(self.unit, function, place, atomic, request))
            }
        }
    }
}

/// For a pointer that points nowhere.
fn nothing(request: Request) -> Done {
    let zero = Expr::zero(request.ty);
    match request.operation {
        Operation::Load => Done::Value(zero),
        _ => Done::Effect(
            request
                .result
                .map(|var| StmtKind::Declare(var, Some(zero)).into())
                .into_iter()
                .collect(),
        ),
    }
}
