//! OpenCL's built-in functions and macros.

use crate::BuildOptions;
use crate::context::{Context, Lowered};
use crate::value::Value;
use clport_ir::{Expr, ExprKind, Fences, Query, StmtKind, TypeId};
use clport_source::Span;
use clport_syntax::ast::Ident;
use std::borrow::Cow;

/// The body of the implementation's macro `name`.
pub fn predefined(name: &str, _options: &BuildOptions, _address_bits: u32) -> Option<&'static str> {
    match name {
        "CLK_LOCAL_MEM_FENCE" => Some("1"),
        "CLK_GLOBAL_MEM_FENCE" => Some("2"),
        _ => None,
    }
}

/// For suggestions.
pub fn macro_names() -> Vec<Cow<'static, str>> {
    vec!["CLK_LOCAL_MEM_FENCE".into(), "CLK_GLOBAL_MEM_FENCE".into()]
}

/// For suggestions.
pub fn function_names() -> Vec<Cow<'static, str>> {
    let names = ["barrier", "get_global_id", "get_local_id", "get_group_id", "get_local_size"];
    names.map(Cow::from).into()
}

pub fn exists(name: &str) -> bool {
    function_names().iter().any(|known| known == name)
}

/// Lowers a call to a built-in that [`exists`]. The arguments are loaded, and not yet converted.
pub fn call(cx: &mut Context, name: &Ident, arguments: Vec<Value>, span: Span) -> Lowered<Value> {
    let Some(number) = arguments.first().and_then(|first| cx.constant_integer(&first.expr)) else {
        return Err(cx.type_error(span, format!("`{}` takes a constant", name.name)));
    };
    let query = match &*name.name {
        "get_global_id" => Query::GlobalId,
        "get_local_id" => Query::LocalId,
        "get_group_id" => Query::GroupId,
        "get_local_size" => Query::LocalSize,
        _ => {
            let fences = Fences { local: number & 1 != 0, global: number & 2 != 0 };
            cx.emit(StmtKind::Barrier(fences), span);
            return Ok(Value::void());
        }
    };
    let id = Expr::new(ExprKind::WorkItem(query, number as u8), TypeId::U32).at(span);
    Ok(Value::number(id.convert(cx.address_type(false))))
}
