//! The content of `__constant` data, as bytes and back, so that it can be declared with any type.

use super::offset::{Base, split_pointer};
use crate::passes::legalize::lacks_literal;
use clport_ir::*;

/// `address` gives the bits of a pointer.
pub fn constant_bytes(types: &Types, global: &Global, address: &dyn Fn(&Expr) -> u64) -> Vec<u8> {
    let mut bytes = vec![0; types.size(global.ty) as usize];
    global.init.iter().for_each(|init| write(types, init, &mut bytes, address));
    bytes
}

/// The bits of a constant `pointer`, given those of each object's `start`.
pub fn constant_address(module: &Module, pointer: &Expr, start: &dyn Fn(GlobalId) -> i64) -> u64 {
    match split_pointer(module, pointer) {
        (Base::Global(id), offset) => (start(id) + offset.constant) as u64,
        _ => 0,
    }
}

/// Writes a folded initialiser over zeroed `bytes`.
fn write(types: &Types, value: &Expr, bytes: &mut [u8], address: &dyn Fn(&Expr) -> u64) {
    let mut part = |at: u32, value: &Expr| {
        write(types, value, bytes.get_mut(at as usize..).unwrap_or_default(), address);
    };
    let (lanes, size) = match (&value.kind, types[value.ty]) {
        (ExprKind::Construct(parts), Type::Array(element, _)) => {
            return (0..)
                .zip(parts)
                .for_each(|(index, value)| part(index * types.size(element), value));
        }
        (ExprKind::Construct(parts), Type::Record(id)) => {
            return types.records[id]
                .fields
                .iter()
                .zip(parts)
                .for_each(|(field, value)| part(field.offset, value));
        }
        (ExprKind::Variant(_, value), _) => return part(0, value),
        (_, Type::Pointer(..)) => (vec![address(value)], types.address_size),
        _ => (eval::lanes(value).unwrap_or_default(), value.ty.lane().map_or(1, Scalar::size)),
    };
    let content = lanes.iter().flat_map(|lane| lane.to_le_bytes().into_iter().take(size as usize));
    bytes.iter_mut().zip(content).for_each(|(byte, new)| *byte = new);
}

/// The constant of type `ty` that `bytes` hold; those past their end are zero.
pub fn read(types: &Types, ty: TypeId, bytes: &[u8]) -> Expr {
    let bytes = &bytes[..bytes.len().min(types.size(ty) as usize)];
    let part = |at: u32, ty| read(types, ty, bytes.get(at as usize..).unwrap_or_default());
    let parts = match types[ty] {
        _ if bytes.iter().all(|&byte| byte == 0) => return Expr::zero(ty),
        Type::Array(element, len) => {
            (0..len).map(|index| part(index * types.size(element), element)).collect()
        }
        Type::Record(id) => {
            types.records[id].fields.iter().map(|field| part(field.offset, field.ty)).collect()
        }
        _ => {
            let bytes: Vec<_> = bytes.iter().map(|&byte| byte.into()).collect();
            let lane = ty.lane().unwrap_or(Scalar::U32);
            return eval::from_lanes(ty, &eval::reinterpret(&bytes, Scalar::U8, lane, ty.lanes()));
        }
    };
    Expr::new(ExprKind::Construct(parts), ty)
}

pub fn has_unwritable(value: &Expr) -> bool {
    value.any(&|node| match (node.as_constant(), node.ty.lane()) {
        (Some(bits), Some(scalar)) => lacks_literal(scalar, bits),
        _ => false,
    })
}
