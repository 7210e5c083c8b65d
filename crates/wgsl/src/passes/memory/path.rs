//! Finds the members and elements that an offset names in an object of a given type.

use super::offset::Offset;
use clport_ir::*;

pub enum Step<I> {
    Field(u32, TypeId),
    /// A multiple of the element's size.
    Element(Offset<I>, TypeId),
    Lane(Offset<I>, TypeId),
}

/// Whether a place of type `stored` can serve as one of type `wanted`. An integer's bits never travel
/// as a float, which a device may change.
fn serves(stored: TypeId, wanted: TypeId) -> bool {
    stored == wanted
        || words_of(wanted) == Some(stored)
        || matches!((stored.lane(), wanted.lane()), (Some(a), Some(b))
            if a.is_integer() && b != Scalar::Bool && a.size() == b.size() && stored.lanes() == wanted.lanes())
}

/// The vector of words that a vector of narrower lanes fills.
pub fn words_of(ty: TypeId) -> Option<TypeId> {
    let (size, lanes) = (ty.lane()?.size(), u32::from(ty.lanes()));
    (size < 4 && size * lanes >= 8).then(|| TypeId::vector(Scalar::U32, (size * lanes / 4) as u8))
}

/// `None` unless the access provably is one whole part of the object.
pub fn resolve<I>(
    types: &Types,
    object: TypeId,
    mut offset: Offset<I>,
    wanted: TypeId,
) -> Option<Vec<Step<I>>> {
    let (mut ty, mut steps) = (object, Vec::new());
    while !(offset.terms.is_empty() && offset.constant == 0 && serves(ty, wanted)) {
        ty = match types[ty] {
            Type::Array(element, _) => {
                steps.push(Step::Element(
                    take_multiples(&mut offset, types.size(element))?,
                    element,
                ));
                element
            }
            Type::Vector(lane, lanes)
                if offset.constant < (u32::from(lanes) * lane.size()).into() =>
            {
                steps.push(Step::Lane(
                    take_multiples(&mut offset, lane.size())?,
                    TypeId::scalar(lane),
                ));
                TypeId::scalar(lane)
            }
            Type::Record(id) => {
                let fields = &types.records[id].fields;
                let index = fields.partition_point(|field| {
                    i64::from(field.offset) + i64::from(types.size(field.ty)) <= offset.constant
                });
                let field =
                    fields.get(index).filter(|field| i64::from(field.offset) <= offset.constant)?;
                offset.constant -= i64::from(field.offset);
                steps.push(Step::Field(index as u32, field.ty));
                field.ty
            }
            _ => return None,
        };
        let reach: Option<u64> = offset
            .terms
            .iter()
            .map(|term| Some(u64::from(term.count? - 1) * u64::from(term.scale)))
            .sum();
        if offset.constant.unsigned_abs() + reach? + u64::from(types.size(wanted))
            > types.size(ty).into()
        {
            return None;
        }
    }
    Some(steps)
}

/// Moves the whole multiples of `size` out of `offset`.
fn take_multiples<I>(offset: &mut Offset<I>, size: u32) -> Option<Offset<I>> {
    let rest = offset.constant.checked_rem_euclid(size.into())?;
    let is_multiple = |term: &mut super::offset::Term<I>| {
        term.scale.is_multiple_of(size)
            || term.count.is_none() && term.step().is_multiple_of(size.into())
    };
    let terms = offset.terms.extract_if(.., is_multiple).collect();
    Some(Offset { terms, constant: std::mem::replace(&mut offset.constant, rest) - rest })
}

pub fn follow(types: &Types, object: Expr, steps: Vec<Step<Expr>>) -> Expr {
    steps.into_iter().fold(object, |place, step| match step {
        Step::Field(index, ty) => place.field(index, ty),
        Step::Element(offset, ty) | Step::Lane(offset, ty) => {
            place.index(offset.in_units(types.size(ty)), ty)
        }
    })
}
