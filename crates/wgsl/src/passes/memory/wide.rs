//! Chooses how a 64-bit atomic is done on an array of 32-bit words: by halves where [`tearing`] allows it.
//! Otherwise barriers keep them apart, where only one group reaches the memory; or the device's own do them.

use super::access::Request;
use super::atomics::{Atomic, Wanted};
use super::objects::Class;
use super::offset::Offset;
use super::rewrite::Rewriter;
use super::storage::Access;
use super::tearing::{self, Family, Site};
use super::wide_step::Step;
use super::words::Words;
use crate::ir_ext::*;
use crate::passes::emulate::long::emulate_node;
use crate::unit::{Home, Unit};
use crate::{Launch, Target};
use clport_ir::*;
use clport_source::{Code, Diagnostic};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// What the survey learns of a kernel's 64-bit atomics.
pub struct Wide {
    pub is_native: bool,
    /// The buffers that are left for [`super::paired`].
    pub paired: BTreeSet<GlobalId>,
    has_int64: bool,
    is_one_group: bool,
    low_results: FxHashSet<(FunctionId, VarId)>,
    sites: FxHashMap<GlobalId, Vec<Site>>,
    /// Of each object that has been judged, which takes every pair of its sites.
    obstacles: FxHashMap<GlobalId, Option<Diagnostic>>,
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
            obstacles: FxHashMap::default(),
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
        let way = match (self.judge(id, is_local), Family::of(atomic, &request.operands)) {
            (None, _) => Way::Halves,
            _ if !is_local && self.wide.is_native && self.holds_whole_pairs(id) => {
                self.wide.paired.insert(id);
                return self.call_wide(words, offset, atomic, request, None);
            }
            // Every other access waits for the whole group, and so until no sum is half done.
            (_, Some(Family::Sum)) if is_groups_own && !self.volatile.contains(&id) => Way::Halves,
            (_, Some(_)) if is_groups_own => Way::Apart,
            (_, None) if is_groups_own => Way::Turns,
            (Some(_), _) if self.wide.is_native => {
                let name = &self.unit.module.globals[id].name;
                let message = format!(
                    "`{name}` has 64-bit atomics, and its length is no multiple of 8 bytes"
                );
                let error = Diagnostic::error(Code::Unsupported, message).at(request.span);
                self.unit.report(error.hint(
                    "WGSL must see it as an array of 64-bit numbers: make it that much longer",
                ));
                return Vec::new();
            }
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

    /// Why the object's atomics cannot be done by halves. If they can, a buffer may get a warning.
    fn judge(&mut self, id: GlobalId, is_local: bool) -> Option<Diagnostic> {
        if !self.wide.obstacles.contains_key(&id) {
            let obstacle = self.obstacle(id);
            if obstacle.is_none() && !is_local {
                self.racing_read(id).into_iter().for_each(|warning| self.unit.report(warning));
            }
            self.wide.obstacles.insert(id, obstacle);
        }
        self.wide.obstacles[&id].clone()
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
