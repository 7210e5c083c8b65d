//! What a kernel does with its launch and its arguments, as far as choosing them needs to know.

use clport_ir::{BinaryOp, Expr, ExprKind, FunctionId, Kernel, Module, Query, Space, StmtKind};
use clport_ir::{Type, TypeId, VarId, walk_exprs, walk_stmts};
use std::collections::BTreeSet;

#[derive(Default)]
pub(crate) struct Usage {
    /// How many dimensions it asks about; 0 if it never asks who it is.
    pub dimensions: usize,
    /// It has a barrier or a local atomic, or asks about its group.
    pub sees_group: bool,
    /// The sizes of each of its own `__local` arrays, width first.
    pub tiles: Vec<Vec<u32>>,
}

/// What is done through one pointer parameter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Access {
    pub reads: bool,
    pub writes: bool,
    pub is_atomic: bool,
    /// The largest small constant by which an index is multiplied.
    pub stride: u64,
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
                StmtKind::Atomic { ref pointer, .. } => {
                    let pointee = module.types.pointee(pointer.ty);
                    usage.sees_group |= matches!(pointee, Some((Space::Local, _)))
                }
                _ => {}
            });
            walk_exprs(&function.body, &mut |expr| match expr.kind {
                ExprKind::Call(function, _) => pending.push(function),
                ExprKind::WorkItem(query, dimension) if !function.library => {
                    usage.note(query, dimension)
                }
                ExprKind::Global(id) if globals.insert(id.index()) => {
                    let global = &module.globals[id];
                    if global.space == Space::Local {
                        usage.tiles.push(array_sizes(module, global.ty));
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
        self.sees_group |= matches!(query, Query::LocalId | Query::GroupId | Query::LocalSize);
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

impl Access {
    pub fn of(module: &Module, kernel: &Kernel, parameter: usize) -> Access {
        let mut access = Access { stride: 1, ..Access::default() };
        let (mut pending, mut seen) = (vec![(kernel.function, parameter)], BTreeSet::new());
        while let Some((function, parameter)) = pending.pop() {
            if seen.insert((function.index(), parameter)) {
                access.follow(module, function, parameter, &mut pending);
            }
        }
        access
    }

    /// Notes one function's uses of a parameter, and adds the calls that pass it on to `pending`.
    fn follow(
        &mut self,
        module: &Module,
        function: FunctionId,
        parameter: usize,
        pending: &mut Vec<(FunctionId, usize)>,
    ) {
        let function = &module.functions[function];
        let mut aliases: Vec<VarId> = function.params.get(parameter).copied().into_iter().collect();
        walk_stmts(&function.body, &mut |stmt| match &stmt.kind {
            StmtKind::Declare(var, Some(value))
            | StmtKind::Assign(Expr { kind: ExprKind::Var(var), .. }, value)
                if module.types.pointee(value.ty).is_some() && leads_to(value, &aliases) =>
            {
                aliases.push(*var)
            }
            _ => {}
        });
        let is_ours = |pointer: &Expr| leads_to(pointer, &aliases);
        let mut pass_on = |callee: FunctionId, arguments: &[Expr]| {
            let ours = arguments.iter().enumerate().filter(|(_, argument)| is_ours(argument));
            pending.extend(ours.map(|(at, _)| (callee, at)));
        };
        let (mut places, mut not_read) = (0, 0);
        walk_stmts(&function.body, &mut |stmt| match &stmt.kind {
            StmtKind::Assign(place, _) if lies_in(place, &aliases) => {
                (self.writes, not_read) = (true, not_read + 1)
            }
            StmtKind::Atomic { pointer, .. } if is_ours(pointer) => self.is_atomic = true,
            StmtKind::Call { function, arguments, .. } => pass_on(*function, arguments),
            _ => {}
        });
        walk_exprs(&function.body, &mut |expr| match &expr.kind {
            ExprKind::Deref(pointer) if is_ours(pointer) => places += 1,
            ExprKind::AddressOf(place) if lies_in(place, &aliases) => not_read += 1,
            ExprKind::Call(function, arguments) => pass_on(*function, arguments),
            ExprKind::Offset(base, index) if is_ours(base) => {
                index.walk(&mut |part| self.stride = self.stride.max(factor(part)))
            }
            _ => {}
        });
        self.reads |= places > not_read;
    }
}

/// Whether `pointer` is computed from one of `aliases`.
fn leads_to(pointer: &Expr, aliases: &[VarId]) -> bool {
    match &pointer.kind {
        ExprKind::Var(var) => aliases.contains(var),
        ExprKind::Offset(base, _) | ExprKind::Convert(base) => leads_to(base, aliases),
        ExprKind::Select(_, yes, no) => leads_to(yes, aliases) || leads_to(no, aliases),
        ExprKind::AddressOf(place) => lies_in(place, aliases),
        _ => false,
    }
}

fn lies_in(place: &Expr, aliases: &[VarId]) -> bool {
    matches!(&place.root().kind, ExprKind::Deref(pointer) if leads_to(pointer, aliases))
}

fn factor(expr: &Expr) -> u64 {
    let factor = match &expr.kind {
        ExprKind::Binary(BinaryOp::Multiply, a, b) => a.as_constant().or(b.as_constant()),
        ExprKind::Binary(BinaryOp::ShiftLeft, _, by) => by.as_constant().map(|by| 1 << by.min(8)),
        _ => None,
    };
    factor.filter(|&factor| factor <= 16).unwrap_or(1)
}
