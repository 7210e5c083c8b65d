//! What a kernel's indices and comparisons say of its sizes. It serves for guesses: it is no proof.
//!
//! Each integer is read as a sum of products, less their constants. So `(y + 1) * width + x` is
//! `y × width + width + x`, which shows that the buffer has rows of `width`, counted by `y`.

use super::names::{Role, names_a_step};
use clport_ir::*;
use std::collections::{BTreeMap, BTreeSet};

/// Sums of more products than this are cut short, and so are products of more factors.
const MOST_TERMS: usize = 16;
/// How many calls are followed in all, and how deep.
const MOST_CALLS: usize = 64;
const DEEPEST_CALL: usize = 4;

/// A size that is chosen with the launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Axis {
    Range(usize),
    /// The parameter at this position.
    Param(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Factor {
    /// The global id in this dimension, or the group's id times a size.
    Id(usize),
    GroupId(usize),
    LocalId(usize),
    Size(Axis),
    /// A variable that changes, as a loop's does.
    Counter(usize),
    /// It was read from the buffer at this position.
    Loaded(usize),
    Unknown,
}

type Term = BTreeSet<Factor>;
type Sum = BTreeSet<Term>;

/// How a buffer is indexed.
#[derive(Clone, Default)]
pub(super) struct Layout {
    /// The length of a row, if it has rows.
    pub pitch: Option<Axis>,
    /// What counts those rows.
    pub rows: Option<Axis>,
    /// What runs along a row, or along the whole buffer.
    pub along: Option<Axis>,
    /// The buffers whose content goes into its indices.
    pub indexed_by: BTreeSet<usize>,
}

pub(super) struct Indexing {
    /// For each dimension, the parameters whose product its ids are held below.
    pub guards: [Vec<usize>; 3],
    /// By parameter.
    pub layouts: Vec<Layout>,
    pub roles: Vec<Role>,
    /// The buffers whose content is divided by.
    pub divisors: BTreeSet<usize>,
    /// The sizes that a loop runs from 0 up to and with, which is the usual way to go one too far.
    pub included_bounds: BTreeSet<usize>,
    /// For each dimension, whether a whole group works on each row.
    pub is_by_group: [bool; 3],
}

impl Indexing {
    pub fn of(module: &Module, kernel: &Kernel) -> Indexing {
        let params = &kernel.params;
        let mut reader = Reader {
            module,
            kernel,
            found: Indexing {
                guards: Default::default(),
                layouts: vec![Layout::default(); params.len()],
                roles: params.iter().map(|param| Role::of(&param.name)).collect(),
                divisors: BTreeSet::new(),
                included_bounds: BTreeSet::new(),
                is_by_group: [false; 3],
            },
            bounds: BTreeMap::new(),
            from_zero: BTreeSet::new(),
            indices: BTreeSet::new(),
            counters: 0,
            calls: 0,
        };
        let value = |(position, param): (usize, &Parameter)| match param.kind {
            ParameterKind::Value(ty) if !is_integer(module, ty) => Value::default(),
            ParameterKind::Value(_) => only(Factor::Size(Axis::Param(position))).into(),
            _ => Value { buffer: Some(position), sum: Sum::new() },
        };
        reader.function(kernel.function, params.iter().enumerate().map(value).collect(), 0);
        reader.finish()
    }

    pub fn is_guard(&self, position: usize) -> bool {
        self.guards.iter().any(|guard| guard.contains(&position))
    }

    pub fn is_pitch(&self, axis: Axis) -> bool {
        self.layouts.iter().any(|layout| layout.pitch == Some(axis))
    }
}

/// An integer, or a pointer that far into the buffer at some position.
#[derive(Clone, Default)]
struct Value {
    buffer: Option<usize>,
    sum: Sum,
}

impl From<Sum> for Value {
    fn from(sum: Sum) -> Value {
        Value { buffer: None, sum }
    }
}

struct Frame {
    values: BTreeMap<VarId, Value>,
    /// The variables that are computed from themselves.
    counters: BTreeMap<VarId, usize>,
    result: Value,
    depth: usize,
}

struct Reader<'a> {
    module: &'a Module,
    kernel: &'a Kernel,
    found: Indexing,
    /// What each counter is held below.
    bounds: BTreeMap<usize, usize>,
    /// The counters that start at zero.
    from_zero: BTreeSet<usize>,
    /// Every index, with the position of its buffer.
    indices: BTreeSet<(usize, Sum)>,
    counters: usize,
    calls: usize,
}

impl Reader<'_> {
    fn function(&mut self, id: FunctionId, arguments: Vec<Value>, depth: usize) -> Value {
        let function = &self.module.functions[id];
        self.calls += 1;
        if function.library || depth > DEEPEST_CALL || self.calls > MOST_CALLS {
            return arguments.into_iter().next().unwrap_or_default();
        }
        let values = function.params.iter().copied().zip(arguments).collect();
        let mut frame =
            Frame { values, counters: BTreeMap::new(), result: Value::default(), depth };
        walk_stmts(&function.body, &mut |stmt| {
            if let StmtKind::Assign(Expr { kind: ExprKind::Var(var), .. }, value) = &stmt.kind
                && value.any(&|it| matches!(it.kind, ExprKind::Var(other) if other == *var))
            {
                self.counters += 1;
                frame.counters.insert(*var, self.counters);
            }
        });
        walk_stmts(&function.body, &mut |stmt| self.statement(stmt, &mut frame));
        frame.result
    }

    fn statement(&mut self, stmt: &Stmt, frame: &mut Frame) {
        match &stmt.kind {
            StmtKind::Declare(var, Some(value))
            | StmtKind::Assign(Expr { kind: ExprKind::Var(var), .. }, value) => {
                self.from_zero
                    .extend(frame.counters.get(var).filter(|_| value.as_constant() == Some(0)));
                let mut value = self.value(value, true, frame);
                value.sum.extend(frame.counters.get(var).map(|&id| [Factor::Counter(id)].into()));
                frame.values.insert(*var, value);
            }
            StmtKind::Call { function, arguments, result } => {
                let value = self.call(*function, arguments, frame);
                frame.values.extend(result.map(|var| (var, value)));
            }
            StmtKind::Atomic { pointer, .. } => {
                let pointer = self.value(pointer, true, frame);
                self.access(pointer);
            }
            StmtKind::If(condition, then, _) => {
                let leaves = |it: &Stmt| matches!(it.kind, StmtKind::Return(_) | StmtKind::Break);
                self.value(condition, !then.last().is_some_and(leaves), frame);
            }
            StmtKind::Return(Some(value)) => frame.result = self.value(value, true, frame),
            _ => stmt.exprs(|expr| drop(self.value(expr, true, frame))),
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[Expr], frame: &mut Frame) -> Value {
        let arguments = arguments.iter().map(|it| self.value(it, true, frame)).collect();
        self.function(function, arguments, frame.depth + 1)
    }

    fn access(&mut self, pointer: Value) -> Value {
        let Some(buffer) = pointer.buffer else { return only(Factor::Unknown).into() };
        self.indices.insert((buffer, pointer.sum));
        only(Factor::Loaded(buffer)).into()
    }

    /// `holds` says whether the work is done where `expr`, if it is a condition, is true.
    fn value(&mut self, expr: &Expr, holds: bool, frame: &mut Frame) -> Value {
        let mut of = |expr: &Expr| self.value(expr, holds, frame);
        match &expr.kind {
            ExprKind::Var(var) => frame.values.get(var).cloned().unwrap_or_default(),
            ExprKind::WorkItem(query, d) => match (query, usize::from(*d).min(2)) {
                (Query::GlobalId, d) => only(Factor::Id(d)).into(),
                (Query::GroupId, d) => only(Factor::GroupId(d)).into(),
                (Query::LocalId, d) => only(Factor::LocalId(d)).into(),
                (Query::GlobalSize, d) => only(Factor::Size(Axis::Range(d))).into(),
                _ => Value::default(),
            },
            ExprKind::Convert(inner) | ExprKind::Bitcast(inner) => of(inner),
            ExprKind::Unary(op, inner) => self.value(inner, holds != (*op == UnaryOp::Not), frame),
            ExprKind::Deref(pointer) => {
                let pointer = of(pointer);
                self.access(pointer)
            }
            ExprKind::AddressOf(place) => match &place.root().kind {
                ExprKind::Deref(pointer) => of(pointer),
                _ => Value::default(),
            },
            ExprKind::Offset(base, index) => {
                let base = of(base);
                Value { sum: plus(base.sum, of(index).sum), ..base }
            }
            ExprKind::Binary(op, a, b) => {
                let (a, b) = (of(a).sum, of(b).sum);
                self.binary(*op, a, b, holds).into()
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments, frame),
            // A clamped index is still that index.
            ExprKind::Math(_, operands) => {
                let sums: Vec<Sum> = operands.iter().map(|it| of(it).sum).collect();
                sums.into_iter().find(varies).unwrap_or_default().into()
            }
            _ => {
                let mut sum = Sum::new();
                expr.operands(|operand| sum = plus(std::mem::take(&mut sum), of(operand).sum));
                let is_ours = |it: &Factor| matches!(it, Factor::Loaded(_));
                if !matches!(expr.kind, ExprKind::Select(..)) {
                    sum.retain(|term| term.iter().any(is_ours));
                }
                sum.into()
            }
        }
    }

    fn binary(&mut self, op: BinaryOp, a: Sum, b: Sum, holds: bool) -> Sum {
        use BinaryOp::*;
        match op {
            Add | Subtract | Or => return plus(a, b),
            Multiply => return times(a, b),
            Divide | Remainder | ShiftLeft | ShiftRight | And | Xor => {
                if matches!(op, Divide | Remainder) {
                    self.found.divisors.extend(loaded(&b));
                }
                let kept = loaded(&a).map(|buffer| Term::from([Factor::Loaded(buffer)]));
                let is_scaled = b.is_empty() && matches!(op, Divide | ShiftLeft | ShiftRight);
                let mixed = plus(only(Factor::Unknown), kept.collect());
                return if is_scaled { times(a, b) } else { mixed };
            }
            Less | LessEqual | Greater | GreaterEqual => {
                let is_less = matches!(op, Less | LessEqual);
                let is_strict = matches!(op, Less | Greater);
                self.compare(&a, &b, is_less == holds, is_strict != holds);
                self.compare(&b, &a, is_less != holds, is_strict != holds);
            }
            _ => {}
        }
        Sum::new()
    }

    /// Notes that `index` is compared with `bound`, which is an upper one or else a lower.
    fn compare(&mut self, index: &Sum, bound: &Sum, is_upper: bool, is_inclusive: bool) {
        let params = |term: &Term| term.iter().map(param_of).collect::<Option<Vec<usize>>>();
        let Some(terms) = bound.iter().map(params).collect::<Option<Vec<_>>>() else { return };
        let is_size = |&position: &usize| {
            matches!(self.found.roles[position], Role::Side(_) | Role::Count)
                && !names_a_step(&self.kernel.params[position].name)
        };
        let may_be_size = |&position: &usize| {
            matches!(self.found.roles[position], Role::Side(_) | Role::End | Role::Unknown)
        };
        let named = terms.iter().find(|term| term.iter().all(is_size));
        let other = terms.iter().find(|term| is_upper && term.iter().all(may_be_size));
        let factors = || index.iter().flatten();
        let ids: BTreeSet<usize> = factors()
            .filter_map(|it| if let Factor::Id(d) = it { Some(*d) } else { None })
            .collect();
        let is_linear = index.iter().all(|term| term.len() == 1);
        match (ids.first(), &terms[..]) {
            (Some(&d), _) if ids.len() == 1 && is_linear => {
                let guard = &self.found.guards[d];
                if guard.is_empty() || named.is_some() && !guard.iter().all(is_size) {
                    self.found.guards[d] = named.or(other).cloned().unwrap_or_default();
                }
            }
            (None, [term]) if is_upper && term.len() == 1 => {
                for factor in factors() {
                    if let Factor::Counter(id) = factor {
                        self.bounds.entry(*id).or_insert(term[0]);
                        self.found.included_bounds.extend(
                            named
                                .filter(|_| is_inclusive && self.from_zero.contains(id))
                                .into_iter()
                                .flatten(),
                        );
                    }
                }
            }
            _ => {}
        }
    }

    /// What the varying factors of these terms run over, each once.
    fn axes<'a>(&self, terms: impl Iterator<Item = &'a Term>) -> BTreeSet<Option<Axis>> {
        let axis = |factor: &Factor| match *factor {
            Factor::Id(d) | Factor::GroupId(d) => Some(Some(Axis::Range(d))),
            Factor::Counter(id) => self.bounds.get(&id).map(|&bound| Some(Axis::Param(bound))),
            Factor::Loaded(_) | Factor::Unknown => Some(None),
            Factor::LocalId(_) | Factor::Size(_) => None,
        };
        terms.flatten().filter_map(axis).collect()
    }

    fn finish(mut self) -> Indexing {
        let mut windows = BTreeSet::new();
        for (buffer, index) in &self.indices {
            let size = |term: &Term| {
                let mut sizes = term.iter().filter_map(|factor| match factor {
                    Factor::Size(axis) => Some(*axis),
                    _ => None,
                });
                sizes.next().filter(|_| sizes.next().is_none() && term.len() > 1)
            };
            let pitch = index.iter().find_map(size);
            let rows =
                self.axes(index.iter().filter(|term| pitch.is_some() && size(term) == pitch));
            let is_of_group = |term: &&Term| term.iter().any(|it| matches!(it, Factor::GroupId(_)));
            let along = self.axes(index.iter().filter(|it| it.len() == 1 && !is_of_group(it)));
            for factor in
                index.iter().filter(|term| term.len() == 2 && size(term).is_some()).flatten()
            {
                if let Factor::GroupId(d) = *factor {
                    self.found.is_by_group[d] |=
                        along.iter().flatten().any(|&it| Some(it) == pitch);
                }
            }
            for axes in [&rows, &along] {
                if axes.iter().any(|axis| matches!(axis, Some(Axis::Range(_)))) {
                    windows.extend(axes.iter().flatten().copied());
                }
            }
            // An id comes first, since a counter that is added to one only looks around it.
            let first = |axes: BTreeSet<Option<Axis>>| axes.first().copied().flatten();
            let layout = &mut self.found.layouts[*buffer];
            if (pitch.is_some(), !along.is_empty())
                > (layout.pitch.is_some(), layout.along.is_some())
            {
                (layout.pitch, layout.rows, layout.along) = (pitch, first(rows), first(along));
            }
            layout.indexed_by.extend(loaded(index));
        }
        for position in 0..self.kernel.params.len() {
            let (axis, found) = (Axis::Param(position), &self.found);
            let is_step = names_a_step(&self.kernel.params[position].name);
            let (is_guard, is_pitch) = (found.is_guard(position), found.is_pitch(axis));
            let is_bound = self.bounds.values().any(|&bound| bound == position);
            self.found.roles[position] = match found.roles[position] {
                Role::Unknown | Role::End if is_guard => Role::Count,
                Role::Count | Role::Side(_) | Role::Unknown
                    if !is_guard && windows.contains(&axis) =>
                {
                    Role::Window
                }
                Role::Unknown
                    if is_bound
                        && (is_pitch || found.layouts.iter().any(|it| it.along == Some(axis))) =>
                {
                    Role::Count
                }
                Role::Unknown
                    if is_pitch
                        && found
                            .layouts
                            .iter()
                            .any(|it| it.pitch == Some(axis) && it.along.is_some()) =>
                {
                    Role::Side(0)
                }
                // A `k` that bounds nothing says which step this is.
                Role::Count
                    if self.kernel.params[position].name == "k"
                        && !(is_guard || is_pitch || is_bound) =>
                {
                    Role::Small
                }
                Role::Side(_) if is_step && !is_guard && !is_pitch => Role::Small,
                role => role,
            };
        }
        self.found
    }
}

fn is_integer(module: &Module, ty: TypeId) -> bool {
    matches!(module.types[ty], Type::Scalar(scalar) if !scalar.is_float())
}

fn only(factor: Factor) -> Sum {
    [[factor].into()].into()
}

fn plus(a: Sum, b: Sum) -> Sum {
    a.into_iter().chain(b).take(MOST_TERMS).collect()
}

fn times(a: Sum, b: Sum) -> Sum {
    if a.is_empty() || b.is_empty() {
        let scaled = |factor| if let Factor::GroupId(d) = factor { Factor::Id(d) } else { factor };
        return plus(a, b).into_iter().map(|term| term.into_iter().map(scaled).collect()).collect();
    }
    let product = |a: &Term, b: &Term| a.union(b).copied().take(MOST_TERMS).collect();
    a.iter().flat_map(|a| b.iter().map(move |b| product(a, b))).take(MOST_TERMS).collect()
}

fn varies(sum: &Sum) -> bool {
    sum.iter().flatten().any(|factor| !matches!(factor, Factor::Size(_)))
}

fn param_of(factor: &Factor) -> Option<usize> {
    if let Factor::Size(Axis::Param(position)) = factor { Some(*position) } else { None }
}

fn loaded(sum: &Sum) -> impl Iterator<Item = usize> {
    sum.iter().flatten().filter_map(|it| if let Factor::Loaded(at) = it { Some(*at) } else { None })
}
