//! Relational functions (6.12.6) and shuffles (6.12.12).

use super::lowering::suffix;
use super::ops::{Ops, gather, lane_of, math};
use super::signature::{FLOATS, Gentype, NUMBERS};
use super::{Builtin, Call, row};
use crate::convert::{from_truth, is_nonzero, not, top_bit};
use crate::value::folded;
use clport_ir::BinaryOp::{self, *};
use clport_ir::Scalar::*;
use clport_ir::{Expr, MathOp, eval};

const SIGNED: Gentype = Gentype::of(&[I8, I16, I32, I64]);
const SHUFFLED: Gentype = NUMBERS.widths(&[2, 4, 8, 16]);

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(FLOATS, "intn isequal(gentype x, gentype y)", "x == y.", |it| compare(it, Equal)),
    row(FLOATS, "intn isnotequal(gentype x, gentype y)",
        "x != y, which is true of a NaN.", |it| compare(it, NotEqual)),
    row(FLOATS, "intn isgreater(gentype x, gentype y)", "x > y.", |it| compare(it, Greater)),
    row(FLOATS, "intn isgreaterequal(gentype x, gentype y)",
        "x >= y.", |it| compare(it, GreaterEqual)),
    row(FLOATS, "intn isless(gentype x, gentype y)", "x < y.", |it| compare(it, Less)),
    row(FLOATS, "intn islessequal(gentype x, gentype y)", "x <= y.", |it| compare(it, LessEqual)),
    row(FLOATS, "intn islessgreater(gentype x, gentype y)",
        "x < y or x > y, which is false of a NaN.", less_or_greater),
    row(FLOATS, "intn isfinite(gentype x)",
        "Whether x is neither infinite nor a NaN.",
        |it| classify(it, |size, infinity, _| size.below(infinity))),
    row(FLOATS, "intn isinf(gentype x)",
        "Whether x is infinite.", |it| classify(it, |size, infinity, _| size.equals(infinity))),
    row(FLOATS, "intn isnan(gentype x)",
        "Whether x is a NaN.", |it| classify(it, exceeds_infinity)),
    row(FLOATS, "intn isnormal(gentype x)",
        "Whether x is finite, and neither zero nor subnormal.",
        |it| classify(it, |size, infinity, least| size.minus(least).below(infinity - least))),
    row(FLOATS, "intn isordered(gentype x, gentype y)",
        "Whether neither is a NaN.", |it| from_truth(not(unordered(it)), it.lane())),
    row(FLOATS, "intn isunordered(gentype x, gentype y)",
        "Whether either is a NaN.", |it| from_truth(unordered(it), it.lane())),
    row(FLOATS, "intn signbit(gentype x)",
        "Whether the sign bit is set, as it is in -0.",
        |it| from_truth(top_bit(it.args.remove(0).bits_as(it.lane().signed())), it.lane())),
    row(SIGNED, "int any(gentype x)",
        "Whether the top bit of any lane is set.", |it| across(it, MathOp::Any)),
    row(SIGNED, "int all(gentype x)",
        "Whether the top bit of every lane is set.", |it| across(it, MathOp::All)),
    row(NUMBERS, "gentype bitselect(gentype a, gentype b, gentype mask)",
        "Each bit from b where the mask's is set, else from a.", bitselect),
    row(NUMBERS, "gentype select(gentype a, gentype b, igentype c)",
        "b where c is true, else a. In a vector, true is the top bit.", select),
    row(NUMBERS, "gentype select(gentype a, gentype b, ugentype c)", "", select),
    row(SHUFFLED, "gentypen shuffle(gentype x, maskn mask)",
        "The lanes of x that the mask numbers.", shuffle),
    row(SHUFFLED, "gentypen shuffle2(gentype x, gentype y, maskn mask)",
        "The lanes that the mask numbers, counting through x and then y.", shuffle),
];

fn compare(call: &mut Call, op: BinaryOp) -> Expr {
    let [x, y] = call.take();
    from_truth(folded(x.binary(op, y)), call.lane())
}

fn less_or_greater(call: &mut Call) -> Expr {
    from_truth(call.formula(["x", "y"], |_, [x, y]| (&x).below(&y).or(x.above(y))), call.lane())
}

/// Gets the bits of `|x|`, of infinity and of the least normal number.
type BitTest = fn(Expr, i128, i128) -> Expr;

fn exceeds_infinity(size: Expr, infinity: i128, _: i128) -> Expr {
    size.above(infinity)
}

/// Tests the bits, because a driver may assume that there are no NaNs and infinities.
fn test_bits(call: &mut Call, stem: &str, x: Expr, test: BitTest) -> Expr {
    let lane = lane_of(x.ty);
    let infinity = i128::from(lane.bits_of(f64::INFINITY));
    call.function(&format!("{stem}_{}", suffix(x.ty)), &["x"], vec![x], |call| {
        let size = call.args.remove(0).bits_as(lane.unsigned()).and(lane.signed().greatest());
        test(size, infinity, infinity & -infinity)
    })
}

/// In `Bool` lanes.
pub(super) fn is_nan(call: &mut Call, x: Expr) -> Expr {
    test_bits(call, "isnan", x, exceeds_infinity)
}

fn classify(call: &mut Call, test: BitTest) -> Expr {
    let [x] = call.take();
    from_truth(test_bits(call, call.name, x, test), call.lane())
}

fn unordered(call: &mut Call) -> Expr {
    let [x, y] = call.take();
    is_nan(call, x).or(is_nan(call, y))
}

fn across(call: &mut Call, op: MathOp) -> Expr {
    let lanes = top_bit(call.args.remove(0));
    from_truth(if call.ty.lanes() == 1 { lanes } else { math(op, [lanes]) }, I32)
}

fn bitselect(call: &mut Call) -> Expr {
    call.formula(["a", "b", "mask"], |call, args| {
        let lane = call.lane();
        let [a, b, mask] =
            args.map(|it| if lane.is_float() { it.bits_as(lane.unsigned()) } else { it });
        a.and((&mask).inverted()).or(b.and(mask)).bits_as(lane)
    })
}

fn select(call: &mut Call) -> Expr {
    let [a, b, c] = call.take();
    if c.ty.lanes() == 1 { is_nonzero(c) } else { top_bit(c) }.select(b, a)
}

fn shuffle(call: &mut Call) -> Expr {
    let (width, mask) = (call.ty.lanes(), call.args.len() - 1);
    let Some(picks) = call.cx.constant(&call.args[mask]).and_then(|mask| eval::lanes(&mask)) else {
        return shuffle_at_run_time(call);
    };
    let picks: Vec<u8> = picks.iter().map(|&pick| pick as u8 % (width * mask as u8)).collect();
    if mask == 1 {
        return call.args.remove(0).swizzle(&picks);
    }
    let sources = call.take::<2>().map(|source| call.cx.reusable(source, "lanes"));
    gather(picks.iter().map(|pick| sources[usize::from(pick / width)].clone().lane(pick % width)))
}

fn shuffle_at_run_time(call: &mut Call) -> Expr {
    let args = std::mem::take(&mut call.args);
    let params: &[&str] = if args.len() == 2 { &["x", "mask"] } else { &["x", "y", "mask"] };
    let (width, count) = (i128::from(call.ty.lanes()), args[args.len() - 1].ty.lanes());
    let name = format!("{}_{}_to_{count}", call.name, suffix(call.ty));
    call.function(&name, params, args, |call| {
        let (mask, element) =
            (call.args.remove(params.len() - 1), clport_ir::TypeId::scalar(call.lane()));
        gather((0..count).map(|at| {
            let pick = mask.clone().lane(at).to(U32);
            let from = |source: &Expr| source.clone().index((&pick).and(width - 1), element);
            match &call.args[..] {
                [x, y] => (&pick).and(width).equals(0).select(from(x), from(y)),
                sources => from(&sources[0]),
            }
        }))
    })
}
