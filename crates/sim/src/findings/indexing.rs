//! What the source says of an access: what its index is made of, and what guards it. Hints go by it.

use crate::code::{Executable, Site};
use clport_ir::BinaryOp::*;
use clport_ir::{Expr, ExprKind, Function, Query, Stmt, StmtKind, VarId, walk_stmts};
use clport_source::Span;
use rustc_hash::FxHashMap;

/// A set of things that a value is computed from.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Inputs(u16);

impl Inputs {
    pub const GLOBAL_ID: Inputs = Inputs(0b111);
    pub const LOCAL_ID: Inputs = Inputs(0b111 << 3);
    pub const GROUP_ID: Inputs = Inputs(0b111 << 6);
    pub const IDS: Inputs = Inputs(0x1ff);
    /// What was loaded, or what a call gave.
    pub const DATA: Inputs = Inputs(1 << 9);
    /// A parameter of a helper.
    pub const UNKNOWN: Inputs = Inputs(1 << 10);
    /// A division or a mask, by which several ids come to one index on purpose.
    pub const MERGING: Inputs = Inputs(1 << 11);
    /// A variable that changes, as a loop's does.
    pub const COUNTER: Inputs = Inputs(1 << 12);

    pub fn has(self, any: Inputs) -> bool {
        self.0 & any.0 != 0
    }

    /// Whether they tell all the work-items along a dimension apart, or those of one group.
    pub fn spans(self, dimension: usize, in_group: bool) -> bool {
        let along = |ids: Inputs| self.has(Inputs(ids.0 & 0b001_001_001 << dimension));
        along(Self::GLOBAL_ID) || along(Self::LOCAL_ID) && (in_group || along(Self::GROUP_ID))
    }
}

impl std::ops::BitOr for Inputs {
    type Output = Inputs;
    fn bitor(self, other: Inputs) -> Inputs {
        Inputs(self.0 | other.0)
    }
}

pub struct Indexing<'a> {
    pub inputs: Inputs,
    /// The nearest condition on the way that bounds an id.
    pub guard: Option<&'a Expr>,
}

impl<'a> Indexing<'a> {
    pub fn at(exe: &Executable<'a>, site: Site) -> Indexing<'a> {
        let (span, module) = (exe.sites[site as usize], exe.module);
        let kernel = module.kernel(&exe.launch.kernel).map(|kernel| kernel.function);
        let is_it =
            |it: &Expr| it.span == span && it.is_place() && !matches!(it.kind, ExprKind::Var(_));
        for (id, function) in module.functions.iter().filter(|(_, it)| !it.library) {
            let mut search = Search::new(function, Some(id) == kernel, span);
            let Some((place, guard)) = search.find(&function.body, None, &is_it) else { continue };
            let in_caller = || {
                let caller = &module.functions[kernel.filter(|&kernel| kernel != id)?];
                let mut call = Span::NONE;
                caller.calls(&mut |callee, at| call = if callee == id { at } else { call });
                Search::new(caller, true, call)
                    .find(&caller.body, None, &|it| it.span.to(call) == call)?
                    .1
            };
            return Indexing { inputs: search.of_address(place), guard: guard.or_else(in_caller) };
        }
        Indexing { inputs: Inputs::UNKNOWN, guard: None }
    }
}

struct Search<'a> {
    function: &'a Function,
    is_kernel: bool,
    span: Span,
    /// Made when it is first needed.
    variables: Option<FxHashMap<VarId, Inputs>>,
}

type Found<'a> = Option<(&'a Expr, Option<&'a Expr>)>;

impl<'a> Search<'a> {
    fn new(function: &'a Function, is_kernel: bool, span: Span) -> Self {
        Search { function, is_kernel, span, variables: None }
    }

    fn find(
        &mut self,
        block: &'a [Stmt],
        mut guard: Option<&'a Expr>,
        is_it: &dyn Fn(&Expr) -> bool,
    ) -> Found<'a> {
        if self.span.is_none()
            || self.function.span.file == self.span.file
                && self.function.span.start > self.span.start
        {
            return None;
        }
        for stmt in block {
            let mut found = None;
            stmt.exprs(|expr| found = found.or_else(|| self.find_in(expr, guard, is_it)));
            let condition = match &stmt.kind {
                StmtKind::If(condition, ..) => Some(condition),
                StmtKind::Loop(parts) => parts.condition.as_ref(),
                _ => None,
            };
            let inner = condition.filter(|it| self.bounds_id(it)).or(guard);
            stmt.blocks(|block| found = found.or_else(|| self.find(block, inner, is_it)));
            if found.is_some() {
                return found;
            }
            if let StmtKind::If(_, yes, _) = &stmt.kind
                && yes.iter().any(|it| {
                    matches!(it.kind, StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue)
                })
            {
                guard = inner;
            }
        }
        None
    }

    fn find_in(
        &mut self,
        expr: &'a Expr,
        guard: Option<&'a Expr>,
        is_it: &dyn Fn(&Expr) -> bool,
    ) -> Found<'a> {
        if is_it(expr) {
            return Some((expr, guard));
        }
        let guard = match &expr.kind {
            ExprKind::Select(condition, ..)
            | ExprKind::Binary(LogicalAnd | LogicalOr, condition, _)
                if !condition.any(is_it) && self.bounds_id(condition) =>
            {
                Some(&**condition)
            }
            _ => guard,
        };
        let mut found = None;
        expr.operands(|operand| found = found.or_else(|| self.find_in(operand, guard, is_it)));
        found
    }

    fn bounds_id(&mut self, condition: &Expr) -> bool {
        let mut bounds = false;
        condition.walk(&mut |it| {
            if let ExprKind::Binary(Less | LessEqual | Greater | GreaterEqual, a, b) = &it.kind {
                bounds |= [a, b].into_iter().any(|side| {
                    let inputs = self.of(side);
                    inputs.has(Inputs::IDS | Inputs::UNKNOWN) && !inputs.has(Inputs::DATA)
                });
            }
        });
        bounds
    }

    fn of_address(&mut self, place: &Expr) -> Inputs {
        match &place.kind {
            ExprKind::Deref(pointer) => self.of(pointer),
            ExprKind::Index(base, index) => self.of_address(base) | self.of(index),
            ExprKind::Field(base, _) => self.of_address(base),
            _ => Inputs::default(),
        }
    }

    fn of(&mut self, expr: &Expr) -> Inputs {
        let (function, is_kernel) = (self.function, self.is_kernel);
        inputs(expr, self.variables.get_or_insert_with(|| variables(function, is_kernel)))
    }
}

fn variables(function: &Function, is_kernel: bool) -> FxHashMap<VarId, Inputs> {
    let given = if is_kernel { Inputs::default() } else { Inputs::UNKNOWN };
    let mut all: FxHashMap<_, _> = function.params.iter().map(|&var| (var, given)).collect();
    let mut is_set = rustc_hash::FxHashSet::default();
    walk_stmts(&function.body, &mut |stmt| {
        let (var, from) = match &stmt.kind {
            StmtKind::Declare(var, Some(value)) => (*var, inputs(value, &all)),
            StmtKind::Assign(place, value) if let ExprKind::Var(var) = place.root().kind => {
                (var, inputs(value, &all))
            }
            StmtKind::Call { result: Some(var), .. }
            | StmtKind::SubGroup { result: Some(var), .. }
            | StmtKind::Atomic { result: Some(var), .. } => (*var, Inputs::DATA),
            _ => return,
        };
        let changes = if is_set.insert(var) { Inputs::default() } else { Inputs::COUNTER };
        let known = all.entry(var).or_default();
        *known = *known | from | changes;
    });
    all
}

fn inputs(expr: &Expr, variables: &FxHashMap<VarId, Inputs>) -> Inputs {
    let mut all = match &expr.kind {
        ExprKind::WorkItem(Query::GlobalId, dimension) => Inputs(1 << dimension),
        ExprKind::WorkItem(Query::LocalId, dimension) => Inputs(1 << (3 + dimension)),
        ExprKind::WorkItem(Query::GroupId, dimension) => Inputs(1 << (6 + dimension)),
        ExprKind::Var(var) => variables.get(var).copied().unwrap_or_default(),
        ExprKind::AddressOf(place) => {
            let mut all = Inputs::default();
            place.operands(|operand| match operand.kind {
                ExprKind::Global(_) => {}
                _ => all = all | inputs(operand, variables),
            });
            return all;
        }
        ExprKind::Deref(_) | ExprKind::Global(_) => Inputs::DATA,
        ExprKind::Call(..) => Inputs::UNKNOWN,
        ExprKind::Binary(Divide | Remainder | ShiftRight | And, ..)
        | ExprKind::Math(..)
        | ExprKind::Select(..) => Inputs::MERGING,
        _ => Inputs::default(),
    };
    expr.operands(|operand| all = all | inputs(operand, variables));
    all
}
