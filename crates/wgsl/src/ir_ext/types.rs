//! Types.

use clport_ir::*;
use rustc_hash::FxHashSet;

pub fn is_long(ty: TypeId) -> bool {
    ty.lanes() == 1 && matches!(ty.lane(), Some(Scalar::I64 | Scalar::U64))
}

/// Whether `test` holds for `ty` or any type that a value of it contains.
pub fn type_contains(types: &Types, ty: TypeId, test: &dyn Fn(TypeId) -> bool) -> bool {
    test(ty)
        || match types[ty] {
            Type::Array(element, _) => type_contains(types, element, test),
            Type::Record(id) => {
                types.records[id].fields.iter().any(|field| type_contains(types, field.ty, test))
            }
            _ => false,
        }
}

/// These types, and all that values of them contain.
pub fn with_parts(types: &Types, wholes: &[TypeId]) -> FxHashSet<TypeId> {
    let (mut all, mut pending) = (FxHashSet::default(), wholes.to_vec());
    while let Some(ty) = pending.pop() {
        match types[ty] {
            _ if !all.insert(ty) => {}
            Type::Array(element, _) => pending.push(element),
            Type::Record(id) => {
                pending.extend(types.records[id].fields.iter().map(|field| field.ty))
            }
            _ => {}
        }
    }
    all
}

/// The element of an array of any rank; any other type is its own.
pub fn innermost(types: &Types, ty: TypeId) -> TypeId {
    match types[ty] {
        Type::Array(element, _) => innermost(types, element),
        _ => ty,
    }
}

/// The type's name, fit to be part of an identifier.
pub fn type_word(types: &Types, ty: TypeId) -> String {
    let name = types.name(ty);
    let words =
        name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.filter(|word| !matches!(*word, "struct" | "union")).collect::<Vec<_>>().join("_")
}
