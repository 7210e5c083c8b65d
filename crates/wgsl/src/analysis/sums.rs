//! Each index as a sum of multiples of unknown values, and a constant. That shows which accesses are
//! neighbours, however they are spelt, and what the low bits of their addresses are.
//!
//! ```text
//! a = y * step + 3 * x; b = a + 2;   →   a = 1·(y * step) + 3·x + 0, b = 1·(y * step) + 3·x + 2
//! ```
//! An unknown that is made in a loop has another value in each pass, so only sums of one pass compare.

use super::Site;
use super::sum::Sum;
use crate::Content;
use crate::ir_ext::root_var;
use crate::passes::counted::is_steady;
use crate::unit::{Home, Unit};
use crate::usage::Usage;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashMap;

/// A longer sum is one unknown, so that a chain of additions costs no more than its length.
const MOST_TERMS: usize = 12;

/// What makes two unknowns the same.
#[derive(PartialEq, Eq, Hash)]
enum Origin {
    Binary(BinaryOp, TypeId, [Sum; 2]),
    Math(MathOp, TypeId, Vec<Sum>),
    Uniform(GlobalId, Part),
    Element(GlobalId, Sum),
    Long(Sum),
}

/// A lane or a member; `None` for the whole.
type Part = Option<u64>;

pub struct Sums {
    found: FxHashMap<Site, Sum>,
    /// For each unknown, how many of its low bits are known to be zero.
    zeros: Vec<u32>,
}

impl Sums {
    /// Of the indices in `body`: what a pointer is moved by, and which piece a helper loads or stores.
    pub fn of(unit: &Unit, body: &Block, usage: &Usage) -> Sums {
        let sums = Sums { found: FxHashMap::default(), zeros: Vec::new() };
        let (known, values) = Default::default();
        let mut walk = Walk { unit, usage, sums, known, values };
        walk.block(body);
        walk.sums
    }

    /// Each index, and how many of its low bits are known to be zero.
    pub fn low_zeros(&self) -> impl Iterator<Item = (Site, u32)> {
        self.found.iter().map(|(site, sum)| (*site, self.zeros_of(sum)))
    }

    /// `index` is a node of the IR as it was analysed.
    pub fn get(&self, index: &Expr) -> Option<&Sum> {
        self.found.get(&Site::of(index))
    }

    /// `sum` modulo 4, if that is known.
    pub fn place_in_word(&self, sum: &Sum) -> Option<u32> {
        (self.zeros_of_terms(sum) >= 2).then_some(sum.constant % 4)
    }

    fn zeros_of_terms(&self, sum: &Sum) -> u32 {
        sum.terms
            .iter()
            .map(|&(it, times)| self.zeros[it] + times.trailing_zeros())
            .fold(32, u32::min)
    }

    fn zeros_of(&self, sum: &Sum) -> u32 {
        self.zeros_of_terms(sum).min(sum.constant.trailing_zeros())
    }
}

struct Walk<'a> {
    unit: &'a Unit,
    usage: &'a Usage,
    sums: Sums,
    known: FxHashMap<Origin, Sum>,
    values: FxHashMap<VarId, FxHashMap<Part, Sum>>,
}

/// What is added to a variable, and in which stretch of code without a branch.
type Steps<'a> = Vec<(usize, BinaryOp, &'a Expr)>;

impl Walk<'_> {
    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            if matches!(stmt.kind, StmtKind::If(..) | StmtKind::Switch(..) | StmtKind::Loop(_)) {
                self.branches(stmt);
                continue;
            }
            self.note_indices(stmt);
            match &stmt.kind {
                StmtKind::Declare(var, Some(value))
                | StmtKind::Assign(Expr { kind: ExprKind::Var(var), .. }, value) => {
                    let parts = self.parts(value);
                    self.values.insert(*var, parts);
                }
                StmtKind::Assign(place, _) => _ = root_var(place).map(|it| self.values.remove(&it)),
                _ => _ = stmt.declared().map(|var| self.values.remove(&var)),
            }
        }
    }

    fn note_indices(&mut self, stmt: &Stmt) {
        let Unit { piece_loads, piece_stores, .. } = self.unit;
        let mut note = |index: &Expr| {
            let sum = self.sum(index);
            self.sums.found.insert(Site::of(index), sum);
        };
        if let StmtKind::Call { function, arguments, .. } = &stmt.kind
            && piece_stores.contains_key(function)
        {
            note(&arguments[0]);
        }
        stmt.exprs(|expr| {
            expr.walk(&mut |node| match &node.kind {
                ExprKind::Call(function, arguments) if piece_loads.contains_key(function) => {
                    note(&arguments[0])
                }
                ExprKind::Offset(_, index) => note(index),
                _ => {}
            })
        });
    }

    fn branches(&mut self, stmt: &Stmt) {
        let repeats = matches!(stmt.kind, StmtKind::Loop(_));
        let changed = self.changed_in(stmt);
        if !repeats {
            self.note_indices(stmt);
        }
        let before: Vec<_> = changed.iter().map(|it| self.variable(it.0, None)).collect();
        let entered: FxHashMap<_, _> =
            changed.iter().map(|it| (it.0, self.values[&it.0].clone())).collect();
        stmt.blocks(|inner| {
            if repeats {
                self.drift(&changed, &before);
            }
            self.block(inner);
            // The next branch starts as this one did.
            walk_stmts(inner, &mut |stmt| {
                if let StmtKind::Assign(place, _) = &stmt.kind {
                    self.values.extend(root_var(place).map(|var| (var, entered[&var].clone())));
                }
            });
        });
        self.drift(&changed, &before);
    }

    /// Gives the variables the values that they may have after any number of their steps. Those that
    /// take the same steps stay as far apart as they were `before`.
    fn drift(&mut self, changed: &[(VarId, Option<Steps>)], before: &[Sum]) {
        let mut moved: Vec<(&Steps, Sum)> = Vec::new();
        for ((var, steps), before) in changed.iter().zip(before) {
            self.values.remove(var);
            let Some(steps) = steps else { continue };
            let recent = moved.iter().rev().take(64).find(|it| it.0 == steps);
            let distance = recent.map(|it| it.1.clone()).unwrap_or_else(|| {
                let amounts: Vec<_> = steps.iter().map(|step| self.sum(step.2)).collect();
                self.fresh(amounts.iter().map(|it| self.sums.zeros_of(it)).fold(32, u32::min))
            });
            self.values.entry(*var).or_default().insert(None, before.clone().plus(&distance));
            moved.push((steps, distance));
        }
    }

    /// The variables that `stmt` sets, each with its steps if it only moves by amounts that stay the same.
    fn changed_in<'s>(&self, stmt: &'s Stmt) -> Vec<(VarId, Option<Steps<'s>>)> {
        let mut changed = FxHashMap::default();
        note_changes(std::slice::from_ref(stmt), &mut 0, &mut changed);
        let varies = |var| changed.contains_key(&var) || self.usage.get(var).address_taken;
        let stays = |step: &(_, _, &Expr)| is_steady(step.2, &varies, &|id| !self.is_read_only(id));
        let checked = |steps: &Option<Steps<'s>>| steps.clone().filter(|it| it.iter().all(stays));
        changed.iter().map(|(var, steps)| (*var, checked(steps))).collect()
    }

    fn is_read_only(&self, id: GlobalId) -> bool {
        let is_argument = matches!(
            self.unit.homes.get(&id),
            Some(Home::Storage { content: Content::Buffer { .. }, .. })
        );
        // Until pointers are gone and its stores are known, nothing reads such a buffer by its name.
        self.unit.module.globals[id].space == Space::Constant
            || is_argument && !self.unit.written.contains(&id)
    }

    fn fresh(&mut self, zeros: u32) -> Sum {
        self.sums.zeros.push(zeros.min(32));
        Sum::of(self.sums.zeros.len() - 1)
    }

    fn unknown(&mut self, origin: Origin, zeros: u32) -> Sum {
        self.known.get(&origin).cloned().unwrap_or_else(|| {
            let sum = self.fresh(zeros);
            self.known.insert(origin, sum.clone());
            sum
        })
    }

    fn variable(&mut self, var: VarId, part: Part) -> Sum {
        let known = self.values.get(&var).and_then(|parts| parts.get(&part)).cloned();
        let sum = known.filter(|_| !self.usage.get(var).address_taken);
        let sum = sum.unwrap_or_else(|| self.fresh(0));
        self.values.entry(var).or_default().insert(part, sum.clone());
        sum
    }

    fn parts(&mut self, value: &Expr) -> FxHashMap<Part, Sum> {
        match &value.kind {
            ExprKind::Construct(parts) if parts.iter().all(is_word) => {
                (0..).map(Some).zip(parts.iter().map(|part| self.sum(part))).collect()
            }
            _ => is_word(value).then(|| (None, self.sum(value))).into_iter().collect(),
        }
    }

    fn sum(&mut self, expr: &Expr) -> Sum {
        let (whole, part) = match &expr.kind {
            _ if !is_word(expr) => return self.fresh(0),
            ExprKind::Constant(bits) => return Sum { constant: *bits as u32, ..Sum::default() },
            ExprKind::Convert(from) | ExprKind::Bitcast(from) => return self.sum(from),
            ExprKind::Unary(UnaryOp::Negate, value) => return self.sum(value).times(u32::MAX),
            ExprKind::Binary(op, a, b) => {
                let operands = [self.sum(a), self.sum(b)];
                return self.binary(*op, expr.ty, operands);
            }
            ExprKind::Math(op, operands) => {
                let operands = operands.iter().map(|it| self.sum(it)).collect();
                return self.unknown(Origin::Math(*op, expr.ty, operands), 0);
            }
            ExprKind::Index(table, index)
                if let ExprKind::Global(id) = table.kind
                    && self.is_read_only(id) =>
            {
                let index = self.sum(index);
                return self.unknown(Origin::Element(id, index), 0);
            }
            ExprKind::Field(whole, field) => (&**whole, Some(u64::from(*field))),
            ExprKind::Index(whole, index) if index.as_constant().is_some() => {
                (&**whole, index.as_constant())
            }
            _ => (expr, None),
        };
        match whole.kind {
            ExprKind::Var(var) => self.variable(var, part),
            ExprKind::Global(id) if self.is_read_only(id) => {
                self.unknown(Origin::Uniform(id, part), 0)
            }
            _ => self.fresh(0),
        }
    }

    fn binary(&mut self, op: BinaryOp, ty: TypeId, [a, b]: [Sum; 2]) -> Sum {
        let (left, right) = (self.sums.zeros_of(&a), self.sums.zeros_of(&b));
        let sum = match op {
            Add => a.plus(&b),
            Subtract => a.plus(&b.times(u32::MAX)),
            Multiply if a.terms.is_empty() => b.times(a.constant),
            Multiply if b.terms.is_empty() => a.times(b.constant),
            ShiftLeft if b.terms.is_empty() => a.times(1 << (b.constant % 32)),
            Multiply => self.unknown(Origin::Binary(op, ty, [a, b]), left + right),
            And => self.unknown(Origin::Binary(op, ty, [a, b]), left.max(right)),
            _ => self.unknown(Origin::Binary(op, ty, [a, b]), 0),
        };
        if sum.terms.len() <= MOST_TERMS {
            return sum;
        }
        let (constant, zeros) = (sum.constant, self.sums.zeros_of_terms(&sum));
        Sum { constant, ..self.unknown(Origin::Long(Sum { constant: 0, ..sum }), zeros) }
    }
}

fn is_word(expr: &Expr) -> bool {
    [TypeId::I32, TypeId::U32].contains(&expr.ty)
}

fn note_changes<'a>(
    block: &'a [Stmt],
    stretch: &mut usize,
    changed: &mut FxHashMap<VarId, Option<Steps<'a>>>,
) {
    *stretch += 1;
    for stmt in block {
        changed.extend(stmt.declared().map(|var| (var, None)));
        match &stmt.kind {
            StmtKind::Assign(place, value) => {
                let Some(var) = root_var(place) else { continue };
                let step = match &value.kind {
                    _ if place.kind != ExprKind::Var(var) || !is_word(place) => None,
                    ExprKind::Binary(op @ (Add | Subtract), a, b) if **a == *place => {
                        Some((*op, b))
                    }
                    ExprKind::Binary(Add, a, b) if **b == *place => Some((Add, a)),
                    _ => None,
                };
                let steps = changed.entry(var).or_insert(Some(Vec::new()));
                match (steps.as_mut(), step) {
                    (Some(steps), Some((op, amount))) => steps.push((*stretch, op, amount)),
                    _ => *steps = None,
                }
            }
            _ => stmt.blocks(|inner| note_changes(inner, stretch, changed)),
        }
    }
    *stretch += 1;
}
