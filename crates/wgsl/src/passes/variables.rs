//! Moves the variables of the program into one buffer, which the host keeps for all its kernels.
//!
//! ```text
//! global int calls = 40; … calls++ …   →   global int calls[]; … calls[0]++ …
//! ```
//! A pointer that is kept in them is its byte in that buffer, and so means the same to every kernel.

use super::memory::{KEEP_AN_INDEX, constant_address, constant_bytes};
use super::tables::move_into;
use crate::Content;
use crate::ir_ext::{innermost, type_contains};
use crate::unit::{Home, Unit};
use clport_ir::*;
use clport_source::{Code, Diagnostic};
use rustc_hash::FxHashMap;

/// A shader may see the buffer as an array of any vector, whose last element must be whole.
const GRANULE: u64 = 128;

pub fn run(unit: &mut Unit, has_runner: bool) {
    let mut variables = std::mem::take(&mut unit.module.variables).to_vec();
    let Some(&first) = variables.first() else { return };
    refuse_kept_addresses(unit, &variables);
    let Module { types, globals, .. } = &unit.module;
    let holds_pointers = hold_pointers(&unit.module, &variables);
    // The manifest need not list the zeros at the end.
    variables.sort_by_key(|&id| globals[id].init.is_none());
    // No variable may have the address of null.
    let (mut starts, mut end) = (FxHashMap::default(), if holds_pointers { GRANULE } else { 0 });
    for &id in &variables {
        let start = u64::next_multiple_of(end, types.align(globals[id].ty).max(4).into());
        starts.insert(id, start);
        end = start + u64::from(types.size(globals[id].ty));
    }
    let bytes = end.max(1).next_multiple_of(GRANULE);
    let content = Content::Variables { words: first_words(unit, &variables, &starts), bytes };

    let Global { name, ty, span, .. } = unit.module.globals[first].clone();
    let is_alone = variables.len() == 1 && !holds_pointers;
    let types = &mut unit.module.types;
    let ty = types.array(if is_alone { innermost(types, ty) } else { TypeId::U32 }, 0);
    let home = Home::Storage { content, bytes: Some(bytes) };
    let buffer =
        unit.add_global(if is_alone { &name } else { "variables" }, Space::Global, ty, Some(home));
    unit.module.globals[buffer].span = span;
    unit.explain(
        span,
        "the variables of the program are a buffer, which the host keeps between launches",
    );
    unit.lasting_pointers = holds_pointers.then_some(buffer);
    unit.disguises_pointers = holds_pointers && disguises_pointers(unit);
    if !has_runner {
        let message =
            format!("`{name}` outlasts a launch, so the program's variables are a buffer");
        let hint = "make one for all its kernels, from the `words` and `bytes` that `translate --json` gives";
        unit.report(Diagnostic::note(Code::DeviceLimit, message).at(span).hint(hint));
    }
    variables.iter().for_each(|&id| unit.module.globals[id].init = None);
    move_into(unit, buffer, &starts);
}

/// A number that another kernel made of a pointer means nothing to this one.
fn refuse_kept_addresses(unit: &mut Unit, variables: &[GlobalId]) {
    let Module { types, globals, .. } = &unit.module;
    let is_wide =
        |ty: TypeId| ty.lane().is_some_and(|it| it.is_integer() && it.size() == types.address_size);
    let (mut holder, mut cast) = (None, None);
    unit.for_each_expr(|expr| match &expr.kind {
        ExprKind::Global(id)
            if variables.contains(id) && type_contains(types, expr.ty, &is_wide) =>
        {
            holder = Some(&globals[*id].name)
        }
        ExprKind::Convert(number)
            if types.pointee(expr.ty).is_some()
                && is_wide(number.ty)
                && number.as_constant().is_none() =>
        {
            cast = Some(expr.span)
        }
        _ => {}
    });
    if let Some((name, span)) = holder.zip(cast) {
        let message = format!(
            "a pointer is made from a number, which `{name}` may have kept from an earlier launch"
        );
        unit.report(Diagnostic::error(Code::Unsupported, message).at(span).hint(KEEP_AN_INDEX));
    }
}

/// By a cast of a pointer to a number, a cast of the memory that holds one, or a union.
fn disguises_pointers(unit: &Unit) -> bool {
    let types = &unit.module.types;
    let is_pointer = |ty| types.pointee(ty).is_some();
    let holds_pointer = |ty| type_contains(types, ty, &is_pointer);
    let mut disguises = false;
    unit.for_each_expr(|expr| {
        disguises |= match &expr.kind {
            ExprKind::Convert(from) => match (types.pointee(from.ty), types.pointee(expr.ty)) {
                (Some((_, old)), Some((_, new))) => {
                    old != new && (holds_pointer(old) || holds_pointer(new))
                }
                (old, _) => old.is_some(),
            },
            _ => types.record(expr.ty).is_some_and(|it| it.is_union) && holds_pointer(expr.ty),
        }
    });
    disguises
}

pub fn hold_pointers(module: &Module, variables: &[GlobalId]) -> bool {
    let is_pointer = |ty| module.types.pointee(ty).is_some();
    variables.iter().any(|&id| type_contains(&module.types, module.globals[id].ty, &is_pointer))
}

/// `variables` are in the order of their `starts`.
fn first_words(
    unit: &mut Unit,
    variables: &[GlobalId],
    starts: &FxHashMap<GlobalId, u64>,
) -> Vec<u32> {
    let mut bytes = Vec::new();
    for id in variables {
        let (module, global) = (&unit.module, &unit.module.globals[*id]);
        let Some(init) = &global.init else { break };
        let address = |pointer: &Expr| {
            constant_address(module, pointer, &|id| starts.get(&id).map_or(0, |&at| at as i64))
        };
        bytes.resize(starts[id] as usize, 0);
        bytes.extend(constant_bytes(&module.types, global, &address));
        if init.any(&|node| matches!(node.kind, ExprKind::Global(id) if !starts.contains_key(&id)))
        {
            let message =
                format!("`{}` can change, and points to `__constant` memory", global.name);
            let hint = "WebGPU has no addresses that outlive a launch: keep an index into the table instead";
            unit.report(Diagnostic::error(Code::Unsupported, message).at(global.span).hint(hint));
        }
    }
    let used = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    bytes.resize(used.next_multiple_of(4), 0);
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
