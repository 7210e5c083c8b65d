//! Spells out each reinterpretation that changes the shape of a value.
//!
//! ```text
//! as_uint(v)   →   v.x | v.y << 8 | v.z << 16 | v.w << 24        for a uchar4
//! ```
//! What is left keeps the lanes of a small vector, or goes between a 64-bit scalar and its two words.

use super::PAIR;
use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

pub fn run(unit: &mut Unit) {
    unit.edit_exprs(|unit, expr| {
        let ExprKind::Bitcast(value) = &mut expr.kind else { return };
        let (from, to) = (value.ty, expr.ty);
        let (Some(from_lane), Some(to_lane)) = (from.lane(), to.lane()) else { return };
        let keeps_lanes = from.lanes() == to.lanes()
            && (to.lanes() == 1 || to.lanes() <= 4 && to_lane.size() < 8);
        let is_split = |whole: TypeId, words| whole.lanes() == 1 && words == PAIR;
        if keeps_lanes || is_split(from, to) || is_split(to, from) {
            return;
        }
        let types = &unit.module.types;
        let name = format!("{}_as_{}", types.name(from), types.name(to));
        let cast = unit.outline(&name, vec![value.take()], to, |_, value| {
            construct(
                to,
                (0..to.lanes())
                    .map(|lane| gather(&value[0], from_lane, lane.into(), to_lane))
                    .collect(),
            )
        });
        *expr = cast.at(expr.span);
    });
}

/// Lane number `index` of the result.
fn gather(value: &Expr, from: Scalar, index: u32, to: Scalar) -> Expr {
    let (size, ty) = (to.size(), TypeId::scalar(to));
    let start = index * size;
    match size {
        _ if from.size() == size => lane_or_zero(value, from, index).bitcast(ty),
        8 => construct(PAIR, vec![bytes(value, from, start, 4), bytes(value, from, start + 4, 4)])
            .bitcast(ty),
        _ => bytes(value, from, start, size).convert(TypeId::scalar(to.unsigned())).bitcast(ty),
    }
}

fn lane_or_zero(value: &Expr, scalar: Scalar, index: u32) -> Expr {
    let exists = index < value.ty.lanes().into();
    if exists { value.clone().lane(index as u8) } else { Expr::zero(TypeId::scalar(scalar)) }
}

/// A word whose low `count` bytes are those of `value` from `start`.
fn bytes(value: &Expr, from: Scalar, start: u32, count: u32) -> Expr {
    let size = from.size().min(4);
    let word_at = |byte: u32| {
        let lane = lane_or_zero(value, from, byte / from.size());
        match from.size() {
            8 => lane.bitcast(PAIR).lane((byte / 4 % 2) as u8),
            _ => lane.bitcast(TypeId::scalar(from.unsigned())).convert(TypeId::U32),
        }
    };
    let first = by(word_at(start), ShiftRight, (start % size * 8).into());
    let others = (size..count).step_by(size as usize);
    others.fold(first, |word, byte| {
        word.binary(Or, by(word_at(start + byte), ShiftLeft, (byte * 8).into()))
    })
}
