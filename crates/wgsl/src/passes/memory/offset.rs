//! An address as a base and a sum of scaled indices.

use crate::ir_ext::by;
use clport_ir::{BinaryOp::*, *};

const MOST_FACTOR: u32 = 128;

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// `constant + Σ index * scale`, in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Offset<I = Expr> {
    pub terms: Vec<Term<I>>,
    pub constant: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term<I> {
    pub index: I,
    pub scale: u32,
    /// The index is known to be a multiple of this.
    pub factor: u32,
    /// The index is known to be below this, because it indexes an array.
    pub count: Option<u32>,
}

impl<I> Term<I> {
    pub fn step(&self) -> u64 {
        u64::from(self.scale) * u64::from(self.factor)
    }
}

impl<I> Offset<I> {
    pub fn at(constant: i64) -> Self {
        Offset { terms: Vec::new(), constant }
    }

    pub fn scaled(index: I, scale: u32) -> Self {
        Offset { terms: vec![Term { index, scale, factor: 1, count: None }], constant: 0 }
    }

    pub fn plus(mut self, bytes: i64) -> Self {
        self.constant = self.constant.wrapping_add(bytes);
        self
    }

    pub fn then(mut self, other: Self) -> Self {
        match self.terms.is_empty() {
            true => self.terms = other.terms,
            false => self.terms.extend(other.terms),
        }
        self.plus(other.constant)
    }

    /// The least change that the indices can make; 0 if there are none.
    pub fn stride(&self) -> u64 {
        self.terms.iter().map(Term::step).fold(0, gcd)
    }

    pub fn is_multiple_of(&self, unit: u32) -> bool {
        gcd(self.stride(), self.constant.unsigned_abs()).is_multiple_of(unit.into())
    }

    pub fn map<J>(&self, mut change: impl FnMut(&I) -> J) -> Offset<J> {
        let term = |t: &Term<I>| Term {
            index: change(&t.index),
            scale: t.scale,
            factor: t.factor,
            count: t.count,
        };
        Offset { terms: self.terms.iter().map(term).collect(), constant: self.constant }
    }
}

impl Offset {
    /// The offset divided by `unit`, rounded down, in the type of its first index.
    pub fn in_units(self, unit: u32) -> Expr {
        // An unsigned index may be a step back, and is then right only as a part of the sum.
        let needs_sum = |term: &Term<Expr>| {
            let divisor = unit / gcd(term.scale.into(), unit.into()) as u32;
            term.index.ty == TypeId::U32 && divisor > 1 && !has_multiplier(&term.index, divisor)
        };
        let is_sum = self.terms.len() > 1 || self.constant != 0;
        if !self.is_multiple_of(unit) || is_sum && self.terms.iter().any(needs_sum) {
            let scales = self.terms.iter().map(|term| term.scale.into());
            let common = scales.chain([self.constant.unsigned_abs()]).fold(unit.into(), gcd) as u32;
            return divide(self.in_units(common), unit / common);
        }
        let ty = self.terms.first().map_or(TypeId::I32, |term| term.index.ty);
        let terms = self.terms.into_iter().map(|term| {
            let common = gcd(term.scale.into(), unit.into()) as u32;
            let index = divide_exactly(term.index, unit / common).convert(ty);
            if term.scale == common {
                index
            } else {
                by(index, Multiply, (term.scale / common).into())
            }
        });
        let constant = self.constant / i64::from(unit);
        match terms.reduce(|sum, term| sum.binary(Add, term)) {
            None => Expr::i32(constant as i32),
            Some(sum) if constant == 0 => sum,
            Some(sum) => {
                by(sum, if constant < 0 { Subtract } else { Add }, constant.unsigned_abs())
            }
        }
    }
}

pub fn divide(value: Expr, divisor: u32) -> Expr {
    match divisor {
        1 => value,
        _ if divisor.is_power_of_two() => by(value, ShiftRight, divisor.ilog2().into()),
        _ => by(value, Divide, divisor.into()),
    }
}

/// Whether `value` is a product with a constant that `divisor` divides.
fn has_multiplier(value: &Expr, divisor: u32) -> bool {
    let ExprKind::Binary(Multiply, a, b) = &value.kind else { return false };
    a.as_integer().or(b.as_integer()).is_some_and(|known| known % i128::from(divisor) == 0)
}

/// `value` is a multiple of `divisor`.
fn divide_exactly(mut value: Expr, divisor: u32) -> Expr {
    if has_multiplier(&value, divisor)
        && let ExprKind::Binary(_, a, b) = &mut value.kind
    {
        let factor = if a.as_constant().is_some() { a } else { b };
        let known = factor.as_integer().unwrap_or(0);
        **factor = Expr::constant(factor.ty, (known / i128::from(divisor)) as u64);
        return value;
    }
    divide(value, divisor)
}

/// What divides a number that ends in so many zero bits, as far as any type needs.
pub fn factor_of(zeros: u32) -> u32 {
    1 << zeros.min(MOST_FACTOR.ilog2())
}

/// A power of two that divides `index`. Only those survive wrapping.
fn known_factor(index: &Expr) -> u32 {
    let factor = match &index.kind {
        ExprKind::Constant(bits) => factor_of(bits.trailing_zeros()),
        ExprKind::Binary(Multiply, a, b) => known_factor(a) * known_factor(b),
        ExprKind::Binary(Add | Subtract, a, b) => known_factor(a).min(known_factor(b)),
        ExprKind::Binary(And, a, b) => known_factor(a).max(known_factor(b)),
        ExprKind::Binary(ShiftLeft, a, b) => {
            known_factor(a) << b.as_constant().filter(|&n| n < 8).unwrap_or(0)
        }
        ExprKind::Convert(a) => known_factor(a),
        _ => 1,
    };
    if index.ty.lane().is_some_and(Scalar::is_integer) { factor.min(MOST_FACTOR) } else { 1 }
}

/// Where an address starts from.
#[derive(Clone, Copy, PartialEq)]
pub enum Base<'a> {
    Var(VarId, TypeId),
    Global(GlobalId),
    /// A pointer that is read, returned, chosen, or made from an integer.
    Pointer(&'a Expr),
}

pub type Split<'a> = (Base<'a>, Offset<&'a Expr>);

pub fn split_place<'a>(module: &Module, place: &'a Expr) -> Split<'a> {
    match &place.kind {
        ExprKind::Var(var) => (Base::Var(*var, place.ty), Offset::at(0)),
        ExprKind::Global(global) => (Base::Global(*global), Offset::at(0)),
        ExprKind::Deref(pointer) => split_pointer(module, pointer),
        ExprKind::Field(whole, field) => {
            let (base, offset) = split_place(module, whole);
            let at = module
                .types
                .record(whole.ty)
                .map_or(0, |record| record.fields[*field as usize].offset);
            (base, offset.plus(at.into()))
        }
        ExprKind::Index(whole, index) => {
            let count = match module.types[whole.ty] {
                Type::Array(_, len) => Some(len).filter(|&len| len > 1),
                _ => Some(whole.ty.lanes().into()),
            };
            step(split_place(module, whole), index, module.types.size(place.ty), count)
        }
        _ => (Base::Pointer(place), Offset::at(0)),
    }
}

pub fn split_pointer<'a>(module: &Module, pointer: &'a Expr) -> Split<'a> {
    match &pointer.kind {
        ExprKind::AddressOf(place) => split_place(module, place),
        ExprKind::Offset(from, index) => {
            step(split_pointer(module, from), index, pointee_size(&module.types, from.ty), None)
        }
        ExprKind::Convert(from) | ExprKind::Unary(UnaryOp::Volatile, from)
            if module.types.pointee(from.ty).is_some() =>
        {
            split_pointer(module, from)
        }
        _ => (Base::Pointer(pointer), Offset::at(0)),
    }
}

pub fn pointee_size(types: &Types, pointer: TypeId) -> u32 {
    types.pointee(pointer).map_or(1, |(_, pointee)| types.size(pointee).max(1))
}

fn step<'a>(
    (base, mut offset): Split<'a>,
    index: &'a Expr,
    scale: u32,
    count: Option<u32>,
) -> Split<'a> {
    match index.as_constant() {
        // Addresses wrap at 32 bits, so a huge unsigned index is a step back.
        Some(bits) => offset = offset.plus(i64::from(bits as i32) * i64::from(scale)),
        None if scale == 0 => {}
        None => offset.terms.push(Term { index, scale, factor: known_factor(index), count }),
    }
    (base, offset)
}
