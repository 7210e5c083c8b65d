//! Stores the bytes of neighbouring members as one word, where they turn out to fill one.

use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

/// `calls` are the members' calls to `function`.
pub fn merge_stores(unit: &mut Unit, function: FunctionId, calls: Block) -> Block {
    let fills_words =
        |(_, piece): &&(GlobalId, Scalar)| (calls.len() as u32 * piece.size()).is_multiple_of(4);
    let Some(&(buffer, piece)) = unit.piece_stores.get(&function).filter(fills_words) else {
        return calls;
    };
    let merge = |calls: &[Stmt]| {
        let mut arguments = Vec::new();
        calls.iter().for_each(|call| call.exprs(|argument| arguments.push(argument.clone())));
        let params: Vec<_> = ["at", "value"]
            .into_iter()
            .cycle()
            .zip(arguments.iter().map(|argument| argument.ty))
            .collect();
        let name = format!("{}s#{function:?}", unit.module.functions[function].name);
        let build = |unit: &mut Unit, _, params: Vec<Expr>| {
            store_word(unit.global(buffer), piece, function, &params)
        };
        let merged = unit.helper(&name, &params, TypeId::VOID, build);
        StmtKind::Call { function: merged, arguments, result: None }.at(calls[0].span)
    };
    calls.chunks((4 / piece.size()) as usize).map(merge).collect()
}

/// `params` are pairs of an index and a value.
fn store_word(buffer: Expr, piece: Scalar, store_one: FunctionId, params: &[Expr]) -> Block {
    let (first, per_word) = (params[0].clone(), u64::from(4 / piece.size()));
    let (mut fills_word, mut word) =
        (by(by(first.clone(), And, per_word - 1), Equal, 0), Expr::u32(0));
    for (position, pair) in (0..).zip(params.chunks(2)) {
        if position > 0 {
            fills_word = fills_word.binary(
                LogicalAnd,
                pair[0].clone().binary(Equal, by(first.clone(), Add, position)),
            );
        }
        let bits = by(pair[1].clone().convert(TypeId::U32), And, piece.mask());
        word = word.binary(Or, by(bits, ShiftLeft, position * u64::from(piece.bits())));
    }
    let whole =
        assign(buffer.index(by(first, ShiftRight, per_word.ilog2().into()), TypeId::U32), word);
    let one_by_one = params.chunks(2).map(|pair| {
        StmtKind::Call { function: store_one, arguments: pair.to_vec(), result: None }.into()
    });
    vec![StmtKind::If(fills_word, vec![whole], one_by_one.collect()).into()]
}
