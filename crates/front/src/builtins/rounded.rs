//! `-cl-fp32-correctly-rounded-divide-sqrt`, which asks for more than any GPU promises.

use super::Call;
use super::lowering::suffix;
use crate::context::Context;
use clport_ir::{BinaryOp, Block, Expr, ExprKind, MathOp, Scalar, walk_stmts_mut};

fn is_asked(cx: &Context) -> bool {
    cx.has_option(|options| options.correctly_rounded_divide_sqrt)
}

/// Turns each division and square root of floats in a user's function into a call to the library.
/// It comes last, since a division of doubles may have been narrowed to one of floats.
pub(crate) fn round_correctly(cx: &mut Context, body: &mut Block) {
    if !is_asked(cx) || cx.body.function.library {
        return;
    }
    let mut replace = |node: &mut Expr| {
        let (name, args) = match &mut node.kind {
            _ if node.ty.lane() != Some(Scalar::F32) => return,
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

/// For `native_divide` and its kin, which stay fast: a function of ours is not looked into.
pub(super) fn rough(call: &mut Call, lower: fn(&mut Call) -> Expr) -> Expr {
    if !is_asked(call.cx) {
        return lower(call);
    }
    let (name, args) =
        (format!("{}_{}", call.name, suffix(call.ty)), std::mem::take(&mut call.args));
    call.function(&name, &["x", "y"], args, lower)
}
