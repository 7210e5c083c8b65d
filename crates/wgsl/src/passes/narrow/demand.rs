//! Which variables, parameters and results have a use that needs their high word.

use super::rules::{applied, holder};
use crate::analysis::ranges::{Ranges, Slot};
use crate::ir_ext::is_long;
use crate::survey::Survey;
use clport_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// How much of a value is needed.
#[derive(Clone, Copy)]
enum Need {
    Low,
    Whole,
    /// As much as of this slot.
    Like(Slot),
}

/// The 64-bit slots of `functions` that can do with 32 bits.
pub fn narrow_slots(
    module: &Module,
    functions: &[(FunctionId, Survey)],
    entry: FunctionId,
    ranges: &Ranges,
) -> FxHashSet<Slot> {
    let mut narrow = FxHashSet::default();
    for &(id, ref survey) in functions {
        let Function { vars, result, .. } = &module.functions[id];
        let is_free =
            |&(var, it): &(VarId, &Var)| is_long(it.ty) && !survey.usage.get(var).address_taken;
        narrow.extend(vars.iter().filter(is_free).map(|(var, _)| Slot::Var(id, var)));
        narrow.extend(is_long(*result).then_some(Slot::Result(id)));
    }
    let wide =
        module.functions[entry].params.iter().map(|&param| Slot::Var(entry, param)).collect();
    let mut demand = Demand { module, ranges, function: entry, wide, ties: FxHashMap::default() };
    for &(id, _) in functions {
        demand.function = id;
        walk_stmts(&module.functions[id].body, &mut |stmt| demand.stmt(stmt));
    }
    let Demand { mut wide, mut ties, .. } = demand;
    wide.extend(ties.keys().filter(|slot| !narrow.contains(slot)));
    while let Some(slot) = wide.pop() {
        narrow.remove(&slot);
        wide.extend(ties.remove(&slot).into_iter().flatten());
    }
    narrow
}

struct Demand<'a> {
    module: &'a Module,
    ranges: &'a Ranges,
    function: FunctionId,
    wide: Vec<Slot>,
    /// For each slot, those that must be wide if it is.
    ties: FxHashMap<Slot, Vec<Slot>>,
}

impl Demand<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Declare(var, Some(value))
            | StmtKind::Assign(Expr { kind: ExprKind::Var(var), .. }, value) => {
                self.expr(value, Need::Like(Slot::Var(self.function, *var)))
            }
            StmtKind::Return(Some(value)) => {
                self.expr(value, Need::Like(Slot::Result(self.function)))
            }
            StmtKind::Call { function, arguments, result } => {
                self.arguments(*function, arguments);
                // A result and its variable have one type.
                if let Some(var) = *result {
                    let (var, result) = (Slot::Var(self.function, var), Slot::Result(*function));
                    self.need(var, Need::Like(result));
                    self.need(result, Need::Like(var));
                }
            }
            _ => {
                // An atomic's result has the type of its memory.
                if let StmtKind::Atomic { result: Some(var), .. } = stmt.kind {
                    self.need(Slot::Var(self.function, var), Need::Whole);
                }
                stmt.exprs(|expr| self.expr(expr, Need::Whole))
            }
        }
    }

    fn need(&mut self, slot: Slot, need: Need) {
        match need {
            Need::Low => {}
            Need::Whole => self.wide.push(slot),
            Need::Like(other) => self.ties.entry(other).or_default().push(slot),
        }
    }

    fn arguments(&mut self, callee: FunctionId, arguments: &[Expr]) {
        for (&param, argument) in self.module.functions[callee].params.iter().zip(arguments) {
            self.expr(argument, Need::Like(Slot::Var(callee, param)));
        }
    }

    fn expr(&mut self, expr: &Expr, need: Need) {
        let need =
            if is_long(expr.ty) && holder(self.ranges, expr).is_none() { need } else { Need::Low };
        match &expr.kind {
            ExprKind::Var(var) => self.need(Slot::Var(self.function, *var), need),
            ExprKind::Call(callee, arguments) => {
                self.need(Slot::Result(*callee), need);
                self.arguments(*callee, arguments);
            }
            ExprKind::Index(base, index) | ExprKind::Offset(base, index) => {
                self.expr(base, Need::Whole);
                self.expr(index, Need::Low);
            }
            _ => {
                let passed =
                    if applied(self.ranges, expr, false).is_some() { need } else { Need::Whole };
                expr.operands(|operand| self.expr(operand, passed))
            }
        }
    }
}
