//! Kernels often name too few fence flags, and native drivers forgive it. So a barrier also orders the
//! other space wherever work-items may pass data through that. A fence has no WGSL of its own, and goes.
//!
//! ```text
//! out[i] = x; barrier(LOCAL); y = out[j];   →   out[i] = x; barrier(LOCAL | GLOBAL); y = out[j];
//! ```

use super::released::object_of;
use crate::ir_ext::*;
use crate::survey::{Form, Survey};
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// With `orders_stores`, any barrier keeps two stores in order, so only a buffer that is also read counts.
pub fn run(unit: &mut Unit, orders_stores: bool) {
    let orders = |survey: &Survey| survey.has(Form::Barrier) || survey.has(Form::Fence);
    if !unit.functions().iter().any(|(_, survey)| orders(survey)) {
        return;
    }
    let mut summaries = FxHashMap::default();
    for (id, _) in unit.functions() {
        let mut traffic = Traffic::default();
        traffic.block(&unit.module.functions[id].body, unit, &summaries);
        summaries.insert(id, traffic);
    }
    let mut passed = summaries[&unit.entry].passed.clone();
    if orders_stores {
        let read = read_globals(unit);
        passed.retain(|id| read.contains(id) || unit.module.globals[*id].space == Space::Local);
    }
    let passes_through = |space| passed.iter().any(|&id| unit.module.globals[id].space == space);
    let (local, global) = (passes_through(Space::Local), passes_through(Space::Global));
    unit.edit_bodies(|_, _, body| {
        expand_stmts(body, &mut |mut stmt, out| {
            if let StmtKind::Barrier(fences) = &mut stmt.kind {
                fences.global |= global;
                fences.local |= local || !fences.global;
            }
            out.extend((!matches!(stmt.kind, StmtKind::Fence(..))).then_some(stmt));
        });
    });
}

/// Those that are named more often than they are stored to.
fn read_globals(unit: &Unit) -> FxHashSet<GlobalId> {
    let mut reads = FxHashMap::<GlobalId, isize>::default();
    for (id, survey) in unit.functions() {
        survey.globals.iter().for_each(|&global| *reads.entry(global).or_default() += 1);
        walk_stmts(&unit.module.functions[id].body, &mut |stmt| {
            let stored = match &stmt.kind {
                StmtKind::Assign(place, _) => root_global(place),
                StmtKind::Atomic { pointer, result: None, .. } => object_of(pointer),
                _ => None,
            };
            stored.into_iter().for_each(|global| *reads.entry(global).or_default() -= 1);
        });
    }
    reads.into_iter().filter(|&(_, count)| count > 0).map(|(id, _)| id).collect()
}

/// What a stretch of code does to shared memory.
#[derive(Default)]
struct Traffic {
    touched: FxHashSet<GlobalId>,
    /// Since the last barrier.
    stored: FxHashSet<GlobalId>,
    /// What was stored before a barrier, and what was touched after one.
    published: FxHashSet<GlobalId>,
    touched_late: FxHashSet<GlobalId>,
    has_barrier: bool,
    /// Stored before a barrier and touched after it.
    passed: FxHashSet<GlobalId>,
}

impl Traffic {
    fn then(&mut self, next: &Traffic) {
        self.passed.extend(self.published.intersection(&next.touched));
        self.passed.extend(self.stored.intersection(&next.touched_late));
        self.passed.extend(&next.passed);
        self.touched_late.extend(if self.has_barrier { &next.touched } else { &next.touched_late });
        if next.has_barrier {
            self.published.extend(std::mem::take(&mut self.stored));
        }
        self.published.extend(&next.published);
        self.touched.extend(&next.touched);
        self.stored.extend(&next.stored);
        self.has_barrier |= next.has_barrier;
    }

    fn block(&mut self, block: &Block, unit: &Unit, callees: &FxHashMap<FunctionId, Traffic>) {
        for stmt in block {
            let mut own = Traffic {
                has_barrier: matches!(stmt.kind, StmtKind::Barrier(_)),
                ..Traffic::default()
            };
            stmt.exprs(|expr| {
                expr.walk(&mut |node| match node.kind {
                    ExprKind::Global(id) if unit.written.contains(&id) => own.touched.extend([id]),
                    ExprKind::Call(callee, _) => {
                        own.touched.extend(callees.get(&callee).iter().flat_map(|c| &c.touched))
                    }
                    _ => {}
                });
            });
            match &stmt.kind {
                StmtKind::Assign(place, _) => own.stored.extend(root_global(place)),
                StmtKind::Atomic { .. } => own.stored.extend(&own.touched),
                StmtKind::Call { function, .. } => {
                    callees.get(function).into_iter().for_each(|callee| own.then(callee))
                }
                _ => stmt.blocks(|inner| own.block(inner, unit, callees)),
            }
            self.then(&own);
            if matches!(stmt.kind, StmtKind::Loop(_)) {
                self.then(&own);
            }
        }
    }
}
