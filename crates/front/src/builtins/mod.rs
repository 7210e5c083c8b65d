//! OpenCL's built-in functions and macros.
//!
//! Each family has a table. A row gives a signature in the specification's notation, a line of
//! documentation and the lowering; overload resolution, hover text and completion all read it.

mod address_space;
mod atomic;
mod atomic_objects;
mod catalog;
mod common;
mod conversion;
mod dot_product;
mod geometric;
mod group;
mod image;
mod integer;
mod lowering;
mod macro_table;
mod macros;
mod math;
mod memory_order;
mod mismatch;
mod names;
mod ops;
mod overload;
mod printf;
mod relational;
mod rounded;
mod signature;
mod sub_group;
#[cfg(test)]
mod tests;
mod vector_memory;
mod work_item;

pub(crate) use atomic_objects::load_atomic;
pub use catalog::{Description, catalog, describe};
pub(crate) use macros::{macro_names, predefined};
pub(crate) use memory_order::enumerator;
pub(crate) use names::function_names;
pub(crate) use rounded::round_correctly;

use crate::context::{Context, Lowered, all};
use crate::types::Ty;
use crate::value::Value;
use clport_ir::{Expr, TypeId};
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::Ident;
use lowering::Call;
use signature::Gentype;

const TABLES: &[&[Builtin]] = &[
    work_item::TABLE,
    math::TABLE,
    integer::TABLE,
    common::TABLE,
    geometric::TABLE,
    dot_product::TABLE,
    relational::TABLE,
    conversion::TABLE,
    vector_memory::TABLE,
    address_space::TABLE,
    atomic::TABLE,
    atomic_objects::TABLE,
    memory_order::TABLE,
    group::TABLE,
    sub_group::TABLE,
    sub_group::exchange::TABLE,
    sub_group::fold::TABLE,
    sub_group::vote::TABLE,
    image::TABLE,
    printf::TABLE,
];

/// Rows with one name are overloads.
struct Builtin {
    gentype: Gentype,
    signature: &'static str,
    /// Where in `signature` the name starts and ends.
    name: (u8, u8),
    doc: &'static str,
    lower: fn(&mut Call) -> Expr,
}

const fn row(
    gentype: Gentype,
    signature: &'static str,
    doc: &'static str,
    lower: fn(&mut Call) -> Expr,
) -> Builtin {
    let (bytes, mut start, mut end) = (signature.as_bytes(), 0, 0);
    while bytes[end] != b'(' {
        end += 1;
        if bytes[end - 1] == b' ' {
            start = end;
        }
    }
    Builtin { gentype, signature, name: (start as u8, end as u8), doc, lower }
}

/// True also of the functions that are refused by name.
pub(crate) fn exists(name: &str) -> bool {
    names::find(name).is_some() || names::refused_feature(name).is_some()
}

/// Whether the source's version of the language has a built-in of this name that takes these arguments.
pub(crate) fn takes(cx: &mut Context, name: &Ident, arguments: &[Value]) -> bool {
    let found =
        names::find(&name.name).filter(|_| cx.is_opencl_2() || !names::is_later(&name.name));
    let given: Vec<_> = arguments.iter().map(|argument| argument.ty).collect();
    found.is_some_and(|(overloads, suffixes)| {
        !overload::candidates(cx, overloads, suffixes, &given).is_empty()
    })
}

/// Lowers a call to a built-in that [`exists`]. The arguments are loaded, and not yet converted.
pub(crate) fn call(
    cx: &mut Context,
    name: &Ident,
    arguments: Lowered<Vec<Value>>,
    span: Span,
) -> Lowered<Value> {
    let Some((overloads, suffixes)) = names::find(&name.name) else {
        let feature = names::refused_feature(&name.name).unwrap_or_default();
        let message = format!("`{}` is not supported: it belongs to {feature}", name.name);
        return Err(cx.fail(Diagnostic::error(Code::Unsupported, message).at(name.span)));
    };
    let arguments = arguments?;
    let chosen = overload::resolve(cx, name, overloads, suffixes, &arguments)?;
    let given = arguments.iter().map(|argument| argument.ty).collect();
    let mut params = chosen.params.into_iter();
    let args = all(arguments.into_iter().map(|argument| match params.next() {
        Some(param) => cx.convert(argument, param),
        None => Ok(argument.expr),
    }))?;
    let mut call = Call { cx, name: &name.name, suffixes, ty: chosen.gentype, given, args, span };
    let expr = (chosen.row.lower)(&mut call).at(span);
    Ok(match expr.ty {
        ty if ty == TypeId::VOID => Value::void(),
        _ if chosen.row.signature.starts_with("event_t") => Value::new(expr, Ty::Event),
        ty if let Some((space, _)) = call.cx.module.types.pointee(ty)
            && let Some(pointee) = call.cx.pointee(call.given[0]) =>
        {
            Value::new(expr, call.cx.pointer_to(pointee.in_space(space)))
        }
        _ => Value::number(expr),
    })
}
