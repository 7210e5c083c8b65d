//! Moves local memory that the device has no room for to storage buffers, with a part for each group.
//! Programs size their tiles by the driver that they meet, and a CPU's offers hundreds of KiB.
//!
//! ```text
//! local float tile[20000]; … tile[i] …   →   global float tile[][20000]; … tile[group][i] …
//! ```
//! All of it moves or none.

use super::{MAX_BUFFER_BYTES, add_scratch, group_number};
use crate::unit::Unit;
use crate::{Argument, Launch, Target};
use clport_ir::*;
use clport_source::{Code, Diagnostic, Span};
use std::collections::BTreeSet;

/// No driver offers a group more.
const MAX_GROUP_BYTES: u64 = 2 << 20;
/// For the kernel's own buffers, pooled if need be, `printf` and the status word.
const KEPT_BINDINGS: usize = 3;

/// A `__local` variable, or the memory of a `__local` parameter.
#[derive(Clone, Copy)]
enum Object {
    Variable(GlobalId),
    Parameter(usize),
}

pub fn run(unit: &mut Unit, kernel: &Kernel, launch: Option<&Launch>, target: &Target) {
    let Some(launch) = launch else { return };
    let objects = objects(unit, kernel, launch);
    let sizes = || objects.iter().map(|&(_, ty)| u64::from(unit.module.types.size(ty)));
    let (needed, limit) = (sizes().sum::<u64>(), target.max_local_bytes);
    let groups =
        launch.groups().iter().fold(1, |all: u64, &count| all.saturating_mul(count.into()));
    if !(u64::from(limit) + 1..=MAX_GROUP_BYTES).contains(&needed)
        || sizes().any(|size| size.saturating_mul(groups) > MAX_BUFFER_BYTES)
        || objects.len() + unit.storage_bindings() + KEPT_BINDINGS
            > target.max_storage_buffers as usize
    {
        return;
    }
    for (object, ty) in objects {
        let (name, span) = match object {
            Object::Variable(id) => {
                (unit.module.globals[id].name.clone(), unit.module.globals[id].span)
            }
            Object::Parameter(at) => (kernel.params[at].name.clone(), kernel.params[at].span),
        };
        let part = add_buffer(unit, (&name, span), ty, groups).index(group_number(launch), ty);
        replace(unit, object, span, part);
    }
    let message =
        format!("the kernel needs {needed} bytes of local memory, and this device has {limit}");
    unit.report(
        Diagnostic::warning(Code::DeviceLimit, message)
            .at(unit.module.functions[unit.entry].span)
            .hint(
                "it is kept in a buffer instead, which is slower: smaller tiles would avoid that",
            ),
    );
}

/// Each with its type in one group.
fn objects(unit: &mut Unit, kernel: &Kernel, launch: &Launch) -> Vec<(Object, TypeId)> {
    let functions = unit.functions();
    let globals = functions.iter().flat_map(|(_, survey)| &survey.globals).copied();
    let used: BTreeSet<_> =
        globals.filter(|&id| unit.module.globals[id].space == Space::Local).collect();
    let mut objects: Vec<_> =
        used.into_iter().map(|id| (Object::Variable(id), unit.module.globals[id].ty)).collect();
    for (at, (param, argument)) in kernel.params.iter().zip(&launch.arguments).enumerate() {
        if let (ParameterKind::Local { element }, Argument::Local { bytes }) =
            (param.kind, argument)
        {
            let element = if element == TypeId::VOID { TypeId::U32 } else { element };
            let len = bytes.div_ceil(unit.module.types.size(element).max(1)).max(1);
            objects.push((Object::Parameter(at), unit.module.types.array(element, len)));
        }
    }
    objects
}

fn add_buffer(unit: &mut Unit, (name, span): (&str, Span), part: TypeId, groups: u64) -> Expr {
    let id = add_scratch(unit, name, part, groups * u64::from(unit.module.types.size(part)));
    unit.module.globals[id].span = span;
    unit.explain(
        span,
        "the device has too little local memory, so each group has a part of a buffer",
    );
    unit.global(id)
}

fn replace(unit: &mut Unit, object: Object, span: Span, part: Expr) {
    match object {
        Object::Variable(old) => unit.edit_exprs(|_, expr| {
            if matches!(expr.kind, ExprKind::Global(id) if id == old) {
                *expr = part.clone().at(expr.span);
            }
        }),
        // The parameter becomes a variable, and one that nothing uses takes its place.
        Object::Parameter(at) => {
            let kernel = &mut unit.module.functions[unit.entry];
            let (var, ty) = (kernel.params[at], kernel.vars[kernel.params[at]].ty);
            kernel.params[at] = kernel.vars.add(Var::temporary("unused", ty));
            let start = unit.address_of(part).convert(ty);
            let start = StmtKind::Declare(var, Some(start));
            unit.edit_body(unit.entry, |_, body| body.insert(0, start.at(span)));
        }
    }
}
