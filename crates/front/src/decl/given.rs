//! What an initialiser list gives for each part of an object, and the value made from that.

use crate::context::{Context, Failed, Lowered};
use crate::types::Ty;
use crate::value::Value;
use clport_ir::{Expr, ExprKind, TypeId};
use clport_source::Span;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Given {
    /// An index into the list's values.
    whole: Option<usize>,
    /// These were given after the whole, and replace its parts.
    parts: BTreeMap<u32, Given>,
}

impl Given {
    /// Each step of `path` is a part's index, and whether that is in a union.
    pub fn set(&mut self, path: impl Iterator<Item = (u32, bool)>, value: usize) {
        let target = path.fold(self, |given, (index, in_union)| {
            if in_union {
                given.parts.retain(|&member, _| member == index);
            }
            given.parts.entry(index).or_default()
        });
        *target = Given { whole: Some(value), parts: BTreeMap::new() };
    }

    /// One more than the last part's index.
    pub fn len(&self) -> u32 {
        self.parts.last_key_value().map_or(0, |(last, _)| last + 1)
    }
}

impl Context<'_> {
    /// `base` is what was given for this object as a part of a larger one.
    pub(super) fn assemble(
        &mut self,
        ty: Ty,
        mut given: Given,
        base: Option<Expr>,
        values: &[Value],
        span: Span,
    ) -> Lowered<Expr> {
        let ir_type = self.ir_type(ty);
        let base = given.whole.map(|index| values[index].expr.clone()).or(base);
        let Some(last) = given.len().checked_sub(1) else {
            return Ok(base.unwrap_or_else(|| Expr::zero(ir_type).at(span)));
        };
        let is_union = self.is_union(ty);
        let count = match ty {
            Ty::Record(id) if !is_union => self.member_types(id).len() as u32,
            Ty::Array(_, Some(len)) if base.is_some() => len,
            _ => last + 1,
        };
        if !matches!(ty, Ty::Record(_)) {
            self.imply_values(u64::from(count) - given.parts.len() as u64, span)?;
        }
        let mut part = |index: u32| {
            let (part, is_field) = match ty {
                Ty::Record(id) => (self.member_types(id)[index as usize].ty, true),
                _ => (self.element_type(ty.into()).ok_or(Failed)?.ty, false),
            };
            let base =
                base.as_ref().and_then(|base| part_of(base, index, self.ir_type(part), is_field));
            self.assemble(part, given.parts.remove(&index).unwrap_or_default(), base, values, span)
        };
        let kind = match is_union {
            true => ExprKind::Variant(last, Box::new(part(last)?)),
            false => ExprKind::Construct((0..count).map(part).collect::<Lowered<_>>()?),
        };
        Ok(Expr::new(kind, ir_type).at(span))
    }
}

/// `None` where it is zero.
fn part_of(whole: &Expr, index: u32, ty: TypeId, is_field: bool) -> Option<Expr> {
    match &whole.kind {
        ExprKind::Zero => None,
        ExprKind::Construct(parts) => parts.get(index as usize).cloned(),
        ExprKind::Variant(member, value) => (*member == index).then(|| (**value).clone()),
        _ if is_field => Some(whole.clone().field(index, ty)),
        _ => Some(whole.clone().index(Expr::u32(index), ty)),
    }
}
