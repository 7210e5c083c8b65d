//! What each operation must not know of its operands.

use super::chosen::Chosen;
use super::graph::{Graph, Kind, Operand, Operation, ValueId};
use super::likeness::Likeness;
use crate::analysis::Site;
use crate::ir_ext::is_float;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::{FxHashMap, FxHashSet};
use traits::*;

/// What a driver could make use of, were it to know it of a value. A set of them is a `u8`.
mod traits {
    pub const SUM: u8 = 1;
    /// A product or a quotient.
    pub const PRODUCT: u8 = 2;
    /// The result of any other operation on floats.
    pub const OTHER: u8 = 4;
    /// It was an integer.
    pub const WHOLE: u8 = 8;
    pub const ZERO: u8 = 16;
    /// A NaN, an infinity, or the number next to one.
    pub const WILD: u8 = 32;
    /// A constant whose inverse would be rounded.
    pub const UNEVEN: u8 = 64;
    pub const COMPUTED: u8 = SUM | PRODUCT | OTHER;
    pub const ANY_CONSTANT: u8 = ZERO | WILD | UNEVEN;
    /// What no operand of arithmetic may show.
    pub const USUAL: u8 = COMPUTED | ZERO | WILD;
}

/// The expressions to wrap in each guard.
#[derive(Default)]
pub struct Guards {
    pub opaque: FxHashSet<Site>,
    /// With how many times: of three operands that are alike, the last needs two.
    pub distinct: FxHashMap<Site, usize>,
}

/// Of all the floats in a literal.
pub fn traits_of(types: &Types, literal: &Expr) -> u8 {
    let mut all = 0;
    literal.walk(&mut |part| {
        all |= match (&part.kind, part.ty.lane(), types[part.ty]) {
            (ExprKind::Constant(bits), Some(scalar), _) if scalar.is_float() => {
                let size = scalar.float_value(*bits).abs();
                let greatest = if scalar == Scalar::F64 { f64::MAX } else { f32::MAX.into() };
                match size {
                    0.0 => ZERO,
                    _ if size.is_nan() || size >= greatest => WILD,
                    _ if size.to_bits().trailing_zeros() < 52 || !(1e-30..1e30).contains(&size) => {
                        UNEVEN
                    }
                    _ => 0,
                }
            }
            (ExprKind::Construct(parts), _, Type::Array(_, len)) if parts.len() < len as usize => {
                ZERO
            }
            (ExprKind::Zero, ..) => ZERO,
            _ => 0,
        }
    });
    all
}

pub fn guards(graph: &Graph) -> Guards {
    let mut rules =
        Rules { graph, unwanted: Vec::new(), guards: Guards::default(), chosen: Chosen::of(graph) };
    graph.operations.iter().for_each(|operation| rules.operation(operation));
    graph.calls.iter().for_each(|operands| rules.built_in(operands));
    let Rules { mut unwanted, mut guards, .. } = rules;
    let mut hidden = vec![0; graph.values.len()];
    while let Some((id, traits)) = unwanted.pop() {
        let (value, fresh) = (&graph.values[id], traits & !hidden[id.index()]);
        hidden[id.index()] |= traits;
        if fresh != 0 && fresh & shown_by(graph, id) != 0 {
            guards.opaque.extend(value.site);
        }
        if fresh != 0 && value.kind.passes_on() {
            unwanted.extend(value.inputs.iter().map(|&input| (input, fresh)));
        }
    }
    guards
}

/// The traits that a driver sees in this value itself.
fn shown_by(graph: &Graph, id: ValueId) -> u8 {
    let value = &graph.values[id];
    let may_be_known = || {
        let is_plain = |kind: &Kind| matches!(kind, Kind::Load(_) | Kind::Unknown | Kind::Opaque);
        let sources = graph.sources(value.inputs[0], None);
        sources.is_none_or(|all| all.iter().any(|it| !is_plain(&graph.values[it.value].kind)))
    };
    match value.kind {
        Kind::Sum => SUM,
        Kind::Product => PRODUCT,
        Kind::Computed => OTHER,
        Kind::Constant(traits) => traits,
        Kind::Whole => WHOLE | if may_be_known() { ANY_CONSTANT } else { 0 },
        Kind::Bits if may_be_known() => ANY_CONSTANT,
        _ => 0,
    }
}

struct Rules<'a> {
    graph: &'a Graph<'a>,
    /// Values, each with the traits that some user must not see.
    unwanted: Vec<(ValueId, u8)>,
    guards: Guards,
    chosen: Chosen<'a>,
}

impl<'a> Rules<'a> {
    fn hide(&mut self, operands: &[Operand], traits: u8) {
        self.unwanted.extend(operands.iter().map(|operand| (operand.1, traits)));
    }

    fn are_alike(&self, a: Operand, b: Operand) -> bool {
        Likeness::new(self.graph).are_alike(a, b)
    }

    fn part_if(&mut self, needed: bool, operand: Operand) {
        self.guards.distinct.extend(needed.then_some((Site::of(operand.0), 1)));
    }

    fn operation(&mut self, Operation { expr, operands }: &Operation<'a>) {
        let on_floats = operands.iter().any(|operand| is_float(operand.0));
        match (&expr.kind, &operands[..]) {
            // A test of a result's bits, as in `isnan`, could be answered from how it was made.
            (ExprKind::Binary(..), _) if !on_floats => self.hide(operands, COMPUTED),
            (ExprKind::Call(..), _) => self.built_in(operands),
            _ if !on_floats => {}
            (ExprKind::Binary(op @ (Add | Subtract), ..), &[a, b]) => self.sum(*op, a, b),
            (ExprKind::Binary(Multiply, ..) | ExprKind::Math(MathOp::Dot, _), _) => {
                self.hide(operands, USUAL)
            }
            (ExprKind::Binary(Divide, ..), &[a, b]) => {
                self.hide(operands, USUAL);
                self.hide(&[b], UNEVEN);
                self.part_if(self.are_alike(a, b), b);
            }
            // `legalize` tests the bits instead.
            (ExprKind::Binary(Equal | NotEqual, ..), &[a, b]) if a.0 == b.0 => {
                self.hide(operands, COMPUTED)
            }
            (ExprKind::Binary(..), &[a, b]) => self.comparison(a, b),
            (ExprKind::Math(MathOp::Mad | MathOp::Fma, _), &[a, b, c]) => {
                self.hide(operands, USUAL);
                self.part_if(self.are_alike(a, c) || self.are_alike(b, c), c);
            }
            // `-(a - b)` would become `b - a`, whose zero has the other sign.
            (ExprKind::Unary(..), _) => self.hide(operands, SUM),
            (ExprKind::Math(MathOp::Sqrt | MathOp::InverseSqrt, _), _) => {
                self.hide(operands, PRODUCT | OTHER | WILD)
            }
            (ExprKind::Math(MathOp::Min | MathOp::Max | MathOp::Clamp, _), _) => {
                self.hide(operands, WILD)
            }
            (ExprKind::Convert(_), _) if is_float(expr) => self.hide(operands, COMPUTED | WHOLE),
            (ExprKind::Convert(_), _) => self.hide(operands, WHOLE),
            _ => {}
        }
    }

    /// The driver will see its code too.
    fn built_in(&mut self, operands: &[Operand]) {
        self.hide(operands, USUAL);
        let floats: Vec<_> =
            operands.iter().copied().filter(|operand| is_float(operand.0)).collect();
        for (at, &operand) in floats.iter().enumerate() {
            if floats[..at].iter().any(|&other| self.are_alike(other, operand)) {
                self.guards.distinct.insert(Site::of(operand.0), at);
            }
        }
    }

    fn sum(&mut self, op: BinaryOp, a: Operand<'a>, b: Operand<'a>) {
        let (left, right) = (self.factors(a), self.factors(b));
        // `x * y + x * z` would become `x * (y + z)`.
        let shares = |these: &[Operand], those: &[Operand]| {
            let is_constant =
                |it: &Operand| matches!(self.graph.values[it.1].kind, Kind::Constant(_));
            let same = |x: &Operand, y: &Operand| match is_constant(x) && is_constant(y) {
                true => is_same_size(x.0, y.0),
                false => self.are_alike(*x, *y),
            };
            these.iter().any(|x| those.iter().any(|y| same(x, y)))
        };
        match (left, right) {
            (Some(left), Some(right)) if shares(&left, &right) => self.hide(&[b], PRODUCT),
            (Some(_), Some(_)) => {}
            (Some(factors), None) | (None, Some(factors)) => {
                let other = if left.is_some() { b } else { a };
                self.part_if(shares(&factors, &[other]), other);
                self.hide(&[other], USUAL);
            }
            (None, None) => {
                let mut likeness = Likeness::new(self.graph);
                let cancels =
                    if op == Add { likeness.are_opposite(a, b) } else { likeness.are_alike(a, b) };
                self.part_if(cancels, b);
                self.hide(&[a, b], USUAL);
            }
        }
    }

    /// Of a product that is written here, and so may be fused.
    fn factors(&self, (expr, value): Operand<'a>) -> Option<[Operand<'a>; 2]> {
        let inputs = &self.graph.values[value].inputs;
        match &expr.kind {
            ExprKind::Unary(UnaryOp::Negate, product) => self.factors((product, inputs[0])),
            ExprKind::Binary(Multiply, a, b) => Some([(a, inputs[0]), (b, inputs[1])]),
            _ => None,
        }
    }

    /// A choice between its own operands would become `min`, `max` or `abs`, which drop a NaN or a sign.
    fn comparison(&mut self, a: Operand, b: Operand) {
        self.hide(&[a, b], COMPUTED | WILD);
        let chooses = [a, b].iter().any(|operand| self.chosen.includes(operand.1));
        self.part_if(
            chooses || self.are_alike(a, b),
            if a.0.as_constant().is_some() { a } else { b },
        );
    }
}

fn is_same_size(a: &Expr, b: &Expr) -> bool {
    let sizes = |it: &Expr| {
        let scalar = it.ty.lane()?;
        Some(eval::lanes(it)?.into_iter().map(|bits| bits & scalar.mask() >> 1).collect::<Vec<_>>())
    };
    sizes(a).zip(sizes(b)).is_none_or(|(a, b)| a.iter().any(|lane| b.contains(lane)))
}
