//! The objects through which work-items talk with no barrier between them. A driver may keep a plain
//! load in a register, or in a cache that other groups do not see, so these are accessed atomically.

use super::objects::{Class, is_written};
use super::pointer::{Address, Origin};
use super::rewrite::Rewriter;
use super::storage::Action;
use clport_ir::*;
use clport_source::{Code, Diagnostic, Span};
use std::collections::BTreeSet;

impl Rewriter<'_> {
    /// `place` is loaded from `address`.
    pub fn note_if_volatile(&mut self, place: &Expr, address: &Address) {
        if let ExprKind::Deref(pointer) = &place.root().kind
            && let ExprKind::Unary(UnaryOp::Volatile, _) = pointer.kind
        {
            let targets = match &address.origin {
                Origin::Object(target) => std::slice::from_ref(target),
                Origin::Flat(_, pointees) => &pointees.targets,
            };
            self.volatile.extend(targets.iter().filter_map(|target| target.global()));
        }
    }

    /// Those that are polled, and those that are handed over: stored before a fence or a release, and
    /// loaded by whoever sees the signal.
    pub fn coherent_objects(&mut self) -> BTreeSet<GlobalId> {
        let (mut signals, mut exchanged) = (BTreeSet::new(), Vec::new());
        for (class, accesses) in self.accesses.iter().filter(|(_, all)| is_written(all)) {
            let Class::Global(id) = *class else { continue };
            let has = |action| accesses.iter().any(|access| access.action == action);
            signals.extend((self.volatile.contains(&id) || has(Action::Atomic)).then_some(id));
            exchanged.extend((has(Action::Load) || has(Action::Atomic)).then_some(id));
        }
        let mut coherent = signals.clone();
        for space in [Space::Local, Space::Global] {
            let fences = self.fences(space);
            if signals.is_empty() || fences.is_empty() && !self.acquired.contains(&space) {
                continue;
            }
            let is_here = |id: &GlobalId| self.unit.module.globals[*id].space == space;
            let handed: Vec<_> = exchanged.iter().copied().filter(is_here).collect();
            // For C11's orders, the pass `hand over` finds more closely what they hand over.
            if space == Space::Global
                && signals.iter().any(is_here)
                && let Some((span, _)) = fences.into_iter().find(|(_, order)| order.is_none())
            {
                self.unit.handed_over.extend(&handed);
                self.unit.report(no_promise().at(span));
            }
            coherent.extend(handed);
        }
        coherent
    }

    fn fences(&self, space: Space) -> Vec<(Span, Option<MemoryOrder>)> {
        let mut found = Vec::new();
        for id in self.unit.reached_from(self.unit.entry) {
            walk_stmts(&self.unit.module.functions[id].body, &mut |stmt| {
                if let StmtKind::Fence(Fences { local, global }, order) = stmt.kind
                    && if space == Space::Local { local } else { global }
                {
                    found.push((stmt.span, order));
                }
            });
        }
        found
    }
}

fn no_promise() -> Diagnostic {
    Diagnostic::warning(
        Code::Unsupported,
        "WebGPU has no fence that orders memory between work-groups",
    )
    .hint(
        "the shared buffers are accessed atomically, and the fence waits for those accesses; \
             for a promise on every device, hand the data over in a second launch",
    )
}
