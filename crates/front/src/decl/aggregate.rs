//! Reads the list that initialises an array, struct or union: designators, and braces left out.

use super::given::Given;
use crate::context::{Context, Failed, Lowered, all};
use crate::limits;
use crate::order::Operand;
use crate::types::Ty;
use crate::value::Value;
use clport_source::Code;
use clport_syntax::ast::{self, Designator, Initializer, InitializerItem, InitializerList};

/// One pair of braces being read.
struct Braces {
    ty: Ty,
    given: Given,
    values: Vec<Operand>,
    /// The way to the next object: each aggregate on it, and the part's index.
    cursor: Vec<(Ty, u32)>,
}

impl Braces {
    /// Puts the last value where the cursor is.
    fn record(&mut self, cx: &Context) {
        let path = self.cursor.iter().map(|&(whole, index)| (index, cx.is_union(whole)));
        self.given.set(path, self.values.len() - 1);
    }
}

impl Context<'_> {
    pub(super) fn aggregate_value(&mut self, ty: Ty, list: &InitializerList) -> Lowered<Value> {
        let mut braces =
            Braces { ty, given: Given::default(), values: Vec::new(), cursor: vec![(ty, 0)] };
        all(list.items.iter().map(|item| self.list_item(&mut braces, item)))?;
        let ty = match ty {
            Ty::Array(inner, None) => Ty::Array(inner, Some(braces.given.len())),
            _ => ty,
        };
        if self.size_of(ty) > limits::OBJECT_BYTES {
            return Err(self.too_large(list.span));
        }
        let values = self.settle_all(braces.values);
        Ok(Value::new(self.assemble(ty, braces.given, None, &values, list.span)?, ty))
    }

    fn list_item(&mut self, braces: &mut Braces, item: &InitializerItem) -> Lowered<()> {
        let range = self.designate(braces, &item.designators)?;
        let value = self.item_value(braces, &item.value);
        if let Ok(Some(mut value)) = value.clone() {
            if range.is_some() && self.constant(&value.expr).is_none() {
                value.expr = self.spill(value.expr, "repeated");
            }
            let (mut nodes, span) = (0, value.span());
            value.expr.walk(&mut |_| nodes += 1);
            braces.values.push(self.operand(value));
            braces.record(self);
            if let Some((level, last)) = range {
                self.imply_values(u64::from(last - braces.cursor[level].1) * nodes, span)?;
                while braces.cursor[level].1 < last {
                    braces.cursor[level].1 += 1;
                    braces.record(self);
                }
            }
        }
        self.advance(braces);
        value.map(drop)
    }

    /// Moves the cursor as the designators say. Gives the level and the end of a range among them.
    fn designate(
        &mut self,
        braces: &mut Braces,
        designators: &[Designator],
    ) -> Lowered<Option<(usize, u32)>> {
        let (mut ty, mut range, mut cursor) = (braces.ty, None, Vec::new());
        for designator in designators {
            match (designator, ty) {
                (Designator::Field(name), Ty::Record(id)) => {
                    for (index, member) in self.member_path(id, name)? {
                        cursor.push((std::mem::replace(&mut ty, member.ty), index));
                    }
                }
                (Designator::Index { first, last }, Ty::Array(_, len)) => {
                    let start = self.designated_index(first, 0, len)?;
                    if let Some(last) = last {
                        let end = self.designated_index(last, start, len)?;
                        if range.replace((cursor.len(), end)).is_some() {
                            return Err(self.error(
                                Code::Unsupported,
                                last.span,
                                "two ranges in one designator",
                            ));
                        }
                    }
                    cursor.push((ty, start));
                    ty = self.part_type(ty, start).ok_or(Failed)?;
                }
                (
                    Designator::Field(ast::Ident { span, .. })
                    | Designator::Index { first: ast::Expr { span, .. }, .. },
                    _,
                ) => {
                    return Err(self
                        .type_error(*span, format!("`{}` has no such part", self.type_name(ty))));
                }
            }
        }
        if !cursor.is_empty() {
            braces.cursor = cursor;
        }
        Ok(range)
    }

    fn designated_index(
        &mut self,
        index: &ast::Expr,
        least: u32,
        len: Option<u32>,
    ) -> Lowered<u32> {
        let value = u32::try_from(self.require_integer(index, "a designator")?).ok();
        let value =
            value.filter(|value| (least..len.unwrap_or(limits::OBJECT_BYTES)).contains(value));
        value.ok_or_else(|| self.type_error(index.span, "this index is outside the array"))
    }

    /// Lowers one value, and moves the cursor into aggregates until it is at one that takes it.
    fn item_value(&mut self, braces: &mut Braces, item: &Initializer) -> Lowered<Option<Value>> {
        let mut lowered = None;
        loop {
            let part =
                braces.cursor.last().and_then(|&(whole, index)| self.part_type(whole, index));
            let (ty, expr) = match (part, item) {
                (Some(ty), Initializer::List(list)) => {
                    return self.list_value(ty.into(), list).map(Some);
                }
                (Some(ty), Initializer::Expr(expr)) => (ty, expr),
                (
                    None,
                    Initializer::Expr(ast::Expr { span, .. })
                    | Initializer::List(InitializerList { span, .. }),
                ) => {
                    self.excess(braces.ty, *span);
                    return Ok(None);
                }
            };
            if let Some(text) = self.string_value(ty, expr) {
                return Ok(Some(text));
            }
            let is_string = matches!(expr.kind, ast::ExprKind::String(_));
            let is_for_a_part =
                matches!((ty, is_string), (Ty::Array(..), _) | (Ty::Record(_), true));
            if !is_for_a_part {
                let value = lowered.take().map_or_else(|| self.rvalue(expr), Ok)?;
                if value.ty == ty || !matches!(ty, Ty::Record(_)) {
                    return Ok(Some(Value::new(self.convert(value, ty)?, ty)));
                }
                lowered = Some(value);
            }
            braces.cursor.push((ty, 0));
        }
    }

    fn advance(&self, braces: &mut Braces) {
        while let Some((whole, index)) = braces.cursor.pop() {
            if !self.is_union(whole) && self.part_type(whole, index + 1).is_some() {
                return braces.cursor.push((whole, index + 1));
            }
        }
    }

    pub(super) fn is_union(&self, ty: Ty) -> bool {
        matches!(ty, Ty::Record(id) if self.module.types.records[id].is_union)
    }

    fn part_type(&self, whole: Ty, index: u32) -> Option<Ty> {
        match whole {
            Ty::Record(id) => Some(self.member_types(id).get(index as usize)?.ty)
                .filter(|ty| !matches!(ty, Ty::Array(_, None))),
            Ty::Array(_, Some(len)) if index >= len => None,
            _ => Some(self.element_type(whole.into())?.ty),
        }
    }
}
