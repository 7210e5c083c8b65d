//! How large an integer can be, as far as masks and constants show.

use crate::ir_ext::uniform_bits;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashMap;

/// The bounds of a function's variables that never change.
#[derive(Default)]
pub struct Bounds(FxHashMap<VarId, u32>);

impl Bounds {
    pub fn define(&mut self, var: VarId, value: &Expr) {
        if let Some(bound) = self.greatest(value) {
            self.0.insert(var, bound);
        }
    }

    /// If every lane is known to lie between 0 and some number below 2^31: that number.
    pub fn greatest(&self, expr: &Expr) -> Option<u32> {
        expr.ty.lane().filter(|lane| lane.is_integer() && lane.size() >= 4)?;
        let bound = match &expr.kind {
            ExprKind::Var(var) => *self.0.get(var)?,
            ExprKind::Convert(value) => self.greatest(value)?,
            ExprKind::Binary(And, a, b) => {
                [a, b].into_iter().filter_map(|side| self.greatest(side)).min()?
            }
            ExprKind::Binary(Add, a, b) => self.greatest(a)?.checked_add(self.greatest(b)?)?,
            ExprKind::Binary(Multiply, a, b) => self.greatest(a)?.checked_mul(self.greatest(b)?)?,
            _ => u32::try_from(uniform_bits(expr)?).ok()?,
        };
        (bound < 1 << 31).then_some(bound)
    }
}
