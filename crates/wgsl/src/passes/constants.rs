//! Sees through named constants. WGSL's compilers do too, and refuse what C only leaves undefined,
//! even in code that never runs; so whatever they would evaluate is evaluated here first.

use super::peephole::simplify_node;
use crate::ir_ext::take_operands;
use crate::unit::Unit;
use crate::usage::Usage;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashMap;

/// The variables of one function that hold a constant for good.
#[derive(Default)]
pub struct Constants {
    values: FxHashMap<VarId, Expr>,
}

pub fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Constant(_) | ExprKind::Zero => true,
        ExprKind::Splat(lane) => is_literal(lane),
        ExprKind::Construct(parts) => parts.iter().all(is_literal),
        _ => false,
    }
}

impl Constants {
    /// Those of a whole body.
    pub fn of(unit: &Unit, body: &[Stmt], usage: &Usage) -> Constants {
        let mut constants = Constants::default();
        walk_stmts(body, &mut |stmt| {
            if let StmtKind::Declare(var, Some(value)) = &stmt.kind
                && !usage.get(*var).is_mutable()
            {
                constants.define(unit, *var, value);
            }
        });
        constants
    }

    pub fn define(&mut self, unit: &Unit, var: VarId, value: &Expr) {
        if let Some(value) = self.value(unit, value) {
            self.values.insert(var, value);
        }
    }

    /// The literal that `expr` stands for.
    pub fn value(&self, unit: &Unit, expr: &Expr) -> Option<Expr> {
        if !self.may_know(unit, expr) {
            return None;
        }
        match &expr.kind {
            ExprKind::Construct(parts) => {
                let parts =
                    parts.iter().map(|part| self.value(unit, part)).collect::<Option<_>>()?;
                Some(Expr::new(ExprKind::Construct(parts), expr.ty))
            }
            ExprKind::Splat(lane) => Some(self.value(unit, lane)?.splat(expr.ty.lanes())),
            ExprKind::Index(vector, index) if vector.ty.lane().is_some() => {
                let index = usize::try_from(self.value(unit, index)?.as_integer()?).ok()?;
                Some(Expr::constant(expr.ty, *eval::lanes(&self.value(unit, vector)?)?.get(index)?))
            }
            _ => self.stored(unit, expr).map(|part| part.map_or(Expr::zero(expr.ty), Expr::clone)),
        }
    }

    /// A test that copies nothing, and that nearly every expression fails.
    fn may_know(&self, unit: &Unit, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Constant(_) | ExprKind::Zero => true,
            ExprKind::Var(var) => self.values.contains_key(var),
            ExprKind::Global(id) => unit.module.globals[*id].init.is_some(),
            ExprKind::Construct(_)
            | ExprKind::Splat(_)
            | ExprKind::Field(..)
            | ExprKind::Index(..) => self.may_know_operands(unit, expr),
            _ => false,
        }
    }

    fn may_know_operands(&self, unit: &Unit, expr: &Expr) -> bool {
        let mut all = true;
        expr.operands(|operand| all = all && self.may_know(unit, operand));
        all
    }

    /// Borrows, since a table may be large. The inner `None` is a part that was left zero.
    fn stored<'a>(&'a self, unit: &'a Unit, expr: &'a Expr) -> Option<Option<&'a Expr>> {
        let (whole, index) = match &expr.kind {
            ExprKind::Var(var) => return self.values.get(var).map(Some),
            ExprKind::Global(id) if !unit.homes.contains_key(id) => {
                return unit.module.globals[*id]
                    .init
                    .as_ref()
                    .filter(|init| is_literal_table(init))
                    .map(Some);
            }
            ExprKind::Field(whole, field) => (whole, *field as usize),
            ExprKind::Index(whole, index) => {
                (whole, usize::try_from(self.value(unit, index)?.as_integer()?).ok()?)
            }
            _ => return is_literal(expr).then_some(Some(expr)),
        };
        let part = match self.stored(unit, whole)?.map(|whole| &whole.kind) {
            Some(ExprKind::Construct(parts)) => parts.get(index),
            None | Some(ExprKind::Zero) => None,
            _ => return None,
        };
        part.is_none_or(is_literal_table).then_some(part)
    }

    /// Simplifies a node whose operands are simplified. Names stay wherever they do no harm.
    pub fn fold(&self, unit: &Unit, expr: &mut Expr) {
        use ExprKind::*;
        let computes = matches!(
            expr.kind,
            Unary(..) | Binary(..) | Select(..) | Convert(_) | Bitcast(_) | Math(..) | Swizzle(..)
        );
        if computes && self.may_know_operands(unit, expr) {
            self.resolve_operands(unit, expr);
        }
        self.defuse(unit, expr);
        simplify_node(expr);
    }

    /// All of them or none.
    fn resolve_operands(&self, unit: &Unit, expr: &mut Expr) {
        let mut all = true;
        expr.operands(|operand| {
            all = all
                && operand.ty.lane().is_some()
                && (is_literal(operand) || self.value(unit, operand).is_some())
        });
        if all {
            expr.operands_mut(|operand| self.resolve(unit, operand));
        }
    }

    pub fn resolve(&self, unit: &Unit, expr: &mut Expr) {
        if !is_literal(expr)
            && let Some(value) = self.value(unit, expr)
        {
            *expr = value.at(expr.span);
        }
    }

    fn defuse(&self, unit: &Unit, expr: &mut Expr) {
        let lanes = |operand: &Expr| eval::lanes(&self.value(unit, operand)?);
        let scalar = expr.ty.lane();
        match &mut expr.kind {
            ExprKind::Select(condition, ..)
            | ExprKind::Binary(LogicalAnd | LogicalOr, condition, _) => {
                self.resolve(unit, condition)
            }
            ExprKind::Binary(ShiftLeft | ShiftRight, _, count) => self.resolve(unit, count),
            ExprKind::Binary(Divide | Remainder, _, divisor)
                if scalar.is_some_and(Scalar::is_integer) =>
            {
                if let Some(lanes) = lanes(divisor).filter(|lanes| lanes.contains(&0)) {
                    let lanes: Vec<_> = lanes.iter().map(|&lane| lane.max(1)).collect();
                    **divisor = eval::from_lanes(divisor.ty, &lanes);
                }
            }
            ExprKind::Math(MathOp::Clamp, operands) => {
                if let (Some(scalar), Some(low), Some(high)) =
                    (scalar, lanes(&operands[1]), lanes(&operands[2]))
                    && low
                        .iter()
                        .zip(&high)
                        .any(|(&low, &high)| eval::binary(Greater, scalar, low, high) == 1)
                {
                    let mut operands = take_operands(expr);
                    let high = operands.remove(2);
                    *expr = Expr::math(MathOp::Min, vec![Expr::math(MathOp::Max, operands), high]);
                    eval::fold_tree(expr);
                }
            }
            _ => {}
        }
    }
}

/// A quick test for parts of tables, which hold anything but literals only before pointers are gone.
fn is_literal_table(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Construct(_) if expr.ty.lane().is_none() => true,
        _ => is_literal(expr),
    }
}
