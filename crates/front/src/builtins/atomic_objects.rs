//! The functions on C11's atomic types (6.15.12 of OpenCL C 3.0).

use super::atomic::WORDS;
use super::memory_order::STRONGEST;
use super::ops::{Ops, lane_of, void};
use super::signature::{FIXED, Gentype};
use super::{Builtin, Call, row};
use crate::context::Context;
use crate::convert::is_nonzero;
use clport_ir::AtomicOp::{self, *};
use clport_ir::Scalar::{self, F32, F64, I32, I64, U32, U64};
use clport_ir::{Expr, MemoryOrder, Space, StmtKind, TypeId};
use clport_source::Span;

const HELD: Gentype = Gentype::of(&[I32, U32, I64, U64, F32, F64]).scalar();

/// Each function is three rows: plain, `_explicit` with its orders, and with a scope as well.
macro_rules! with_orders {
    ($other:expr; $($types:ident $name:literal $params:literal $orders:ident $doc:literal $lower:expr;)*) => {&[
        $other,
        $(
            row($types, concat!($name, "(", $params, ")"), $doc, $lower),
            row($types, concat!($name, "_explicit(", $params, orders!($orders), ")"), $doc, $lower),
            row($types, concat!($name, "_explicit(", $params, orders!($orders), ", memory_scope scope)"), "", $lower),
        )*
    ]};
}

macro_rules! orders {
    (one) => {
        ", memory_order order"
    };
    (two) => {
        ", memory_order success, memory_order failure"
    };
}

pub(super) const TABLE: &[Builtin] = with_orders! {
    row(HELD, "void atomic_init(volatile atomic_gentype *p, gentype value)",
        "Gives an atomic its first value, with a plain store.", initialize);

    HELD "gentype atomic_load" "volatile const atomic_gentype *p" one
        "Reads in one indivisible step." |it| ordered(it, Load);
    HELD "void atomic_store" "volatile atomic_gentype *p, gentype value" one
        "Stores in one indivisible step." |it| ordered(it, Store);
    HELD "gentype atomic_exchange" "volatile atomic_gentype *p, gentype value" one
        "Stores the value in one indivisible step, and gives the old one." |it| ordered(it, Exchange);
    HELD "bool atomic_compare_exchange_strong"
        "volatile atomic_gentype *p, gentype *expected, gentype value" two
        "Stores the value if the old one is as expected; if not, puts that in `expected`."
        compare_exchange;
    HELD "bool atomic_compare_exchange_weak"
        "volatile atomic_gentype *p, gentype *expected, gentype value" two
        "As the strong form, but a device may let it fail for no reason." compare_exchange;
    WORDS "gentype atomic_fetch_add" "volatile atomic_gentype *p, gentype value" one
        "Adds in one indivisible step, and gives the old value." |it| ordered(it, Add);
    WORDS "gentype atomic_fetch_sub" "volatile atomic_gentype *p, gentype value" one
        "Subtracts in one indivisible step, and gives the old value." |it| ordered(it, Subtract);
    WORDS "gentype atomic_fetch_min" "volatile atomic_gentype *p, gentype value" one
        "Keeps the lesser in one indivisible step, and gives the old value." |it| ordered(it, Min);
    WORDS "gentype atomic_fetch_max" "volatile atomic_gentype *p, gentype value" one
        "Keeps the greater in one indivisible step, and gives the old value." |it| ordered(it, Max);
    WORDS "gentype atomic_fetch_and" "volatile atomic_gentype *p, gentype value" one
        "Bitwise and in one indivisible step; gives the old value." |it| ordered(it, And);
    WORDS "gentype atomic_fetch_or" "volatile atomic_gentype *p, gentype value" one
        "Bitwise or in one indivisible step; gives the old value." |it| ordered(it, Or);
    WORDS "gentype atomic_fetch_xor" "volatile atomic_gentype *p, gentype value" one
        "Exclusive or in one indivisible step; gives the old value." |it| ordered(it, Xor);
    FIXED "bool atomic_flag_test_and_set" "volatile atomic_flag *p" one
        "Sets the flag in one indivisible step, and tells whether it was set."
        |it| is_nonzero(on_flag(it, Exchange, 1));
    FIXED "void atomic_flag_clear" "volatile atomic_flag *p" one
        "Clears the flag in one indivisible step." |it| on_flag(it, Store, 0);
};

fn initialize(call: &mut Call) -> Expr {
    let [pointer, value] = call.take();
    call.emit(StmtKind::Assign(call.cx.deref(pointer).at(call.span), value));
    void()
}

fn on_flag(call: &mut Call, op: AtomicOp, value: i32) -> Expr {
    call.args.insert(1, Expr::i32(value));
    ordered(call, op)
}

fn ordered(call: &mut Call, op: AtomicOp) -> Expr {
    let [pointer] = call.take();
    let operands = call.args.drain(..op.operand_count()).collect();
    let order = call.take_order(1);
    let old = on_bits(call.cx, op, pointer, operands, order, call.span);
    old.map_or_else(void, |old| old.bits_as(call.lane()))
}

/// Floats are compared by their bits too, so that a NaN does not make a loop endless.
fn compare_exchange(call: &mut Call) -> Expr {
    let [pointer, expected, value] = call.take();
    let order = call.take_order(2);
    let expected = call.cx.reusable(expected, "expected_at");
    let place = call.cx.deref(expected).at(call.span);
    let guess = call.cx.spill((&place).bits_as(as_integer(call.lane())), "expected");
    let operands = vec![guess.clone(), value];
    let old = on_bits(call.cx, CompareExchange, pointer, operands, order, call.span);
    let old = old.unwrap_or_else(void);
    let is_done = call.cx.spill((&old).equals(guess), "exchanged");
    let update = StmtKind::Assign(place, old.bits_as(call.lane())).at(call.span);
    call.emit(StmtKind::If((&is_done).inverted(), vec![update], Vec::new()));
    is_done
}

/// An atomic that is read with no function is read as by `atomic_load`.
pub(crate) fn load_atomic(cx: &mut Context, pointer: Expr) -> Expr {
    let (lane, span) = (lane_of(cx.deref(pointer.clone()).ty), pointer.span);
    on_bits(cx, Load, pointer, Vec::new(), STRONGEST, span).map_or_else(void, |it| it.bits_as(lane))
}

fn as_integer(lane: Scalar) -> Scalar {
    if lane.is_float() { lane.unsigned() } else { lane }
}

/// The IR's atomics work on integers, so a float goes as its bits, and the old value comes so.
fn on_bits(
    cx: &mut Context,
    op: AtomicOp,
    pointer: Expr,
    operands: Vec<Expr>,
    order: MemoryOrder,
    span: Span,
) -> Option<Expr> {
    let (space, held) = cx.module.types.pointee(pointer.ty).unwrap_or((Space::Global, TypeId::U32));
    let lane = as_integer(lane_of(held));
    let ty = TypeId::scalar(lane);
    let pointer = pointer.convert(cx.module.types.pointer(space, ty));
    let operands = operands.into_iter().map(|operand| operand.bits_as(lane)).collect();
    let result = (op != Store).then(|| cx.new_temporary("old", ty, span));
    cx.emit(StmtKind::Atomic { op, pointer, operands, result, order: Some(order) }, span);
    result.map(|old| Expr::var(old, ty).at(span))
}
