//! Moves large `__constant` tables into one buffer, whose content the manifest gives. WGSL cannot list
//! more than 2,047 elements, and some drivers copy a whole `const` for each look-up.
//!
//! ```text
//! constant int sines[4096] = { … }; … sines[i] …   →   global const int sines[]; … sines[i] …
//! ```

use super::arguments::pointer_into;
use super::memory::constant_bytes;
use crate::Content;
use crate::ir_ext::{innermost, type_contains};
use crate::layout::Layout;
use crate::limits::MAX_LISTED;
use crate::unit::{Home, Unit};
use clport_ir::*;
use clport_source::{Code, Diagnostic};
use rustc_hash::FxHashMap;

/// In WGSL's bytes, of which each element has four or more.
const TOO_LONG_TO_LIST: u32 = (MAX_LISTED + 1) * 4;
/// A smaller table often folds away once its loops are unrolled.
const BETTER_IN_A_BUFFER: u32 = 1024;

/// Whether a table of this type would be moved.
pub fn is_large(types: &Types, ty: TypeId, has_launch: bool) -> bool {
    Layout::of(types, ty).size >= if has_launch { BETTER_IN_A_BUFFER } else { TOO_LONG_TO_LIST }
        && !type_contains(types, ty, &|part| types.pointee(part).is_some())
}

pub fn run(unit: &mut Unit, has_launch: bool) {
    let (mut bytes, mut starts) = (Vec::new(), FxHashMap::default());
    let is_moved = |id: &GlobalId| {
        let global = &unit.module.globals[*id];
        global.space == Space::Constant
            && global.init.is_some()
            && is_large(&unit.module.types, global.ty, has_launch)
    };
    let moved: Vec<_> = unit.module.globals.ids().filter(is_moved).collect();
    let Some(&first) = moved.first() else { return };
    for &id in &moved {
        let Module { types, globals, .. } = &mut unit.module;
        bytes.resize(bytes.len().next_multiple_of(types.align(globals[id].ty).max(4) as usize), 0);
        starts.insert(id, bytes.len() as u64);
        bytes.extend(constant_bytes(types, &globals[id], &|_| 0));
        globals[id].init = None;
    }
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    let buffer = add_buffer(unit, first, moved.len() == 1, &bytes);
    if !has_launch {
        let Global { name, span, .. } = &unit.module.globals[first];
        let message = format!("`{name}` is too long to list in WGSL, so it is a buffer");
        let hint = "fill it with the `words` of its binding, which `translate --json` gives";
        unit.report(Diagnostic::warning(Code::DeviceLimit, message).at(*span).hint(hint));
    }
    move_into(unit, buffer, &starts);
}

/// Turns each use of these globals to the byte of `buffer` at which it starts.
pub fn move_into(unit: &mut Unit, buffer: GlobalId, starts: &FxHashMap<GlobalId, u64>) {
    let redirect = |unit: &mut Unit, expr: &mut Expr| {
        let ExprKind::Global(id) = expr.kind else { return };
        let Some(&start) = starts.get(&id) else { return };
        let pointer = unit.module.types.pointer(unit.module.globals[id].space, expr.ty);
        *expr =
            pointer_into(unit, buffer, start, pointer).wrap(expr.ty, ExprKind::Deref).at(expr.span);
    };
    unit.edit_exprs(redirect);
    for id in unit.module.globals.ids() {
        let Some(mut addresses) = unit.module.globals[id].init.take() else { continue };
        addresses.walk_mut(&mut |expr| redirect(unit, expr));
        unit.module.globals[id].init = Some(addresses);
    }
}

/// A table that has the buffer to itself gives it its name and type.
fn add_buffer(unit: &mut Unit, first: GlobalId, is_alone: bool, bytes: &[u8]) -> GlobalId {
    let Global { name, ty, span, .. } = unit.module.globals[first].clone();
    let types = &mut unit.module.types;
    let ty = types.array(if is_alone { innermost(types, ty) } else { TypeId::U32 }, 0);
    let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let home =
        Home::Storage { content: Content::Tables { words }, bytes: Some(bytes.len() as u64) };
    let id =
        unit.add_global(if is_alone { &name } else { "tables" }, Space::Global, ty, Some(home));
    unit.module.globals[id].span = span;
    unit.explain(span, "a large table is a buffer, which the host fills from the manifest");
    id
}
