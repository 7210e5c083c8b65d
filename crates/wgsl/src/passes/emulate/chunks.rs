//! Vectors that WGSL cannot hold become arrays: of fours, or of single emulated 64-bit lanes.
//!
//! ```text
//! float8 v; v.s5   →   float4 v[2]; v[1].y
//! ```

use super::retype::TypeMap;
use crate::Target;
use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

/// The type of one chunk of a vector that needs several.
fn chunk_of(target: &Target, ty: TypeId) -> Option<TypeId> {
    let lane = ty.lane()?;
    let width = if lane.size() == 8 && target.emulates(lane) { 1 } else { 4 };
    (ty.lanes() > width).then(|| TypeId::vector(lane, width))
}

pub fn run(unit: &mut Unit, target: &Target) {
    let as_array = |types: &mut Types, ty: TypeId| match chunk_of(target, ty) {
        Some(chunk) => types.array(chunk, (ty.lanes().next_power_of_two() / chunk.lanes()).into()),
        None => ty,
    };
    TypeMap::new(as_array).apply(unit, |unit, expr| rewrite(unit, target, expr));
}

fn rewrite(unit: &mut Unit, target: &Target, expr: &mut Expr) -> Option<Expr> {
    let ty = expr.ty;
    let is_chunked = chunk_of(target, ty).is_some();
    // Each lane of the result, as an operand and a lane of that.
    let picks: Vec<(usize, u8)> = match &mut expr.kind {
        ExprKind::Index(vector, index) => {
            let chunk = chunk_of(target, vector.ty)?;
            return Some(lane_at(vector.take(), chunk, index.take()));
        }
        ExprKind::Swizzle(vector, lanes) if is_chunked || chunk_of(target, vector.ty).is_some() => {
            lanes.iter().map(|&lane| (0, lane)).collect()
        }
        ExprKind::Splat(_) if is_chunked => vec![(0, 0); ty.lanes().into()],
        ExprKind::Construct(parts) if is_chunked => parts
            .iter()
            .enumerate()
            .flat_map(|(i, part)| (0..part.ty.lanes()).map(move |lane| (i, lane)))
            .collect(),
        _ => return None,
    };
    let operands = take_operands(expr);
    let mut uses = vec![0; operands.len()];
    let built = assemble(target, ty, &picks, &mut |operand| {
        uses[operand] += 1;
        operands[operand].clone()
    });
    if operands.iter().zip(uses).all(|(operand, uses)| uses <= 1 || is_cheap(operand)) {
        return Some(built);
    }
    let name = format!("make_{}#{picks:?}", unit.module.types.name(ty));
    Some(unit.outline(&name, operands, ty, |_, params| {
        assemble(target, ty, &picks, &mut |i| params[i].clone())
    }))
}

fn lane_at(vector: Expr, chunk: TypeId, index: Expr) -> Expr {
    if chunk.lanes() == 1 {
        return vector.index(index, chunk);
    }
    let [mut outer, mut inner] = [by(index.clone(), ShiftRight, 2), by(index, And, 3)];
    eval::fold(&mut outer);
    eval::fold(&mut inner);
    vector.index(outer, chunk).index(inner, TypeId::scalar(chunk.lane().unwrap_or(Scalar::U32)))
}

fn assemble(
    target: &Target,
    ty: TypeId,
    picks: &[(usize, u8)],
    operand: &mut dyn FnMut(usize) -> Expr,
) -> Expr {
    let Some(chunk) = chunk_of(target, ty) else { return small_vector(target, ty, picks, operand) };
    let mut chunks: Vec<_> = picks
        .chunks(chunk.lanes().into())
        .map(|picks| small_vector(target, chunk, picks, operand))
        .collect();
    if ty.lanes() == 3 {
        chunks.push(Expr::zero(chunk));
    }
    Expr::new(ExprKind::Construct(chunks), ty)
}

/// Neighbouring picks from one chunk of one operand become one swizzle.
fn small_vector(
    target: &Target,
    ty: TypeId,
    picks: &[(usize, u8)],
    operand: &mut dyn FnMut(usize) -> Expr,
) -> Expr {
    let runs = picks.chunk_by(|a, b| a.0 == b.0 && a.1 / 4 == b.1 / 4);
    let parts = runs.map(|run| {
        let (mut source, first) = (operand(run[0].0), run[0].1);
        if let Some(chunk) = chunk_of(target, source.ty) {
            source = source.index(Expr::u32((first / chunk.lanes()).into()), chunk);
        }
        let lanes: Vec<_> = run.iter().map(|pick| pick.1 % 4).collect();
        match source.ty.lanes() {
            1 => source.splat(lanes.len() as u8),
            all if lanes.iter().copied().eq(0..all) => source,
            _ => source.swizzle(&lanes),
        }
    });
    construct(ty, parts.collect())
}
