//! Counts leading zeros by a float's exponent. Tint writes WGSL's own function as a search of some twenty
//! operations, and each operation on a software `double` needs it.
//!
//! ```text
//! clz(x)   →   min(158 - (as_uint((float)(x & ~(x >> 1))) >> 23), 32)
//! ```

use crate::ir_ext::by;
use crate::options::Effort;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

/// The exponent field of 2^31.
const TOP_FIELD: u64 = 127 + 31;

pub fn run(unit: &mut Unit, effort: Effort, may_be_browser: bool) {
    if effort == Effort::Plain || !may_be_browser {
        return;
    }
    unit.edit_exprs(|unit, expr| {
        if let ExprKind::Math(MathOp::LeadingZeros, operand) = &mut expr.kind
            && expr.ty.lane().is_some_and(|lane| lane.size() == 4)
        {
            let ty = expr.ty.with_lane(Scalar::U32);
            let operand = vec![operand.remove(0).convert(ty)];
            let zeros = unit.outline("leading_zeros", operand, ty, |_, mut x| count(x.remove(0)));
            *expr = zeros.convert(expr.ty).at(expr.span);
        }
    });
}

fn count(x: Expr) -> Expr {
    let ty = x.ty;
    // With the bit after the first one cleared, no rounding reaches the next power of two.
    let spaced = x.clone().binary(And, by(x, ShiftRight, 1).unary(UnaryOp::Not));
    let field = by(spaced.convert(ty.with_lane(Scalar::F32)).bitcast(ty), ShiftRight, 23);
    let zeros = Expr::constant(ty, TOP_FIELD).binary(Subtract, field);
    Expr::math(MathOp::Min, vec![zeros, Expr::constant(ty, 32)])
}

#[cfg(test)]
mod tests {
    use crate::testing::fast_wgsl;
    use crate::{Adapter, Target};

    #[test]
    fn only_a_native_driver_counts_them_itself() {
        let code = "kernel void k(global int2 *x) { x[0] = clz(x[1]); }";
        let counts = |target| fast_wgsl(code, target).contains("countLeadingZeros");
        assert_eq!([Target::default(), Adapter::desktop().target()].map(counts), [false, true]);
    }
}
