//! Initialisers: braces, designators, and braces left out.

use crate::context::{Context, Failed, Lowered};
use crate::order::Operand;
use crate::scope::Declared;
use crate::types::{Qualified, Ty};
use crate::value::Value;
use clport_ir::{Expr, ExprKind, Scalar, TypeId};
use clport_source::Span;
use clport_syntax::ast::{self, Designator, Initializer, InitializerItem, InitializerList};
use std::collections::BTreeMap;

/// What has been given for one object.
#[derive(Clone)]
enum Given {
    /// An index into the list's values.
    Whole(usize),
    Parts(BTreeMap<u32, Given>),
}

/// One pair of braces being read.
struct Braces {
    ty: Ty,
    given: Given,
    values: Vec<Operand>,
    /// The way to the next object: each aggregate on it, and the part's index.
    cursor: Vec<(Ty, u32)>,
}

impl Context<'_> {
    /// The initial value of a variable. Its type has a length where the declared one lacks it.
    pub(super) fn initial_value(
        &mut self,
        declared: &Declared,
        init: &Initializer,
    ) -> Lowered<Value> {
        let expr = match init {
            Initializer::List(list) => return self.list_value(declared.ty, list),
            Initializer::Expr(expr) => expr,
        };
        let ty = declared.ty.ty;
        if let Some(text) = self.string_value(ty, expr) {
            return Ok(text);
        }
        let value = self.rvalue(expr)?;
        if let Ty::Array(..) = ty {
            return Err(self.type_error(expr.span, "an array's initial value is a list in braces"));
        }
        Ok(Value::new(self.convert_for(value, ty, Some(declared))?, ty))
    }

    pub fn list_value(&mut self, ty: Qualified, list: &InitializerList) -> Lowered<Value> {
        let ty = ty.ty;
        if let [InitializerItem { designators, value: Initializer::Expr(only) }] = &list.items[..]
            && let Some(text) = self.string_value(ty, only).filter(|_| designators.is_empty())
        {
            return Ok(text);
        }
        match ty {
            Ty::Array(..) => self.aggregate_value(ty, list),
            Ty::Record(_) => {
                self.require_complete(ty, list.span).and_then(|()| self.aggregate_value(ty, list))
            }
            Ty::Number(_) | Ty::Pointer(_) | Ty::Sampler | Ty::Event => self.simple_value(ty, list),
            _ => Err(self
                .type_error(list.span, format!("`{}` takes no initial value", self.type_name(ty)))),
        }
    }

    /// A string as the value of an array of bytes.
    fn string_value(&mut self, ty: Ty, expr: &ast::Expr) -> Option<Value> {
        let (Ty::Array(inner, len), ast::ExprKind::String(bytes)) = (ty, &expr.kind) else {
            return None;
        };
        let lane = self
            .element_type(ty.into())?
            .ty
            .as_scalar()
            .filter(|it| matches!(it, Scalar::I8 | Scalar::U8))?;
        let len = len.unwrap_or(bytes.len() as u32 + 1);
        if bytes.len() > len as usize {
            self.type_warning(
                expr.span,
                format!("only {len} of this string's {} bytes fit", bytes.len()),
            );
        }
        let bytes = bytes.iter().chain(&[0]).take(len as usize);
        let parts =
            bytes.map(|&byte| Expr::constant(TypeId::scalar(lane), byte.into()).at(expr.span));
        let ty = Ty::Array(inner, Some(len));
        Some(Value::new(
            Expr::new(ExprKind::Construct(parts.collect()), self.ir_type(ty)).at(expr.span),
            ty,
        ))
    }

    /// A scalar or a vector in braces.
    fn simple_value(&mut self, ty: Ty, list: &InitializerList) -> Lowered<Value> {
        let part_type = ty.lane().map_or(ty, Ty::scalar);
        let parts = crate::context::all(list.items.iter().map(|item| {
            let value = match &item.value {
                _ if !item.designators.is_empty() => {
                    return Err(self.type_error(
                        list.span,
                        "only arrays, structs and unions take designators",
                    ));
                }
                Initializer::Expr(expr) => self.rvalue(expr)?,
                Initializer::List(inner) => self.simple_value(part_type, inner)?,
            };
            Ok(self.operand(value))
        }))?;
        let mut parts = self.settle_all(parts);
        let expr = match ty {
            _ if parts.is_empty() => Expr::zero(self.ir_type(ty)),
            Ty::Number(vector) if vector.lanes() > 1 => self.vector_of(vector, parts, list.span)?,
            _ => {
                if let Some(extra) = parts.get(1) {
                    self.excess(ty, extra.span());
                }
                self.convert(parts.swap_remove(0), ty)?
            }
        };
        Ok(Value::new(expr.at(list.span), ty))
    }

    fn excess(&mut self, ty: Ty, span: Span) {
        self.type_warning(span, format!("`{}` has no room for this value", self.type_name(ty)));
    }

    fn aggregate_value(&mut self, ty: Ty, list: &InitializerList) -> Lowered<Value> {
        let mut braces = Braces {
            ty,
            given: Given::Parts(BTreeMap::new()),
            values: Vec::new(),
            cursor: vec![(ty, 0)],
        };
        crate::context::all(list.items.iter().map(|item| self.list_item(&mut braces, item)))?;
        let ty = match (ty, &braces.given) {
            (Ty::Array(inner, None), Given::Parts(parts)) => {
                Ty::Array(inner, Some(parts.last_key_value().map_or(0, |(last, _)| last + 1)))
            }
            _ => ty,
        };
        if self.size_of(ty) > crate::limits::OBJECT_BYTES {
            return Err(self.too_large(list.span));
        }
        let values = self.settle_all(braces.values);
        Ok(Value::new(self.assemble(ty, braces.given, &values, list.span)?, ty))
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
                                clport_source::Code::Unsupported,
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
        let value = value
            .filter(|value| (least..len.unwrap_or(crate::limits::OBJECT_BYTES)).contains(value));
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
            if !matches!(ty, Ty::Array(..)) && !(is_string && matches!(ty, Ty::Record(_))) {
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

    fn is_union(&self, ty: Ty) -> bool {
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

    fn assemble(&mut self, ty: Ty, given: Given, values: &[Value], span: Span) -> Lowered<Expr> {
        let ir_type = self.ir_type(ty);
        let mut parts = match given {
            Given::Whole(index) => return Ok(values[index].expr.clone()),
            Given::Parts(parts) => parts,
        };
        let Some(&last) = parts.keys().next_back() else { return Ok(Expr::zero(ir_type).at(span)) };
        let count =
            if let Ty::Record(id) = ty { self.member_types(id).len() as u32 } else { last + 1 };
        self.imply_values(u64::from(count) - parts.len() as u64, span)?;
        let is_union = self.is_union(ty);
        let mut part = |index: u32| {
            let declared = if let Ty::Record(id) = ty {
                Some(self.member_types(id)[index as usize])
            } else {
                self.element_type(ty.into())
            };
            let given = parts.remove(&index).unwrap_or(Given::Parts(BTreeMap::new()));
            self.assemble(declared.ok_or(Failed)?.ty, given, values, span)
        };
        let kind = match is_union {
            true => ExprKind::Variant(last, Box::new(part(last)?)),
            false => ExprKind::Construct((0..count).map(part).collect::<Lowered<_>>()?),
        };
        Ok(Expr::new(kind, ir_type).at(span))
    }
}

impl Braces {
    /// Puts the last value where the cursor is.
    fn record(&mut self, cx: &Context) {
        let mut given = &mut self.given;
        for &(whole, index) in &self.cursor {
            if let Given::Whole(_) = given {
                *given = Given::Parts(BTreeMap::new());
            }
            let Given::Parts(parts) = given else { return };
            if cx.is_union(whole) {
                parts.retain(|&member, _| member == index);
            }
            given = parts.entry(index).or_insert(Given::Parts(BTreeMap::new()));
        }
        *given = Given::Whole(self.values.len() - 1);
    }
}
