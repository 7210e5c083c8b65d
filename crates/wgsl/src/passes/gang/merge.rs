//! Stores the bytes of neighbouring members as one run, where they turn out to lie in a row.

use crate::ir_ext::*;
use crate::passes::pieces::{Access, Piece, runs};
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

/// `calls` are the members' forms of one call.
pub fn merge_stores(unit: &mut Unit, calls: Block) -> Block {
    let store = Access::store(unit, &calls[0]).filter(|it| !it.piece.bytes.is_multiple_of(4));
    let Some(Access { function, piece, arguments: own }) = store else { return calls };
    let mut arguments = Vec::new();
    calls.iter().for_each(|call| call.exprs(|argument| arguments.push(argument.clone())));
    let name_of = |at: usize| if at.is_multiple_of(own.len()) { "at" } else { "value" };
    let params: Vec<_> =
        arguments.iter().enumerate().map(|(at, it)| (name_of(at), it.ty)).collect();
    let name = format!("{}_together#{function:?}", unit.module.functions[function].name);
    let merged = unit.helper(&name, &params, TypeId::VOID, |unit, id, params| {
        let (members, mut body) = (Vec::from_iter(params.chunks(own.len())), Vec::new());
        let rises = unit.bind(id, "rises", in_a_row(piece, members.iter()), &mut body);
        // As in a mirrored picture.
        let falls = in_a_row(piece, members.iter().rev());
        let mut in_order = Vec::new();
        for (own, opposite) in members.iter().zip(members.iter().rev()) {
            let either = |(a, b): (&Expr, &Expr)| rises.clone().select(a.clone(), b.clone());
            in_order.push(Vec::from_iter(own.iter().zip(*opposite).map(either)));
        }
        let mut together = Vec::new();
        let at = by(in_order[0][0].clone(), Multiply, piece.step.into());
        for value in in_order.iter_mut().flat_map(|store| &mut store[1..]) {
            *value = unit.bind(id, "next", value.take(), &mut together);
        }
        let words = runs::pack(in_order.iter().map(|store| (&store[1..], piece.bytes)));
        let bytes = piece.bytes * members.len() as u32;
        together.push(runs::store(unit, piece.buffer, (at, None), bytes, words).into());
        let apart = members.iter().map(|given| {
            StmtKind::Call { function, arguments: given.to_vec(), result: None }.into()
        });
        body.push(StmtKind::If(rises.binary(LogicalOr, falls), together, apart.collect()).into());
        body
    });
    vec![StmtKind::Call { function: merged, arguments, result: None }.at(calls[0].span)]
}

/// Whether each of the `stores` starts where the one before it ends.
fn in_a_row<'a>(piece: Piece, stores: impl Iterator<Item = &'a &'a [Expr]>) -> Expr {
    let starts: Vec<_> = stores.map(|store| store[0].clone()).collect();
    let follows = |pair: &[Expr]| {
        by(pair[0].clone(), Add, (piece.bytes / piece.step).into()).binary(Equal, pair[1].clone())
    };
    starts.windows(2).map(follows).fold(Expr::bool(true), |a, b| a.binary(LogicalAnd, b))
}
