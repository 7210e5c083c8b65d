//! Finds what C11's orders hand over: the buffers that are stored before a release, and loaded after an
//! acquire. Most atomics have the strongest order only by default, and hand nothing over.

use super::owned::is_owned;
use crate::ir_ext::root_global;
use crate::unit::Unit;
use clport_ir::*;
use clport_source::Span;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// Each such buffer, with a release that it comes before, and those that are also signals last. Only
/// orders of at least `scope` count.
pub fn handed_over(unit: &Unit, scope: MemoryScope) -> Vec<(GlobalId, Span)> {
    let mut finder = Finder { unit, scope, callees: FxHashMap::default() };
    for id in unit.reached_from(unit.entry) {
        let flow = finder.block(&unit.module.functions[id].body);
        finder.callees.insert(id, flow);
    }
    let Flow { published, received, signals, .. } = &finder.callees[&unit.entry];
    // An update and a later load of one counter are in order by themselves.
    let is_handed = |store: &Store| {
        received.contains(&store.buffer)
            && signals.iter().any(|&signal| !store.is_update || signal != store.buffer)
            && !is_owned(unit, store.buffer)
    };
    let handed = published.iter().filter(|(store, _)| is_handed(store));
    let (last, first): (Vec<_>, _) =
        handed.map(|(store, &span)| (store.buffer, span)).partition(|it| signals.contains(&it.0));
    [first, last].concat()
}

/// The object that an atomic works on.
pub fn object_of(pointer: &Expr) -> Option<GlobalId> {
    if let ExprKind::AddressOf(place) = &pointer.kind { root_global(place) } else { None }
}

/// A write that may still be under way. One whose old value is used is not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Store {
    buffer: GlobalId,
    is_update: bool,
}

/// What a stretch of code does to buffers.
#[derive(Default)]
struct Flow {
    stored: BTreeSet<Store>,
    loaded: BTreeSet<GlobalId>,
    /// Its first release.
    release: Option<Span>,
    acquires: bool,
    /// Stored before a release.
    published: BTreeMap<Store, Span>,
    /// Loaded after an acquire.
    received: BTreeSet<GlobalId>,
    /// The objects whose atomics tell a work-item something.
    signals: BTreeSet<GlobalId>,
}

impl Flow {
    /// `here` stands for the spans that the library lacks.
    fn then(&mut self, next: &Flow, here: Span) {
        let placed = |span: Span| if span.is_none() { here } else { span };
        let released =
            next.release.iter().flat_map(|span| self.stored.iter().map(move |it| (it, span)));
        for (&store, &span) in released.chain(&next.published) {
            self.published.entry(store).or_insert(placed(span));
        }
        self.received.extend(if self.acquires { &next.loaded } else { &next.received });
        self.stored.extend(&next.stored);
        self.loaded.extend(&next.loaded);
        self.signals.extend(&next.signals);
        self.release = self.release.or(next.release.map(placed));
        self.acquires |= next.acquires;
    }

    fn order(&mut self, acquires: bool, releases: bool, span: Span) {
        self.then(&Flow { acquires, release: releases.then_some(span), ..Flow::default() }, span);
    }
}

struct Finder<'a> {
    unit: &'a Unit,
    scope: MemoryScope,
    callees: FxHashMap<FunctionId, Flow>,
}

impl Finder<'_> {
    fn buffer(&self, object: Option<GlobalId>) -> Option<GlobalId> {
        object.filter(|id| {
            self.unit.atomic.contains(id) && self.unit.module.globals[*id].space == Space::Global
        })
    }

    fn block(&self, block: &Block) -> Flow {
        let (mut flow, mut sequential_store) = (Flow::default(), None);
        for stmt in block {
            let (mut own, span) = (Flow::default(), stmt.span);
            stmt.exprs(|expr| {
                let is_target =
                    matches!(&stmt.kind, StmtKind::Assign(place, _) if std::ptr::eq(place, expr));
                self.loads(expr, is_target, &mut own.loaded)
            });
            match &stmt.kind {
                StmtKind::Assign(place, _) => {
                    let buffer = self.buffer(root_global(place));
                    own.stored.extend(buffer.map(|buffer| Store { buffer, is_update: false }));
                }
                StmtKind::Fence(Fences { global: true, .. }, Some(order))
                    if order.scope >= self.scope =>
                {
                    own.order(order.acquires, order.releases, span)
                }
                StmtKind::Atomic { op, pointer, result, order, .. } => {
                    own.signals.extend(object_of(pointer).filter(|_| result.is_some()));
                    if let Some(buffer) = self.buffer(object_of(pointer)) {
                        let counted = order.filter(|order| order.scope >= self.scope);
                        let (acquires, releases) =
                            counted.map_or((false, false), |it| (it.acquires, it.releases));
                        // Sequential consistency also keeps a load behind a store to another place.
                        let waits = *op == AtomicOp::Load
                            && releases
                            && sequential_store.is_some_and(|it| it != pointer);
                        own.order(waits, releases, span);
                        let mut access = Flow { acquires, ..Flow::default() };
                        let is_update = !matches!(op, AtomicOp::Store | AtomicOp::Exchange);
                        access
                            .stored
                            .extend(result.is_none().then_some(Store { buffer, is_update }));
                        let only_carries =
                            span.is_none() && matches!(op, AtomicOp::Add | AtomicOp::Subtract);
                        access.loaded.extend((result.is_some() && !only_carries).then_some(buffer));
                        own.then(&access, span);
                        if *op == AtomicOp::Store && releases {
                            sequential_store = Some(pointer);
                        }
                    }
                }
                StmtKind::Call { function, .. } => {
                    self.callees.get(function).into_iter().for_each(|callee| own.then(callee, span))
                }
                _ => stmt.blocks(|inner| own.then(&self.block(inner), span)),
            }
            let passes = if matches!(stmt.kind, StmtKind::Loop(_)) { 2 } else { 1 };
            (0..passes).for_each(|_| flow.then(&own, span));
        }
        flow
    }

    /// Of a place that is only named, just the indices are loaded.
    fn loads(&self, expr: &Expr, is_named: bool, loaded: &mut BTreeSet<GlobalId>) {
        match &expr.kind {
            ExprKind::Global(id) => loaded.extend(self.buffer(Some(*id)).filter(|_| !is_named)),
            ExprKind::AddressOf(place) => self.loads(place, true, loaded),
            ExprKind::Index(array, index) => {
                self.loads(array, is_named, loaded);
                self.loads(index, false, loaded);
            }
            kind => {
                if let ExprKind::Call(function, _) = kind {
                    loaded.extend(self.callees.get(function).iter().flat_map(|it| &it.loaded));
                }
                expr.operands(|operand| self.loads(operand, false, loaded));
            }
        }
    }
}
