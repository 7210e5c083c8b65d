//! What a kernel does with its launch, as far as choosing one needs to know.

use clport_ir::{ExprKind, Kernel, Module, Query, Space, StmtKind};
use clport_ir::{Type, TypeId, walk_exprs, walk_stmts};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// How many dimensions it asks about; 0 if it never asks who it is.
    pub dimensions: usize,
    /// It has a barrier or a local atomic, or asks about its group.
    pub sees_group: bool,
    pub sees_sub_group: bool,
    /// It asks where in the whole range it is, not only where in its group.
    pub sees_range: bool,
    /// The sizes of each of its own `__local` arrays, width first.
    pub tiles: Vec<Vec<u32>>,
    /// What those take together.
    pub local_bytes: u64,
}

impl Usage {
    pub fn of(module: &Module, kernel: &Kernel) -> Usage {
        let (mut usage, mut globals) = (Usage::default(), BTreeSet::new());
        let (mut pending, mut seen) = (vec![kernel.function], BTreeSet::new());
        while let Some(id) = pending.pop() {
            let function = &module.functions[id];
            if !seen.insert(id.index()) {
                continue;
            }
            walk_stmts(&function.body, &mut |stmt| match stmt.kind {
                StmtKind::Call { function, .. } => pending.push(function),
                StmtKind::Barrier(_) => usage.sees_group = true,
                StmtKind::SubGroup { .. } => {
                    (usage.sees_group, usage.sees_sub_group) = (true, true)
                }
                StmtKind::Atomic { ref pointer, .. } => {
                    let pointee = module.types.pointee(pointer.ty);
                    usage.sees_group |= matches!(pointee, Some((Space::Local | Space::Generic, _)))
                }
                _ => {}
            });
            walk_exprs(&function.body, &mut |expr| match expr.kind {
                ExprKind::Call(function, _) => pending.push(function),
                ExprKind::WorkItem(Query::SubGroupSize, _) => usage.sees_sub_group = true,
                // Built-ins such as an asynchronous copy count work-items in any dimensions.
                ExprKind::WorkItem(Query::LocalId, _)
                    if !function.library && expr.span.is_none() =>
                {
                    usage.note(Query::LocalId, 0)
                }
                ExprKind::WorkItem(query, dimension) if !function.library => {
                    usage.note(query, dimension)
                }
                ExprKind::Global(id) if globals.insert(id.index()) => {
                    let global = &module.globals[id];
                    if global.space == Space::Local {
                        usage.tiles.push(array_sizes(module, global.ty));
                        usage.local_bytes += u64::from(module.types.size(global.ty));
                    }
                }
                _ => {}
            });
        }
        usage
    }

    /// It has `__local` variables, but nothing by which a group's work-items could share them.
    pub fn uses_local_as_private(&self) -> bool {
        !self.tiles.is_empty() && !self.sees_group
    }

    fn note(&mut self, query: Query, dimension: u8) {
        self.sees_group |= matches!(
            query,
            Query::LocalId | Query::GroupId | Query::LocalSize | Query::EnqueuedLocalSize
        );
        self.sees_range |= matches!(query, Query::GlobalId | Query::GroupId);
        if matches!(query, Query::GlobalId | Query::LocalId | Query::GroupId) {
            self.dimensions = self.dimensions.max(usize::from(dimension) + 1);
        }
    }
}

fn array_sizes(module: &Module, mut ty: TypeId) -> Vec<u32> {
    let mut sizes = Vec::new();
    while let Type::Array(element, len) = module.types[ty] {
        sizes.insert(0, len);
        ty = element;
    }
    sizes
}

/// Whether any of its code uses what an atomic gives, which depends on who comes first.
pub fn heeds_atomics(module: &Module) -> bool {
    let mut heeds = false;
    for (_, function) in module.functions.iter() {
        walk_stmts(&function.body, &mut |stmt| {
            heeds |= matches!(stmt.kind, StmtKind::Atomic { result: Some(_), .. })
        });
    }
    heeds
}
