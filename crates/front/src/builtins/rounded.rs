//! Divisions and square roots that must be rounded better than any GPU promises: all of them under
//! `-cl-fp32-correctly-rounded-divide-sqrt`, and one that C does in `double`, as in `y = 1.0 / x`.

use super::Call;
use super::lowering::suffix;
use crate::context::Context;
use clport_ir::{BinaryOp, Block, Expr, ExprKind, MathOp, Scalar, walk_stmts_mut};

fn is_asked(cx: &Context) -> bool {
    cx.has_option(|options| options.correctly_rounded_divide_sqrt)
}

/// Turns each division and square root of floats that must be so rounded into a call to the library.
/// It comes last, since a division of doubles may have been narrowed to one of floats.
pub(crate) fn round_correctly(cx: &mut Context, body: &mut Block) {
    let is_asked = is_asked(cx) && !cx.body.function.library;
    let mut replace = |node: &mut Expr| {
        let (name, args) = match &mut node.kind {
            _ if node.ty.lane() != Some(Scalar::F32) => return,
            ExprKind::Convert(double) if let Some([a, b]) = floats_divided(double) => {
                if cx.module.fast_math && !is_asked {
                    *node = a.binary(BinaryOp::Divide, b).at(node.span);
                    return;
                }
                ("rounded_divide", vec![a, b])
            }
            _ if !is_asked => return,
            ExprKind::Binary(BinaryOp::Divide, a, b) => {
                ("rounded_divide", vec![a.take(), b.take()])
            }
            ExprKind::Math(MathOp::Sqrt, operands) => ("rounded_sqrt", std::mem::take(operands)),
            _ => return,
        };
        let (suffixes, given) = Default::default();
        let mut call = Call { cx, name, suffixes, ty: node.ty, given, args, span: node.span };
        *node = call.by_lane(name);
    };
    walk_stmts_mut(body, &mut |stmt| stmt.exprs_mut(|expr| expr.walk_mut(&mut replace)));
}

/// The operands of a division in `double`, if both are floats.
fn floats_divided(double: &Expr) -> Option<[Expr; 2]> {
    let ExprKind::Binary(BinaryOp::Divide, a, b) = &double.kind else { return None };
    let float = |operand: &Expr| match &operand.kind {
        ExprKind::Convert(float) if float.ty.lane() == Some(Scalar::F32) => Some((**float).clone()),
        _ => None,
    };
    Some([float(a)?, float(b)?]).filter(|_| double.ty.lane() == Some(Scalar::F64))
}

/// For `native_divide` and its kin, which stay fast: a function of ours is not looked into.
pub(super) fn rough(call: &mut Call, lower: fn(&mut Call) -> Expr) -> Expr {
    if !is_asked(call.cx) {
        return lower(call);
    }
    let (name, args) =
        (format!("{}_{}", call.name, suffix(call.ty)), std::mem::take(&mut call.args));
    call.function(&name, &["x", "y"], args, lower)
}
