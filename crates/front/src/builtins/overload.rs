//! Choosing an overload as clang does: the one that no argument fits worse than any other.

use super::names::Suffixes;
use super::signature::{Overload, Param, Slot};
use super::{Builtin, image, mismatch};
use crate::context::{Context, Lowered};
use crate::types::{Qualified, Ty};
use crate::value::Value;
use clport_ir::image::ImageAccess;
use clport_ir::{Scalar, Space, TypeId};
use clport_syntax::ast::Ident;

pub struct Candidate {
    pub row: &'static Builtin,
    pub gentype: TypeId,
    pub params: Vec<Ty>,
    fits: Vec<Fit>,
}

/// How well an argument suits a parameter; less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Promoted,
    Converted,
    Splat,
    OtherPointee,
}

pub fn resolve(
    cx: &mut Context,
    name: &Ident,
    overloads: &'static [Overload],
    suffixes: Suffixes,
    arguments: &[Value],
) -> Lowered<Candidate> {
    let given: Vec<Ty> = arguments.iter().map(|argument| as_on_a_driver(name, argument)).collect();
    let rivals = match best(candidates(cx, overloads, suffixes, &given)) {
        Ok(chosen) => return Ok(chosen),
        Err(rivals) if rivals.is_empty() => {
            return Err(mismatch::no_overload(cx, name, overloads, arguments));
        }
        Err(rivals) => rivals,
    };
    if let Some(widened) = with_wide_addresses(cx, &given)
        && let Ok(chosen) = best(candidates(cx, overloads, suffixes, &widened))
    {
        return Ok(chosen);
    }
    let has_double = rivals.iter().any(|rival| rival.gentype.lane() == Some(Scalar::F64));
    if has_double && let Some(narrowed) = without_doubles(arguments) {
        let mut singles = candidates(cx, overloads, suffixes, &narrowed);
        singles.retain(|candidate| candidate.gentype.lane() != Some(Scalar::F64));
        if let Ok(chosen) = best(singles) {
            mismatch::warn_of_doubles(cx, name, arguments);
            return Ok(chosen);
        }
    }
    Err(mismatch::ambiguous(cx, name, &rivals, arguments))
}

/// A `size_t` has 64 bits there, which `clz` or `as_uint2` can tell, and `min` cannot.
fn as_on_a_driver(name: &Ident, argument: &Value) -> Ty {
    let is_blind =
        matches!(&*name.name, "min" | "max" | "clamp") || name.name.starts_with("convert_");
    match argument.ty.as_scalar() {
        Some(lane) if argument.width.is_address_sized() && lane.is_integer() && !is_blind => {
            Ty::scalar(Scalar::integer(8, lane.is_signed()))
        }
        _ => argument.ty,
    }
}

/// `min(get_global_id(0), 1UL)` is exact on a 64-bit driver, so it must pass at 32 bits too.
fn with_wide_addresses(cx: &Context, given: &[Ty]) -> Option<Vec<Ty>> {
    let size = |ty: &Ty| ty.as_scalar().filter(|it| it.is_integer()).map(Scalar::size);
    let widen = |ty: &Ty| match ty.as_scalar() {
        Some(lane) if size(ty) == Some(4) => Ty::scalar(Scalar::integer(8, lane.is_signed())),
        _ => *ty,
    };
    let applies = cx.module.types.address_size == 4 && given.iter().any(|ty| size(ty) == Some(8));
    applies.then(|| given.iter().map(widen).collect())
}

/// The types on a device with no `double`, if the call would compile there.
fn without_doubles(arguments: &[Value]) -> Option<Vec<Ty>> {
    let narrow = |argument: &Value| match argument.ty.lane() {
        Some(Scalar::F64) => argument.expr.as_constant().map(|_| Ty::scalar(Scalar::F32)),
        _ => Some(argument.ty),
    };
    arguments.iter().map(narrow).collect()
}

/// The winner, or all that nothing beats.
fn best(mut all: Vec<Candidate>) -> Result<Candidate, Vec<Candidate>> {
    // As in clang, `atomic_add(uint *, 1)` follows its pointer.
    if all.iter().any(|it| !it.fits.contains(&Fit::OtherPointee)) {
        all.retain(|it| !it.fits.contains(&Fit::OtherPointee));
    }
    let beats = |a: &Candidate, b: &Candidate| {
        a.fits != b.fits && a.fits.iter().zip(&b.fits).all(|(a, b)| a <= b)
    };
    let beaten: Vec<bool> = all.iter().map(|it| all.iter().any(|other| beats(other, it))).collect();
    let mut beaten = beaten.into_iter();
    all.retain(|_| beaten.next() == Some(false));
    if all.len() == 1 { Ok(all.swap_remove(0)) } else { Err(all) }
}

pub fn candidates(
    cx: &mut Context,
    overloads: &'static [Overload],
    suffixes: Suffixes,
    given: &[Ty],
) -> Vec<Candidate> {
    let inner: Vec<Ty> = given.iter().map(|&ty| cx.pointee(ty).map_or(ty, |it| it.ty)).collect();
    let has = |lane| inner.iter().any(|ty| ty.lane() == Some(lane));
    let mut found = Vec::new();
    for overload in overloads.iter().filter(|overload| overload.takes(given.len())) {
        let gentype = overload.row.gentype;
        let width = suffixes.width.unwrap_or_else(|| generic_width(overload, &inner));
        // Most devices have no `half` overloads, so nothing is converted to reach one.
        let lanes = gentype
            .lanes
            .iter()
            .filter(|&&lane| lane != Scalar::F16 || has(lane) || has(Scalar::U16));
        for &lane in lanes.filter(|_| gentype.widths.contains(&width)) {
            let Some(new) = candidate(cx, overload, TypeId::vector(lane, width), given) else {
                continue;
            };
            let is_exact = new.fits.iter().all(|&fit| fit == Fit::Exact);
            if is_exact {
                return vec![new];
            }
            found.extend((lane != Scalar::F16 || has(lane)).then_some(new));
        }
    }
    found
}

impl Overload {
    pub fn takes(&self, count: usize) -> bool {
        count == self.params.len() || (self.is_variadic && count > self.params.len())
    }
}

fn generic_width(overload: &Overload, given: &[Ty]) -> u8 {
    let follows =
        |param: &Param| matches!(param.slot, Slot::Generic | Slot::Integer { .. } | Slot::Ints);
    let generic = overload.params.iter().zip(given).filter(|(param, _)| follows(param));
    generic.filter_map(|(_, ty)| ty.number()).map(TypeId::lanes).max().unwrap_or(1)
}

fn candidate(
    cx: &mut Context,
    overload: &Overload,
    gentype: TypeId,
    given: &[Ty],
) -> Option<Candidate> {
    let (mut params, mut fits) = (Vec::new(), Vec::new());
    for (param, &argument) in overload.params.iter().zip(given) {
        let mut wanted = slot_type(cx, param.slot, gentype, argument, given[0])?;
        let fit = match (param.pointer, cx.pointee(argument)) {
            (None, Some(pointee)) if param.slot == Slot::Pointer => {
                wanted = cx.pointer_to(pointee.in_space(Space::Generic));
                (pointee.space() != Space::Constant).then_some(Fit::Exact)?
            }
            (None, _) => fit(argument, wanted)?,
            (Some(pointer), Some(pointee)) if pointer.spaces.contains(&pointee.space()) => {
                let fit = if pointee.ty == wanted { Fit::Exact } else { Fit::OtherPointee };
                wanted =
                    cx.pointer_to(Qualified { ty: wanted, is_const: pointer.is_const, ..pointee });
                fit
            }
            _ => return None,
        };
        params.push(wanted);
        fits.push(fit);
    }
    Some(Candidate { row: overload.row, gentype, params, fits })
}

fn slot_type(cx: &Context, slot: Slot, gentype: TypeId, argument: Ty, first: Ty) -> Option<Ty> {
    let lane = gentype.lane()?;
    Some(Ty::Number(match (slot, first) {
        (Slot::Generic, _) => gentype,
        (Slot::Lane, _) => TypeId::scalar(lane),
        (Slot::Integer { is_signed }, _) => {
            gentype.with_lane(Scalar::integer(lane.size(), is_signed))
        }
        (Slot::Ints, _) => gentype.with_lane(Scalar::I32),
        (Slot::Mask, _) => argument
            .number()
            .filter(|mask| !matches!(mask.lanes(), 1 | 3))?
            .with_lane(lane.unsigned()),
        (Slot::Fixed(ty), _) => ty,
        (Slot::Size, _) => cx.address_type(false),
        (Slot::Coordinate(lane), Ty::Image(shape, _)) => {
            TypeId::vector(lane, image::coordinates(shape))
        }
        (Slot::Image(wanted), Ty::Image(_, access))
            if wanted.is_none_or(|it| it == access) || access == ImageAccess::ReadWrite =>
        {
            return Some(first);
        }
        (Slot::Coordinate(_) | Slot::Image(_), _) => return None,
        (Slot::Pointer, _) => return argument.is_pointer().then_some(argument),
        (Slot::Event, _) => return Some(Ty::Event),
        (Slot::Sampler, _) => return Some(Ty::Sampler),
    }))
}

fn fit(from: Ty, to: Ty) -> Option<Fit> {
    use Scalar::*;
    Some(match (from.as_scalar(), to.as_scalar()) {
        _ if from == to => Fit::Exact,
        (Some(Bool | I8 | U8 | I16 | U16), Some(I32)) => Fit::Promoted,
        (Some(F16), Some(F32)) | (Some(F32), Some(F64)) => Fit::Promoted,
        (Some(_), Some(_)) => Fit::Converted,
        (Some(_), None) if to.is_vector() => Fit::Splat,
        _ if matches!(to, Ty::Sampler | Ty::Event) && from.is_integer() => Fit::Converted,
        _ if to == Ty::Event && from.is_pointer() => Fit::Converted,
        _ => return None,
    })
}
