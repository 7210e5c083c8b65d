//! The atomic functions of OpenCL 1.2 (6.12.11). Each is also spelt `atom_`.

use super::ops::Operand;
use super::signature::Gentype;
use super::{Builtin, Call, row};
use clport_ir::AtomicOp::{self, *};
use clport_ir::Scalar::{F32, I32, I64, U32, U64};
use clport_ir::{Expr, StmtKind};

pub(super) const WORDS: Gentype = Gentype::of(&[I32, U32, I64, U64]).scalar();
const EXCHANGED: Gentype = Gentype::of(&[I32, U32, I64, U64, F32]).scalar();

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(WORDS, "gentype atomic_add(volatile gentype *p, gentype value)",
        "Adds in one indivisible step, and gives the old value.", |it| atomic(it, Add)),
    row(WORDS, "gentype atomic_sub(volatile gentype *p, gentype value)",
        "Subtracts in one indivisible step, and gives the old value.", |it| atomic(it, Subtract)),
    row(WORDS, "gentype atomic_inc(volatile gentype *p)",
        "Adds 1 in one indivisible step, and gives the old value.", |it| by_one(it, Add)),
    row(WORDS, "gentype atomic_dec(volatile gentype *p)",
        "Subtracts 1 in one indivisible step, and gives the old value.", |it| by_one(it, Subtract)),
    row(WORDS, "gentype atomic_min(volatile gentype *p, gentype value)",
        "Keeps the lesser in one indivisible step, and gives the old value.", |it| atomic(it, Min)),
    row(WORDS, "gentype atomic_max(volatile gentype *p, gentype value)",
        "Keeps the greater in one indivisible step, and gives the old value.",
        |it| atomic(it, Max)),
    row(WORDS, "gentype atomic_and(volatile gentype *p, gentype value)",
        "Bitwise and in one indivisible step; gives the old value.", |it| atomic(it, And)),
    row(WORDS, "gentype atomic_or(volatile gentype *p, gentype value)",
        "Bitwise or in one indivisible step; gives the old value.", |it| atomic(it, Or)),
    row(WORDS, "gentype atomic_xor(volatile gentype *p, gentype value)",
        "Exclusive or in one indivisible step; gives the old value.", |it| atomic(it, Xor)),
    row(EXCHANGED, "gentype atomic_xchg(volatile gentype *p, gentype value)",
        "Stores the value in one indivisible step, and gives the old one.",
        |it| atomic(it, Exchange)),
    row(WORDS, "gentype atomic_cmpxchg(volatile gentype *p, gentype expected, gentype value)",
        "Stores the value only if the old one is as expected, and gives the old one.",
        |it| atomic(it, CompareExchange)),
];

fn by_one(call: &mut Call, op: AtomicOp) -> Expr {
    call.args.push(1.of_type(call.ty));
    atomic(call, op)
}

fn atomic(call: &mut Call, op: AtomicOp) -> Expr {
    let [pointer] = call.take();
    let old = call.cx.new_temporary("old", call.ty, call.span);
    let operands = std::mem::take(&mut call.args);
    call.emit(StmtKind::atomic(op, pointer, operands, Some(old)));
    Expr::var(old, call.ty)
}
