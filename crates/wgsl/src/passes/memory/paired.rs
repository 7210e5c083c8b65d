//! A binding has one type. So a buffer that needs the device's 64-bit atomics, and also holds smaller
//! values, becomes an array of those atomics, and each of its words is half of one.
//!
//! ```text
//! x = w[i]; w[j] = y;   →   x = w[i / 2] >> i % 2 * 32; w_word_store(j, y);
//! ```

use super::atomics::{Atomic, Wanted};
use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

const ULONG: TypeId = TypeId::scalar(Scalar::U64);

/// The place of 64 bits that `buffer` will have at `index`.
pub fn element(unit: &mut Unit, buffer: Expr, index: Expr) -> Expr {
    Expr { ty: unit.module.types.array(ULONG, 0), ..buffer }.index(index, ULONG)
}

pub fn run(unit: &mut Unit, buffer: GlobalId) {
    unit.module.globals[buffer].ty = unit.module.types.array(ULONG, 0);
    unit.piece_stores.retain(|_, piece| piece.buffer != buffer);
    unit.piece_loads.retain(|_, piece| piece.buffer != buffer);
    let word_index = |place: &mut Expr| match &mut place.kind {
        ExprKind::Index(array, index)
            if place.ty == TypeId::U32 && array.kind == ExprKind::Global(buffer) =>
        {
            Some(index.take().convert(TypeId::U32))
        }
        _ => None,
    };
    unit.edit_bodies(|unit, _, body| {
        walk_stmts_mut(body, &mut |stmt| {
            let (place, op, order, operands, result) = match &mut stmt.kind {
                StmtKind::Assign(place, value) => {
                    (place, AtomicOp::Store, None, std::slice::from_mut(value), None)
                }
                StmtKind::Atomic { op, pointer, operands, result, order } => {
                    let ExprKind::AddressOf(place) = &mut pointer.kind else { return };
                    (&mut **place, *op, *order, &mut operands[..], *result)
                }
                _ => return,
            };
            let Some(index) = word_index(place) else { return };
            let arguments: Vec<_> =
                [index].into_iter().chain(operands.iter_mut().map(Expr::take)).collect();
            let function = on_word(unit, buffer, Atomic { op, order, wanted: Wanted::Whole });
            stmt.kind = StmtKind::Call { function, arguments, result };
        });
        walk_exprs_mut(body, &mut |expr| {
            if let Some(index) = word_index(expr) {
                let name = format!("{}_word#{buffer:?}", unit.module.globals[buffer].name);
                *expr = unit.outline(&name, vec![index], TypeId::U32, |unit, index| {
                    word_of(pair(unit, buffer, &index[0]), &index[0])
                });
            }
        });
    });
}

fn pair(unit: &mut Unit, buffer: GlobalId, index: &Expr) -> Expr {
    unit.global(buffer).index(by(index.clone(), ShiftRight, 1), ULONG)
}

fn shift(index: &Expr) -> Expr {
    by(by(index.clone(), And, 1), Multiply, 32).convert(ULONG)
}

fn word_of(pair: Expr, index: &Expr) -> Expr {
    pair.binary(ShiftRight, shift(index)).convert(TypeId::U32)
}

/// The helper that does `atomic` to the word at an index, and gives the old one.
fn on_word(unit: &mut Unit, buffer: GlobalId, atomic: Atomic) -> FunctionId {
    let name = &unit.module.globals[buffer].name;
    let name = format!("{name}_word_{:?}#{buffer:?} {atomic:?}", atomic.op).to_lowercase();
    let params = ["at", "value", "desired"].map(|name| (name, TypeId::U32));
    unit.helper(
        &name,
        &params[..=atomic.op.operand_count()],
        TypeId::U32,
        |unit, id, mut operands| {
            let (index, mut body) = (operands.remove(0), Vec::new());
            let change = |old: Expr| {
                let word = word_of(old.clone(), &index);
                let flipped = atomic.new_value(word.clone(), operands).binary(Xor, word);
                old.binary(Xor, flipped.convert(ULONG).binary(ShiftLeft, shift(&index)))
            };
            let place = pair(unit, buffer, &index);
            let old = atomic.update(unit, id, place, change, &mut body);
            [body, returning(word_of(old, &index))].concat()
        },
    )
}
