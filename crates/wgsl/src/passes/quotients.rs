//! Divides without signs. A GPU has no instruction for a quotient, but multiplies by the divisor's inverse,
//! which it works out once for all that share the divisor. WGSL's signed division spoils that, since it
//! swaps the divisor for one dividend, so that `INT_MIN / -1` is defined.
//!
//! ```text
//! id / 3       →   (int)((uint)id / 3u)                  where neither is negative
//! x % width    →   ±(int)(abs(x) % abs(width))           where the divisor is an argument
//! ```

use crate::analysis::launches::Launches;
use crate::analysis::ranges::Ranges;
use crate::analysis::{Site, is_built_in};
use crate::ir_ext::{by, returning};
use crate::options::Effort;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashMap;

pub fn run(unit: &mut Unit, effort: Effort, launches: &Launches) {
    let mut divides = false;
    if effort > Effort::Plain {
        unit.for_each_expr(|expr| divides |= operands(expr).is_some());
    }
    if !divides {
        return;
    }
    let mut functions = unit.functions();
    let ranges = Ranges::of(&unit.module, &functions, launches);
    functions.retain(|(id, _)| !is_built_in(&unit.module.functions[*id]));
    let mut chosen = FxHashMap::default();
    for (id, survey) in &functions {
        let function = &unit.module.functions[*id];
        let varies = |node: &Expr| match node.kind {
            ExprKind::Var(var) => {
                !function.params.contains(&var) || survey.usage.get(var).is_mutable()
            }
            _ => node.is_place() || matches!(node.kind, ExprKind::Call(..)),
        };
        walk_exprs(&function.body, &mut |expr| {
            let Some([dividend, divisor]) = operands(expr) else { return };
            let signs = [dividend, divisor].map(|it| !ranges.get(it).is_within(0, i128::MAX));
            let is_shared = !divisor.any(&varies) && divisor.as_constant().is_none();
            if signs == [false; 2] || is_shared {
                chosen.insert(Site::of(expr), signs);
            }
        });
    }
    for (id, _) in functions {
        unit.edit_body(id, |unit, body| {
            walk_exprs_mut(body, &mut |expr| {
                if let Some(&signs) = chosen.get(&Site::of(expr))
                    && let ExprKind::Binary(op, a, b) = &mut expr.kind
                {
                    *expr = without_signs(unit, *op, [a.take(), b.take()], signs).at(expr.span);
                }
            })
        });
    }
}

fn operands(expr: &Expr) -> Option<[&Expr; 2]> {
    match &expr.kind {
        ExprKind::Binary(Divide | Remainder, a, b) if expr.ty == TypeId::I32 => Some([a, b]),
        _ => None,
    }
}

/// `signs` says which of the operands may be negative.
fn without_signs(unit: &mut Unit, op: BinaryOp, operands: [Expr; 2], signs: [bool; 2]) -> Expr {
    let size = |[a, b]: [Expr; 2], signs: [bool; 2]| {
        let [a, b] = [(a, signs[0]), (b, signs[1])].map(|(it, is_signed)| {
            if is_signed { Expr::math(MathOp::Abs, vec![it]) } else { it }.convert(TypeId::U32)
        });
        a.binary(op, b).convert(TypeId::I32)
    };
    if !signs[0] && (op == Remainder || !signs[1]) {
        return size(operands, signs);
    }
    let name = if op == Divide { "signed_quotient" } else { "signed_remainder" };
    let params = [("a", TypeId::I32), ("b", TypeId::I32)];
    let function = unit.helper(name, &params, TypeId::I32, |unit, id, given| {
        let (a, b, mut body) = (given[0].clone(), given[1].clone(), Vec::new());
        let sign = if op == Divide { a.clone().binary(Xor, b.clone()) } else { a.clone() };
        let size = unit.bind(id, "size", size([a, b], [true; 2]), &mut body);
        let signed = by(sign, Less, 0).select(size.clone().unary(UnaryOp::Negate), size);
        [body, returning(signed)].concat()
    });
    unit.call(function, operands.into())
}

#[cfg(test)]
mod tests {
    use crate::Target;
    use crate::testing::fast_wgsl;

    #[test]
    fn a_sign_is_kept_only_where_there_may_be_one() {
        for (value, expected) in [
            ("(x[1] & 7) / 3", "i32(u32(x[1] & 7) / 3)"),
            ("(x[1] & 7) % n", "i32(u32(x[1] & 7) % u32(abs(params.n)))"),
            ("(x[1] & 7) / n", "signed_quotient(x[1] & 7, params.n)"),
            ("x[1] % (n + 1)", "signed_remainder(x[1], params.n + 1)"),
            ("x[1] % x[2] + x[1] / 3", "x[1] % x[2] + x[1] / 3"),
        ] {
            let code = format!("kernel void k(global int *x, int n) {{ x[0] = {value}; }}");
            let wgsl = fast_wgsl(&code, Target::default());
            assert!(wgsl.contains(&format!("x[0] = {expected};")), "{wgsl}");
        }
    }
}
