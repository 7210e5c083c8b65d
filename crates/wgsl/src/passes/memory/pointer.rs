//! Pointer values: from the integers that stand for them, and back.

use super::offset::{
    Base, Offset, Split, factor_of, gcd, pointee_size, split_place, split_pointer,
};
use super::pointees::{Form, Pointees, Target};
use super::rewrite::Rewriter;
use crate::ir_ext::{by, not};
use clport_ir::{BinaryOp::*, *};

pub struct Address {
    pub origin: Origin,
    pub offset: Offset,
}

pub enum Origin {
    Object(Target),
    /// A tagged address, and what it may be.
    Flat(Expr, Pointees),
}

impl Form {
    pub fn ty(self) -> Option<TypeId> {
        match self {
            Form::Fixed(..) => None,
            Form::Index { .. } => Some(TypeId::I32),
            Form::Flat => Some(TypeId::U32),
        }
    }
}

impl Rewriter<'_> {
    pub fn form(&self, pointees: &Pointees, pointer: TypeId) -> Form {
        pointees.form(&self.unit.module, pointee_size(&self.unit.module.types, pointer))
    }

    /// Of a place that is loaded or stored.
    pub fn place(&mut self, place: &Expr) -> Address {
        let whole = place.root();
        let (base, mut outer) = split_place(&self.unit.module, place);
        let (_, start) = split_place(&self.unit.module, whole);
        let terms = outer.terms.split_off(start.terms.len());
        let within = Offset { terms, constant: outer.constant.wrapping_sub(start.constant) };
        let address = self.address((base, start));
        // A member asks no more of the address than its own type does, as on a native driver.
        let address =
            self.aligned_for(address, if whole.ty.lane().is_some() { whole.ty } else { place.ty });
        Address { offset: address.offset.then(within.map(|index| self.value(index))), ..address }
    }

    pub fn pointer(&mut self, pointer: &Expr) -> Address {
        self.address(split_pointer(&self.unit.module, pointer))
    }

    fn address(&mut self, (base, offset): Split) -> Address {
        let object = |target| Address { origin: Origin::Object(target), offset: Offset::at(0) };
        let start = match base {
            Base::Var(var, ty) => object(Target::Private(var, ty)),
            Base::Global(id) => object(Target::Global(id)),
            Base::Pointer(source) => self.decode(source),
        };
        let offset = self.facts.refined(offset);
        Address { offset: start.offset.then(offset.map(|index| self.value(index))), ..start }
    }

    fn decode(&mut self, source: &Expr) -> Address {
        let pointees = self.facts.pointees(&self.unit.module, self.instance, source);
        let form = self.form(&pointees, source.ty);
        let (target, offset) = match form {
            Form::Fixed(target, at) => (target, Offset::at(at)),
            Form::Index { target, unit, residue } => {
                let mut offset = Offset::scaled(self.integer(source, form), unit).plus(residue);
                let step = gcd(pointees.stride.into(), pointees.residue.abs_diff(residue));
                offset.terms[0].factor = factor_of((step / u64::from(unit)).trailing_zeros());
                (target, offset)
            }
            Form::Flat => {
                self.check_provenance(source, &pointees);
                return Address {
                    origin: Origin::Flat(self.integer(source, form), pointees),
                    offset: Offset::at(0),
                };
            }
        };
        Address { origin: Origin::Object(target), offset }
    }

    /// The integer that stands for a pointer with no arithmetic on top.
    fn integer(&mut self, source: &Expr, form: Form) -> Expr {
        let ty = form.ty().unwrap_or(TypeId::U32);
        let value =
            match (&source.kind, self.facts.register(&self.unit.module, self.instance, source)) {
                (_, Some(var)) => Expr::var(var, ty),
                (ExprKind::Zero, _) => Expr::zero(ty),
                (ExprKind::Select(condition, yes, no), _) => {
                    let [yes, no] =
                        [yes, no].map(|arm| self.encoded(arm, form).unwrap_or(Expr::zero(ty)));
                    self.value(condition).select(yes, no)
                }
                (ExprKind::Call(function, arguments), _) => {
                    let (function, arguments) = self.call(*function, arguments);
                    Expr::new(ExprKind::Call(function, arguments), ty)
                }
                (ExprKind::Unary(UnaryOp::Within(space), pointer), _) => {
                    self.if_within(*space, pointer, form)
                }
                (ExprKind::Convert(number), _) => self.value(number).convert(ty),
                _ => self.read(source).convert(ty),
            };
        value.at(source.span)
    }

    /// The integer for `pointer` in `form`, if that has one.
    pub fn encoded(&mut self, pointer: &Expr, form: Form) -> Option<Expr> {
        form.ty()?;
        let address = self.pointer(pointer);
        Some(match (form, &address.origin) {
            (Form::Index { unit, residue, .. }, Origin::Object(_)) => {
                address.offset.plus(-residue).in_units(unit).convert(TypeId::I32)
            }
            // Only a pointer that was never set has less known of it than its destination.
            (Form::Index { .. }, Origin::Flat(..)) => Expr::i32(0),
            _ => self.flatten(address),
        })
    }

    pub fn flatten(&self, address: Address) -> Expr {
        let offset = match address.origin {
            Origin::Object(target) => address.offset.plus(self.base_of(target)),
            Origin::Flat(start, _) => Offset::scaled(start, 1).then(address.offset),
        };
        let unsigned = offset.map(|index| index.clone().convert(TypeId::U32));
        unsigned.in_units(1).convert(TypeId::U32)
    }

    pub fn base_of(&self, target: Target) -> i64 {
        match target {
            Target::Global(id) => self.tags.get(&id).map_or(0, |tag| tag.base()),
            Target::Private(..) => 0,
        }
    }

    /// A comparison or difference of two pointers.
    pub fn relate(&mut self, op: BinaryOp, left: &Expr, right: &Expr, result: TypeId) -> Expr {
        let size = pointee_size(&self.unit.module.types, left.ty);
        let (a, b) = (self.pointer(left), self.pointer(right));
        let is_null = |origin: &Origin| matches!(origin, Origin::Flat(_, pointees) if pointees.targets.is_empty());
        let (a, b, unit) = match (&a.origin, &b.origin) {
            (Origin::Object(x), Origin::Object(y)) if x == y => {
                let parts = [
                    a.offset.stride(),
                    b.offset.stride(),
                    a.offset.constant.unsigned_abs(),
                    b.offset.constant.unsigned_abs(),
                ];
                let unit = parts.into_iter().fold(size.into(), gcd) as u32;
                (
                    a.offset.in_units(unit).convert(TypeId::I32),
                    b.offset.in_units(unit).convert(TypeId::I32),
                    unit,
                )
            }
            (Origin::Object(_), other) | (other, Origin::Object(_))
                if matches!(op, Equal | NotEqual)
                    && (is_null(other) || matches!(other, Origin::Object(_))) =>
            {
                let same = Expr::bool(false);
                return if op == Equal { same } else { not(same) };
            }
            _ => (self.flatten(a), self.flatten(b), 1),
        };
        if op.is_comparison() {
            return a.binary(op, b);
        }
        by(a.binary(Subtract, b).convert(TypeId::I32), Divide, (size / unit).into()).convert(result)
    }
}
