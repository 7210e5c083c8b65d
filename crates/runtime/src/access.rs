//! What a kernel does through one of its pointer parameters. It follows plain copies of the pointer and
//! calls, which serves for guesses: it is no proof.

use clport_ir::*;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Default)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
    pub is_atomic: bool,
    /// The largest small constant by which an index is multiplied.
    pub stride: u64,
    /// An atomic's result decides where some store goes, so the order of the content is left to chance.
    pub appends: bool,
    /// What a pointer to mere bytes really holds, if all its stores agree on that.
    pub behind_bytes: Option<Scalar>,
    /// What its stores are made of: `Some(None)` where they differ.
    stored: Option<Option<Scalar>>,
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
        if let Some(ParameterKind::Buffer { element, .. }) =
            kernel.params.get(parameter).map(|it| it.kind)
            && module.types.size(element) == 1
        {
            access.behind_bytes = access.agreed_store();
        }
        access
    }

    fn agreed_store(&self) -> Option<Scalar> {
        let stored = self.stored.flatten().filter(|scalar| scalar.size() > 1)?;
        // A counter among floats must not get their tolerance.
        Some(if self.is_atomic { stored.unsigned() } else { stored })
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
        let mut aliases: BTreeSet<VarId> =
            function.params.get(parameter).copied().into_iter().collect();
        walk_stmts(&function.body, &mut |stmt| match &stmt.kind {
            StmtKind::Declare(var, Some(value))
            | StmtKind::Assign(Expr { kind: ExprKind::Var(var), .. }, value)
                if module.types.pointee(value.ty).is_some() && leads_to(value, &aliases) =>
            {
                aliases.insert(*var);
            }
            _ => {}
        });
        let is_ours = |pointer: &Expr| leads_to(pointer, &aliases);
        let mut pass_on = |callee: FunctionId, arguments: &[Expr]| {
            let ours = arguments.iter().enumerate().filter(|(_, argument)| is_ours(argument));
            pending.extend(ours.map(|(at, _)| (callee, at)));
        };
        let (mut places, mut not_read, by_chance) = (0, 0, left_to_chance(&function.body));
        walk_stmts(&function.body, &mut |stmt| match &stmt.kind {
            StmtKind::Assign(place, _) if lies_in(place, &aliases) => {
                (self.writes, not_read) = (true, not_read + 1);
                self.appends |= mentions_any(place, &by_chance);
                let lane = place.ty.lane();
                self.stored = Some(lane.filter(|_| self.stored.is_none_or(|known| known == lane)));
            }
            StmtKind::Atomic { op, pointer, .. } if is_ours(pointer) => match op {
                AtomicOp::Load => self.reads = true,
                AtomicOp::Store => self.writes = true,
                _ => self.is_atomic = true,
            },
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

/// A variable of either kind.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Var(VarId),
    Global(GlobalId),
}

fn name_of(expr: &Expr) -> Option<Name> {
    match expr.kind {
        ExprKind::Var(var) => Some(Name::Var(var)),
        ExprKind::Global(global) => Some(Name::Global(global)),
        _ => None,
    }
}

fn mentions_any(expr: &Expr, names: &BTreeSet<Name>) -> bool {
    !names.is_empty() && expr.any(&|node| name_of(node).is_some_and(|name| names.contains(&name)))
}

/// The variables that are computed from the result of an atomic.
fn left_to_chance(body: &Block) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    walk_stmts(body, &mut |stmt| {
        let name = match &stmt.kind {
            StmtKind::Atomic { result, .. } => result.map(Name::Var),
            StmtKind::Declare(var, Some(value)) if mentions_any(value, &names) => {
                Some(Name::Var(*var))
            }
            StmtKind::Assign(place, value) if mentions_any(value, &names) => name_of(place.root()),
            _ => None,
        };
        names.extend(name);
    });
    names
}

/// Whether `pointer` is computed from one of `aliases`.
fn leads_to(pointer: &Expr, aliases: &BTreeSet<VarId>) -> bool {
    match &pointer.kind {
        ExprKind::Var(var) => aliases.contains(var),
        ExprKind::Offset(base, _) | ExprKind::Convert(base) => leads_to(base, aliases),
        ExprKind::Select(_, yes, no) => leads_to(yes, aliases) || leads_to(no, aliases),
        ExprKind::AddressOf(place) => lies_in(place, aliases),
        _ => false,
    }
}

fn lies_in(place: &Expr, aliases: &BTreeSet<VarId>) -> bool {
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
