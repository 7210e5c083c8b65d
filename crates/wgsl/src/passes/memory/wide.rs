//! 64-bit atomics on an array of 32-bit words. They are done by halves where [`tearing`] allows it.
//! Otherwise barriers keep them apart, where only one group reaches the memory; or the device's own do them.
//!
//! ```text
//! atom_add(&sum, v);   →   old = atomic_add(&sum[0], v.x); atomic_add(&sum[1], v.y + (old + v.x < v.x));
//! ```

use super::access::Request;
use super::atomics::{Atomic, Wanted, atomic_on};
use super::objects::Class;
use super::offset::Offset;
use super::paired;
use super::rewrite::Rewriter;
use super::storage::Access;
use super::tearing::{self, Family, Site};
use super::words::Words;
use crate::ir_ext::*;
use crate::passes::emulate::{PAIR, long::emulate_node};
use crate::unit::{Home, Unit};
use crate::{Launch, Target};
use clport_ir::{BinaryOp::*, *};
use clport_source::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// What the survey learns of a kernel's 64-bit atomics.
pub struct Wide {
    pub is_native: bool,
    /// The buffers that are left for [`paired`].
    pub paired: BTreeSet<GlobalId>,
    has_int64: bool,
    is_one_group: bool,
    low_results: FxHashSet<(FunctionId, VarId)>,
    sites: FxHashMap<GlobalId, Vec<Site>>,
}

impl Wide {
    pub fn new(unit: &Unit, target: &Target, launch: Option<&Launch>) -> Wide {
        let mut low_results = FxHashSet::default();
        for id in unit.reached_from(unit.entry) {
            let Function { body, vars, .. } = &unit.module.functions[id];
            low_results.extend(tearing::low_results(body, vars).into_iter().map(|var| (id, var)));
        }
        let (is_native, has_int64) = (target.int64_atomics && target.int64, target.int64);
        Wide {
            is_native,
            paired: BTreeSet::new(),
            has_int64,
            is_one_group: launch.is_some_and(|launch| {
                launch.groups() == [1; 3] && launch.local == unit.group_size.map(|it| it.size)
            }),
            low_results,
            sites: FxHashMap::default(),
        }
    }

    pub fn wanted(&self, function: FunctionId, result: Option<VarId>) -> Wanted {
        match result {
            None => Wanted::Nothing,
            Some(var) if self.low_results.contains(&(function, var)) => Wanted::LowWord,
            Some(_) => Wanted::Whole,
        }
    }

    pub fn note(&mut self, object: GlobalId, access: &Access, atomic: Atomic, request: &Request) {
        let (offset, family) = (access.offset.clone(), Family::of(atomic, &request.operands));
        let site = Site { offset, op: atomic.op, family, span: request.span };
        self.sites.entry(object).or_default().push(site);
    }
}

/// How one operation is done.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Halves,
    /// By halves, while the group does nothing else.
    Apart,
    /// By one work-item at a time.
    Turns,
}

impl Rewriter<'_> {
    pub fn wide_atomic(
        &mut self,
        words: &Words,
        offset: Offset,
        atomic: Atomic,
        request: Request,
    ) -> Block {
        let Some(id) = root_global(&words.array) else { return Vec::new() };
        let is_local = self.unit.module.globals[id].space == Space::Local;
        let is_groups_own = is_local || self.wide.is_one_group;
        let way = match (self.obstacle(id), Family::of(atomic, &request.operands)) {
            (None, _) if is_local => Way::Halves,
            (None, _) => {
                self.racing_read(id).into_iter().for_each(|warning| self.unit.report(warning));
                Way::Halves
            }
            _ if !is_local && self.wide.is_native && self.holds_whole_pairs(id) => {
                self.wide.paired.insert(id);
                return self.call_wide(words, offset, atomic, request, None);
            }
            // Every other access waits for the whole group, and so until no sum is half done.
            (_, Some(Family::Sum)) if is_groups_own && !self.volatile.contains(&id) => Way::Halves,
            (_, Some(_)) if is_groups_own => Way::Apart,
            (_, None) if is_groups_own => Way::Turns,
            (Some(refusal), _) => {
                self.unit.report(refusal);
                return Vec::new();
            }
        };
        self.unit.explain(request.span, match way {
            Way::Halves => "WGSL's atomics have 32 bits, so this is one on each word",
            _ => "WGSL's atomics have 32 bits, so barriers keep others from seeing this half done",
        });
        self.call_wide(words, offset, atomic, request, Some(way))
    }

    fn obstacle(&self, id: GlobalId) -> Option<Diagnostic> {
        let accesses =
            self.accesses.get(&Class::Global(id)).filter(|_| self.volatile.contains(&id));
        let Module { globals, types, .. } = &self.unit.module;
        let polled = accesses.map_or(&[][..], Vec::as_slice);
        tearing::obstacle(&globals[id].name, self.wide.sites.get(&id)?, polled, types)
    }

    fn racing_read(&self, id: GlobalId) -> Option<Diagnostic> {
        let (sites, accesses) = (self.wide.sites.get(&id)?, self.accesses.get(&Class::Global(id))?);
        let Module { globals, types, .. } = &self.unit.module;
        tearing::racing_read(&globals[id].name, sites, accesses, types)
    }

    fn holds_whole_pairs(&self, id: GlobalId) -> bool {
        !matches!(self.unit.homes.get(&id), Some(Home::Storage { bytes: Some(bytes), .. }) if bytes % 8 != 0)
    }

    /// With no `way`, the device's own atomic does it.
    fn call_wide(
        &mut self,
        words: &Words,
        offset: Offset,
        atomic: Atomic,
        request: Request,
        way: Option<Way>,
    ) -> Block {
        let Request { ty, operands, result, .. } = request.clone();
        let object = root_global(&words.array);
        let name = object.map_or("", |id| &self.unit.module.globals[id].name);
        let name =
            format!("{name}_atomic_{:?}#{object:?} {atomic:?} {way:?}", atomic.op).to_lowercase();
        let arguments = [vec![offset.in_units(8).convert(TypeId::U32)], operands].concat();
        let params: Vec<_> =
            ["at", "value", "desired"].into_iter().zip(arguments.iter().map(|it| it.ty)).collect();
        let gives = if atomic.wanted == Wanted::Nothing { TypeId::VOID } else { ty };
        let has_int64 = self.wide.has_int64;
        let function = self.unit.helper(&name, &params, gives, |unit, function, mut operands| {
            let at = operands.remove(0);
            let mut step =
                Step { unit, function, words, at, atomic, ty, operands, body: Vec::new() };
            let old = match way {
                None => step.natively(request),
                Some(Way::Halves) => step.by_halves(),
                Some(Way::Apart) => step.apart(),
                Some(Way::Turns) => step.in_turns(),
            };
            let mut body = step.body;
            body.extend((gives != TypeId::VOID).then(|| returning(old)).into_iter().flatten());
            walk_exprs_mut(&mut body, &mut |expr| emulate_node(unit, expr, has_int64));
            body
        });
        vec![StmtKind::Call { function, arguments, result }.into()]
    }
}

/// The body of the helper for one operation. Each way of writing it gives the old value.
struct Step<'a> {
    unit: &'a mut Unit,
    function: FunctionId,
    words: &'a Words,
    /// Counts 8 bytes.
    at: Expr,
    atomic: Atomic,
    ty: TypeId,
    operands: Vec<Expr>,
    body: Block,
}

impl Step<'_> {
    fn offset(&self) -> Offset {
        Offset::scaled(self.at.clone(), 8)
    }

    fn bind(&mut self, name: &str, value: Expr) -> Expr {
        self.unit.bind(self.function, name, value, &mut self.body)
    }

    fn barrier(&mut self) {
        let global = self.unit.module.space_of(&self.words.array) == Some(Space::Global);
        self.body.push(StmtKind::Barrier(Fences { local: true, global }).into());
    }

    fn natively(&mut self, request: Request) -> Expr {
        let place = paired::element(self.unit, self.words.array.clone(), self.at.clone());
        let (var, old) = self.unit.variable(self.function, "old", self.ty);
        let request = Request {
            operands: self.operands.clone(),
            result: request.result.map(|_| var),
            ..request
        };
        self.body = atomic_on(self.unit, self.function, place, self.atomic, request);
        old
    }

    /// The same operation on one word.
    fn on_word(&mut self, word: u8, atomic: Atomic, operand: Option<Expr>) -> Expr {
        let place = self.words.element(self.offset().plus(4 * i64::from(word)));
        let (var, old) =
            self.unit.variable(self.function, ["low", "high"][usize::from(word)], TypeId::U32);
        let result = (atomic.op != AtomicOp::Store).then_some(var);
        self.body.push(atomic.on(self.unit, place, operand.into_iter().collect(), result));
        old
    }

    fn by_halves(&mut self) -> Expr {
        let (atomic, ty) = (self.atomic, self.ty);
        let value = self.operands.pop().map(|value| value.bitcast(PAIR));
        let [low, mut high] = [0, 1].map(|word| value.clone().map(|value| value.lane(word)));
        let old = self.on_word(0, atomic, low.clone());
        if let (AtomicOp::Add | AtomicOp::Subtract, Some(low), Some(high)) =
            (atomic.op, low, &mut high)
        {
            self.unit.module.functions[self.function].comment = vec![
                "Whoever makes the low word wrap around takes the carry to the high one.".into(),
            ];
            let left = if atomic.op == AtomicOp::Add {
                old.clone().binary(Add, low.clone())
            } else {
                old.clone()
            };
            let carry = left.binary(Less, low).convert(TypeId::U32);
            *high = self.bind("carried", high.take().binary(Add, carry));
            let outer = std::mem::take(&mut self.body);
            self.on_word(1, Atomic { order: None, ..atomic }, Some(high.clone()));
            let update = std::mem::replace(&mut self.body, outer);
            self.body.push(when(by(high.clone(), NotEqual, 0), update));
            return construct(PAIR, vec![old, Expr::u32(0)]).bitcast(ty);
        }
        let high = self.on_word(1, atomic, high);
        construct(PAIR, vec![old, high]).bitcast(ty)
    }

    fn apart(&mut self) -> Expr {
        self.barrier();
        let old = self.by_halves();
        self.barrier();
        old
    }

    /// The pass `barriers` keeps the whole group in the loop until each has had its turn.
    fn in_turns(&mut self) -> Expr {
        let turn = self
            .unit
            .turn
            .unwrap_or_else(|| self.unit.add_global("turn", Space::Local, TypeId::U32, None));
        self.unit.turn = Some(turn);
        self.unit.atomic.insert(turn);
        self.unit.written.insert(turn);
        self.unit.module.functions[self.function].comment =
            vec!["Work-items take turns, so that none sees the two words half changed.".into()];
        let old = self.bind("old", Expr::zero(self.ty));
        let (outer, turn) = (std::mem::take(&mut self.body), self.unit.global(turn));
        let (var, taken) = self.unit.variable(self.function, "taken", TypeId::U32);
        let is_mine = by(taken, Equal, 0);
        self.body.push(assign(turn.clone(), Expr::u32(0)));
        self.barrier();
        let turn = self.unit.address_of(turn);
        self.body
            .push(StmtKind::atomic(AtomicOp::Exchange, turn, vec![Expr::u32(1)], Some(var)).into());
        let load = assign(old.clone(), self.words.load(self.unit, self.offset(), self.ty));
        let new = self.atomic.new_value(old.clone(), self.operands.clone());
        let store = self.words.store(self.unit, self.offset(), new);
        self.body.push(when(is_mine.clone(), vec![load, store]));
        self.barrier();
        self.body.push(break_if(is_mine));
        let body = std::mem::replace(&mut self.body, outer);
        self.body.push(StmtKind::Loop(Box::new(Loop { body, ..Loop::default() })).into());
        old
    }
}
