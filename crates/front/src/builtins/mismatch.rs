//! Why a call fits no overload, or more than one.

use super::overload::Candidate;
use super::signature::{Overload, Param, Slot};
use crate::context::{Context, Failed};
use crate::types::Ty;
use crate::value::Value;
use clport_ir::image::ImageAccess;
use clport_ir::{Scalar, Space};
use clport_source::{Code, Diagnostic};
use clport_syntax::ast::Ident;

/// A call that fits no overload here, and that some native drivers take.
fn lacking(cx: &Context, name: &Ident, given: &[Value]) -> Option<Diagnostic> {
    let (first, function) = (given.first()?.ty, &*name.name);
    let (target, is_image) = (cx.pointee(first), matches!(first, Ty::Image(..)));
    let is_float = target.and_then(|it| it.ty.lane()).is_some_and(Scalar::is_float);
    let is_c11 = function.starts_with("atomic_") && super::names::is_later(function);
    let (what, hint) = match () {
        _ if is_float && function.starts_with("atomic_fetch_") => {
            ("floats", "loop on `atomic_compare_exchange_weak`")
        }
        _ if is_c11
            && cx.is_opencl_2()
            && target.is_some_and(|it| it.space() == Space::Private) =>
        {
            ("`__private` memory", "no other work-item can reach it, so a plain variable will do")
        }
        _ if is_image && function.contains("sub_group_block") => ("images", "give it a buffer"),
        _ if is_image && function.starts_with("read_image") && given.len() > 3 => {
            ("levels of detail", "an image has only one level here")
        }
        _ => return None,
    };
    let message = format!("`{function}` is not supported on {what}");
    Some(Diagnostic::error(Code::Unsupported, message).at(name.span).hint(hint))
}

pub fn no_overload(
    cx: &mut Context,
    name: &Ident,
    overloads: &[Overload],
    given: &[Value],
) -> Failed {
    if let Some(refusal) = lacking(cx, name, given) {
        return cx.fail(refusal);
    }
    let mut error = match overloads.iter().find(|overload| overload.takes(given.len())) {
        None => {
            let (wanted, count) = (overloads[0].params.len(), given.len());
            let plural = if wanted == 1 { "" } else { "s" };
            let message =
                format!("`{}` takes {wanted} argument{plural}, but is given {count}", name.name);
            Diagnostic::error(Code::Type, message).at(name.span)
        }
        Some(overload) => {
            let mut pairs = overload.params.iter().zip(given);
            let specific =
                pairs.find_map(|(param, argument)| wrong_kind(cx, name, param, argument));
            specific.unwrap_or_else(|| {
                let message = format!("no `{}` takes `({})`", name.name, type_list(cx, given));
                Diagnostic::error(Code::Type, message).at(name.span)
            })
        }
    };
    if let Some(description) = super::describe(&name.name) {
        error = error.hint(format!("it is declared as: {}", description.signature));
    }
    if given.iter().any(|it| it.ty.is_vector()) && !name.name.starts_with("convert_") {
        error = error
            .hint("a vector is never converted implicitly; `convert_float4` and its kin do that");
    }
    cx.fail(error)
}

/// The faults of one argument that have an explanation of their own.
fn wrong_kind(cx: &Context, name: &Ident, param: &Param, argument: &Value) -> Option<Diagnostic> {
    let (name, span) = (&name.name, argument.span());
    if let (Slot::Image(Some(wanted)), Ty::Image(_, access)) = (param.slot, argument.ty)
        && ![wanted, ImageAccess::ReadWrite].contains(&access)
    {
        let wanted = wanted.name();
        let error = Diagnostic::error(Code::Type, format!("`{name}` needs a `{wanted}` image"));
        let hint = "with no qualifier an image is `read_only`; from OpenCL C 2.0 on, it may be `read_write`";
        return Some(error.at(span).hint(hint));
    }
    let (spaces, space) = (param.pointer?.spaces, cx.pointee(argument.ty)?.space());
    let has_other_overload = name.starts_with("async_");
    (!spaces.contains(&space) && !has_other_overload).then(|| {
        let named = spaces.iter().filter(|&&space| space != Space::Generic);
        let allowed: Vec<_> = named.map(|space| format!("`{}`", space.name())).collect();
        let message = format!("`{name}` cannot work on `{}` memory", space.name());
        let hint = format!("this pointer must point to {} memory", allowed.join(" or "));
        Diagnostic::error(Code::AddressSpace, message).at(span).hint(hint)
    })
}

pub fn ambiguous(cx: &mut Context, name: &Ident, rivals: &[Candidate], given: &[Value]) -> Failed {
    if let Some(refusal) = lacking(cx, name, given) {
        return cx.fail(refusal);
    }
    let message = format!("`{}({})` is ambiguous", name.name, type_list(cx, given));
    let mut error = Diagnostic::error(Code::Type, message).at(name.span);
    let form = |rival: &Candidate| {
        let params: Vec<_> = rival.params.iter().map(|&ty| cx.type_name(ty)).collect();
        format!("`({})`", params.join(", "))
    };
    let forms: Vec<_> = rivals.iter().take(3).map(form).collect();
    error =
        error.hint(format!("it could mean {}; cast the arguments to choose", forms.join(" or ")));
    let target = given.first().and_then(|first| cx.pointee(first.ty)?.ty.lane());
    if name.name.starts_with("atom") && target.is_some_and(Scalar::is_float) {
        error = error
            .hint("atomics work on integers; for a `float`, loop on `atomic_cmpxchg` of its bits");
    }
    if &*name.name == "abs" {
        error = error.hint("`abs` is for integers").fix("use `fabs`", name.span, "fabs");
    }
    cx.fail(error)
}

pub fn warn_of_doubles(cx: &mut Context, name: &Ident, given: &[Value]) {
    let (function, types) = (&name.name, type_list(cx, given));
    let message = format!("`{function}({types})` is ambiguous on a device that has `double`");
    let hint = "it is computed in `float` here; give each argument that type, as in `1.0f`";
    cx.caveat(Diagnostic::warning(Code::Type, message).at(name.span).hint(hint));
}

fn type_list(cx: &Context, values: &[Value]) -> String {
    let name = |value: &Value| match value.ty.as_scalar() {
        Some(lane) if value.width.is_address_sized() && lane.is_signed() => "ptrdiff_t".into(),
        Some(_) if value.width.is_address_sized() => "size_t".into(),
        _ => cx.type_name(value.ty),
    };
    values.iter().map(name).collect::<Vec<_>>().join(", ")
}
