//! Splits operations on vectors that WGSL cannot do at once: into fours, or into single lanes.
//!
//! ```text
//! a + b   →   add_float8(a, b) = (float8)(a.s0123 + b.s0123, a.s4567 + b.s4567)
//! ```

use super::is_distrusted;
use crate::Target;
use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::*;

pub fn run(unit: &mut Unit, target: &Target) {
    unit.edit_exprs(|unit, expr| {
        let Some((operation, width)) = piece_width(target, expr) else { return };
        let operands = take_operands(expr);
        let named_after = operands.last().map_or(expr.ty, |last| last.ty);
        let name = format!("{operation}_{}", unit.module.types.name(named_after));
        let split =
            unit.outline(&name, operands, expr.ty, |_, operands| in_pieces(expr, &operands, width));
        *expr = split.at(expr.span);
    });
}

/// The operation's name and how many lanes of it can be done at once, if that is not all.
fn piece_width(target: &Target, expr: &Expr) -> Option<(String, u8)> {
    let (mut lanes, mut by_lane) = (expr.ty.lanes(), target.emulates(expr.ty.lane()?));
    expr.operands(|operand| {
        lanes = lanes.max(operand.ty.lanes());
        by_lane |= operand.ty.lane().is_some_and(|lane| target.emulates(lane));
    });
    if let ExprKind::Math(op, _) = expr.kind {
        let counts_long_bits =
            matches!(op, MathOp::LeadingZeros | MathOp::PopCount) && expr.ty.lane()?.size() == 8;
        by_lane |= counts_long_bits || is_distrusted(target, op, expr.ty.lane()?);
    }
    // By any divisor, since the driver may find constants where we see none.
    by_lane |= is_vector_quotient(expr) && target.loses_quotient_lanes;
    let width = if by_lane { 1 } else { 4 };
    if lanes <= width {
        return None;
    }
    let operation = match &expr.kind {
        ExprKind::Unary(op, _) => format!("{op:?}"),
        ExprKind::Binary(op, ..) => format!("{op:?}"),
        ExprKind::Math(op, _) => format!("{op:?}"),
        ExprKind::Select(condition, ..) if condition.ty.lanes() > 1 => "select".into(),
        ExprKind::Convert(_) => format!("{}_from", expr.ty.lane()?.name()),
        _ => return None,
    };
    Some((operation.to_lowercase(), width))
}

fn in_pieces(model: &Expr, operands: &[Expr], width: u8) -> Expr {
    let lanes: Vec<u8> = (0..operands[0].ty.lanes()).collect();
    let scalar = model.ty.lane().unwrap_or(Scalar::Bool);
    let piece = |lanes: &[u8], ty| {
        let mut operands = operands.iter().map(|operand| operand.clone().swizzle(lanes));
        map_operands(model, ty, &mut |old| operands.next().unwrap_or_else(|| old.clone()))
            .at(clport_source::Span::NONE)
    };
    let pieces = lanes.chunks(width.into());
    let across =
        |op| pieces.clone().map(|lanes| piece(lanes, model.ty)).reduce(|a, b| a.binary(op, b));
    let reduced = match model.kind {
        ExprKind::Math(MathOp::Any, _) => across(BinaryOp::LogicalOr),
        ExprKind::Math(MathOp::All, _) => across(BinaryOp::LogicalAnd),
        _ => None,
    };
    reduced.unwrap_or_else(|| {
        construct(
            model.ty,
            pieces.map(|lanes| piece(lanes, TypeId::vector(scalar, width))).collect(),
        )
    })
}
