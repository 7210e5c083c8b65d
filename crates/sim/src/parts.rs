//! Taking types and initialisers apart.

use clport_ir::{Expr, ExprKind, Scalar, Type, TypeId, Types};

/// Visits the scalars of a type in the order of memory, each with its offset. A union has none
/// that it is sure to hold.
pub fn scalars(types: &Types, ty: TypeId, offset: u32, visit: &mut dyn FnMut(u32, Scalar)) {
    match types[ty] {
        Type::Void => {}
        Type::Scalar(scalar) => visit(offset, scalar),
        Type::Pointer(..) => visit(offset, types.address_scalar(false)),
        Type::Vector(scalar, lanes) => {
            (0..lanes.into()).for_each(|lane: u32| visit(offset + lane * scalar.size(), scalar));
        }
        Type::Array(element, len) => {
            let stride = types.size(element);
            let len = if stride == 0 { 0 } else { len };
            (0..len).for_each(|index| scalars(types, element, offset + index * stride, visit));
        }
        Type::Record(id) if types.records[id].is_union => {}
        Type::Record(id) => {
            for field in &types.records[id].fields {
                scalars(types, field.ty, offset + field.offset, visit);
            }
        }
    }
}

/// The size of the smallest scalar in a type.
pub fn finest_size(types: &Types, ty: TypeId) -> u32 {
    match types[ty] {
        Type::Vector(scalar, _) => scalar.size(),
        Type::Array(element, _) => finest_size(types, element),
        Type::Record(id) => {
            let fields = types.records[id].fields.iter();
            fields.map(|field| finest_size(types, field.ty)).min().unwrap_or(1)
        }
        _ => types.size(ty),
    }
}

/// The parts that an array or record is made from, each with its offset.
pub fn constructed_parts<'a>(types: &Types, expr: &'a Expr) -> Vec<(u32, &'a Expr)> {
    match (&expr.kind, types.record(expr.ty)) {
        (ExprKind::Variant(_, value), _) => vec![(0, value)],
        (ExprKind::Construct(parts), Some(record)) => {
            record.fields.iter().map(|field| field.offset).zip(parts).collect()
        }
        (ExprKind::Construct(parts), None) => {
            (0..).zip(parts).map(|(index, part)| (index * types.size(part.ty), part)).collect()
        }
        _ => Vec::new(),
    }
}
