//! Follows values through variables, memory, calls and loops, as a driver's optimiser would.

use super::graph::{Address, Graph, Kind, Operand, Operation, ValueId};
use super::rules::traits_of;
use crate::analysis::Site;
use crate::ir_ext::{any_stmt, is_float};
use crate::passes::constants::is_literal;
use crate::survey::Survey;
use crate::usage::Usage;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::{FxHashMap, FxHashSet};

/// What holds a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Var(FunctionId, VarId),
    Global(GlobalId),
    Result(FunctionId),
    /// Every variable of this type that a pointer may reach.
    Lent(TypeId),
}

/// `functions` are those that may get guards, and have no pointers but to whole variables.
pub fn trace<'a>(
    module: &'a Module,
    functions: &'a [(FunctionId, Survey)],
    entry: FunctionId,
    has_neighbours: bool,
) -> Graph<'a> {
    let others = functions.iter().filter(|(id, _)| *id != entry);
    let mut tracer = Tracer {
        module,
        graph: Graph::default(),
        traced: functions.iter().map(|(id, _)| *id).collect(),
        widely_used: others.flat_map(|(_, survey)| survey.globals.iter().copied()).collect(),
        has_neighbours,
        function: entry,
        usage: &functions[0].1.usage,
        pooled: FxHashMap::default(),
        tables: FxHashMap::default(),
        exposed: FxHashSet::default(),
        current: FxHashMap::default(),
        shared: FxHashSet::default(),
        changes: Vec::new(),
        collectors: Vec::new(),
    };
    for (id, survey) in functions {
        (tracer.function, tracer.usage) = (*id, &survey.usage);
        for &param in &module.functions[*id].params {
            let given = tracer.pool(Cell::Var(*id, param));
            let root = Expr::var(param, module.functions[*id].vars[param].ty);
            tracer.store(&root, given);
        }
        tracer.block(&module.functions[*id].body);
    }
    tracer.graph
}

struct Tracer<'a> {
    module: &'a Module,
    graph: Graph<'a>,
    traced: FxHashSet<FunctionId>,
    /// Globals that a function other than the entry point touches.
    widely_used: FxHashSet<GlobalId>,
    has_neighbours: bool,
    function: FunctionId,
    usage: &'a Usage,
    /// For a cell that is not followed in order: all that it is ever given.
    pooled: FxHashMap<Cell, ValueId>,
    tables: FxHashMap<GlobalId, u8>,
    /// Cells that a built-in gives a result to.
    exposed: FxHashSet<Cell>,
    /// What each other cell holds here.
    current: FxHashMap<Cell, ValueId>,
    /// Those of them that the group shares, and that have been stored to since the last barrier.
    shared: FxHashSet<Cell>,
    /// Each change to `current`, with what was there before.
    changes: Vec<(Cell, Option<ValueId>)>,
    /// For each loop or switch around here that may be left at any point: where its cells' values meet.
    collectors: Vec<FxHashMap<Cell, ValueId>>,
}

impl<'a> Tracer<'a> {
    fn either(&mut self, values: impl IntoIterator<Item = ValueId>) -> ValueId {
        self.graph.add(Kind::Either, values.into_iter().collect(), None)
    }

    fn pool(&mut self, cell: Cell) -> ValueId {
        *self.pooled.entry(cell).or_insert_with(|| self.graph.add(Kind::Either, Vec::new(), None))
    }

    fn feed(&mut self, meeting: ValueId, value: ValueId) {
        self.graph.values[meeting].inputs.push(value);
    }

    /// The cell of a whole variable, and whether it is followed in order.
    fn cell(&self, root: &Expr) -> (Cell, bool) {
        match root.kind {
            ExprKind::Var(var) if !self.usage.get(var).address_taken => {
                (Cell::Var(self.function, var), true)
            }
            ExprKind::Global(id) => (Cell::Global(id), !self.widely_used.contains(&id)),
            _ => (Cell::Lent(root.ty), false),
        }
    }

    fn is_shared(&self, cell: Cell) -> bool {
        matches!(cell, Cell::Global(id) if self.module.globals[id].space != Space::Private)
    }

    fn set(&mut self, cell: Cell, value: ValueId) {
        self.changes.push((cell, self.current.insert(cell, value)));
        self.shared.extend(self.is_shared(cell).then_some(cell));
        if let Some(&meeting) = self.collectors.last().and_then(|cells| cells.get(&cell)) {
            self.feed(meeting, value);
        }
    }

    fn store(&mut self, place: &Expr, mut value: ValueId) {
        let (cell, is_followed) = self.cell(place.root());
        let is_whole = std::ptr::eq(place, place.root());
        if !is_whole {
            value = self.graph.add(Kind::Shuffled, vec![value], None);
        }
        if !is_followed {
            let pool = self.pool(cell);
            return self.feed(pool, value);
        }
        if let Some(&rest) = self.current.get(&cell).filter(|_| !is_whole) {
            value = self.either([rest, value]);
        }
        self.set(cell, value);
    }

    fn held(&mut self, root: &Expr) -> Option<ValueId> {
        match self.cell(root) {
            (cell, true) => self.current.get(&cell).copied(),
            (cell, false) => Some(self.pool(cell)),
        }
    }

    fn block(&mut self, block: &'a [Stmt]) {
        block.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        let vars = &self.module.functions[self.function].vars;
        let declared = stmt.declared().map(|var| Expr::var(var, vars[var].ty));
        let value = match &stmt.kind {
            StmtKind::Declare(_, Some(value)) => self.expr(value),
            StmtKind::Declare(_, None) => self.either([]),
            StmtKind::Call { function, arguments, .. } if self.traced.contains(function) => {
                let values: Vec<_> = arguments.iter().map(|argument| self.expr(argument)).collect();
                self.call(*function, &values)
            }
            StmtKind::Assign(place, value) => {
                self.indices(place);
                let value = self.expr(value);
                self.graph.chosen.push(value);
                return self.store(place, value);
            }
            StmtKind::Return(Some(value)) => {
                let (value, result) = (self.expr(value), self.pool(Cell::Result(self.function)));
                self.graph.chosen.push(value);
                return self.feed(result, value);
            }
            StmtKind::If(condition, yes, no) => {
                self.expr(condition);
                return self.branches([yes, no].into_iter());
            }
            StmtKind::Switch(selector, cases) => {
                self.expr(selector);
                let meetings = self.meetings(stmt);
                self.collectors.push(meetings.clone());
                self.branches(cases.iter().map(|case| &case.body));
                self.collectors.pop();
                return self.resume(&meetings);
            }
            StmtKind::Loop(parts) => return self.repeat(stmt, parts),
            StmtKind::Barrier(_) if self.has_neighbours => {
                // Another work-item may have stored since, so the driver must load again.
                let nothing = self.either([]);
                std::mem::take(&mut self.shared)
                    .into_iter()
                    .for_each(|cell| self.set(cell, nothing));
                return self.shared.clear();
            }
            _ => {
                let mut operands = Vec::new();
                stmt.exprs(|expr| operands.push((expr, self.expr(expr))));
                if !matches!(stmt.kind, StmtKind::Call { .. }) {
                    self.graph.add(Kind::Unknown, Vec::new(), None)
                } else {
                    return self.built_in_statement(operands, declared);
                }
            }
        };
        declared.iter().for_each(|place| self.store(place, value));
    }

    /// Its results have no expression to guard, so each is guarded where it is read.
    fn built_in_statement(&mut self, operands: Vec<Operand<'a>>, declared: Option<Expr>) {
        let written =
            operands.iter().filter_map(|(argument, _)| self.module.types.pointee(argument.ty));
        self.exposed.extend(written.map(|(_, ty)| Cell::Lent(ty)));
        self.exposed.extend(declared.map(|place| self.cell(&place).0));
        self.graph.calls.push(operands);
    }

    /// Each block starts from what holds here, and any or none of them may run.
    fn branches(&mut self, blocks: impl Iterator<Item = &'a Block>) {
        let mut outcomes = FxHashMap::<Cell, Vec<ValueId>>::default();
        let (mark, mut count) = (self.changes.len(), 0);
        for block in blocks {
            self.block(block);
            count += 1;
            let mut seen = FxHashSet::default();
            for (cell, before) in self.changes.split_off(mark).into_iter().rev() {
                let after = match before {
                    Some(before) => self.current.insert(cell, before),
                    None => self.current.remove(&cell),
                };
                if seen.insert(cell) {
                    outcomes.entry(cell).or_default().extend(after);
                }
            }
        }
        for (cell, mut values) in outcomes {
            values.extend(self.current.get(&cell).filter(|_| values.len() < count));
            let value = self.either(values);
            self.set(cell, value);
        }
    }

    /// For each cell that `stmt` assigns to, a value that starts as what the cell holds here.
    fn meetings(&mut self, stmt: &Stmt) -> FxHashMap<Cell, ValueId> {
        let mut meetings = FxHashMap::default();
        walk_stmts(std::slice::from_ref(stmt), &mut |inner| {
            if let StmtKind::Assign(place, _) = &inner.kind
                && let (cell, true) = self.cell(place.root())
            {
                let before = self.current.get(&cell).copied();
                meetings.entry(cell).or_insert_with(|| self.either(before));
            }
        });
        meetings
    }

    fn resume(&mut self, meetings: &FxHashMap<Cell, ValueId>) {
        meetings.iter().for_each(|(&cell, &meeting)| self.set(cell, meeting));
    }

    fn repeat(&mut self, stmt: &'a Stmt, parts: &'a Loop) {
        let meetings = self.meetings(stmt);
        let jumps =
            any_stmt(&parts.body, &|it| matches!(it.kind, StmtKind::Break | StmtKind::Continue));
        self.resume(&meetings);
        self.collectors.push(if jumps { meetings.clone() } else { FxHashMap::default() });
        parts.condition.iter().for_each(|condition| _ = self.expr(condition));
        self.block(&parts.body);
        if jumps {
            self.resume(&meetings);
        }
        self.block(&parts.step);
        parts.repeat_if.iter().for_each(|condition| _ = self.expr(condition));
        self.collectors.pop();
        for (cell, &meeting) in &meetings {
            self.feed(meeting, self.current[cell]);
        }
        self.resume(&meetings);
    }

    fn call(&mut self, callee: FunctionId, arguments: &[ValueId]) -> ValueId {
        for (&param, &argument) in self.module.functions[callee].params.iter().zip(arguments) {
            let given = self.pool(Cell::Var(callee, param));
            self.feed(given, argument);
        }
        self.pool(Cell::Result(callee))
    }

    /// The steps from a place's root to it, each if it is constant.
    fn indices(&mut self, place: &'a Expr) -> Vec<Option<u64>> {
        let (mut steps, step) = match &place.kind {
            ExprKind::Field(whole, field) => (self.indices(whole), Some((*field).into())),
            ExprKind::Index(whole, index) => {
                self.expr(index);
                (self.indices(whole), index.as_constant())
            }
            _ => return Vec::new(),
        };
        steps.push(step);
        steps
    }

    fn load(&mut self, place: &'a Expr, object: GlobalId) -> ValueId {
        let (steps, global) = (self.indices(place), &self.module.globals[object]);
        if let Some(table) = global.init.as_ref().filter(|_| global.space == Space::Constant) {
            let traits =
                *self.tables.entry(object).or_insert_with(|| traits_of(&self.module.types, table));
            return self.graph.add(Kind::Constant(traits), Vec::new(), Some(Site::of(place)));
        }
        let forwarded = self.held(place.root()).into_iter().collect();
        self.graph.add(Kind::Load(Address { object, steps }), forwarded, None)
    }

    fn expr(&mut self, expr: &'a Expr) -> ValueId {
        let site = Some(Site::of(expr));
        match &expr.kind {
            _ if is_literal(expr) => {
                return self.graph.add(
                    Kind::Constant(traits_of(&self.module.types, expr)),
                    Vec::new(),
                    site,
                );
            }
            ExprKind::Var(_) | ExprKind::Deref(_) => {
                let held = self.held(expr);
                let is_result = is_float(expr) && self.exposed.contains(&self.cell(expr).0);
                let result = is_result.then(|| self.graph.add(Kind::Computed, Vec::new(), site));
                return self.either(held.into_iter().chain(result));
            }
            _ => {}
        }
        if let ExprKind::AddressOf(place) = &expr.kind {
            self.indices(place);
            return self.graph.add(Kind::Unknown, Vec::new(), None);
        }
        if let ExprKind::Global(object) = expr.root().kind {
            return self.load(expr, object);
        }
        let mut operands = Vec::new();
        expr.operands(|operand| operands.push((operand, self.expr(operand))));
        let values: Vec<_> = operands.iter().map(|operand| operand.1).collect();
        let (kind, inputs) = match &expr.kind {
            ExprKind::Call(callee, _) if self.traced.contains(callee) => {
                return self.call(*callee, &values);
            }
            ExprKind::Index(whole, index) => match index.as_constant() {
                Some(lane) if whole.ty.lane().is_some() => (Kind::Lane(lane as u8), &values[..1]),
                _ => (Kind::Shuffled, &values[..1]),
            },
            ExprKind::Select(..) => {
                self.graph.chosen.extend(&values[1..]);
                (Kind::Either, &values[1..])
            }
            _ => (kind_of(expr), &values[..]),
        };
        self.graph.operations.push(Operation { expr, operands });
        self.graph.add(kind, inputs.to_vec(), site)
    }
}

fn kind_of(expr: &Expr) -> Kind {
    use ExprKind::*;
    match &expr.kind {
        Field(..) | Swizzle(..) | Construct(_) | Splat(_) => Kind::Shuffled,
        Bitcast(_) => Kind::Bits,
        WorkItem(Query::GlobalId | Query::GroupId | Query::NumGroups, _) => Kind::Unknown,
        // These keep an integer as unknown as it was.
        Convert(from)
            if !is_float(expr) && !is_float(from) && from.ty.lane() != Some(Scalar::Bool) =>
        {
            Kind::Either
        }
        _ if !is_float(expr) => Kind::Derived,
        Unary(..) | Math(MathOp::Abs, _) => Kind::Flipped,
        Math(MathOp::Min | MathOp::Max | MathOp::Clamp, _) => Kind::Either,
        Math(MathOp::Opaque, _) => Kind::Opaque,
        Binary(Add | Subtract, ..) | Math(MathOp::Mad | MathOp::Fma | MathOp::Dot, _) => Kind::Sum,
        Binary(..) => Kind::Product,
        Convert(from) if !is_float(from) => Kind::Whole,
        _ => Kind::Computed,
    }
}
