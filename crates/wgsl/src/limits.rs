//! Shaders that no driver could take, and that some would spend all the machine's memory on.

use crate::passes::weights::Weights;
use crate::unit::Unit;
use clport_ir::{Stmt, StmtKind};
use clport_source::{Code, Diagnostic, Span};

/// The elements that WGSL lets one array's constructor have.
pub const MAX_LISTED: u32 = 2047;
/// WGSL allows 127 levels of braces, and the printer adds a few of its own.
const NESTING: u32 = 120;
/// Expression nodes once every call is inlined, as drivers do.
const INLINED_NODES: usize = 100_000_000;
const VARIABLE_BYTES: u32 = 16 << 20;

pub fn check(unit: &Unit) -> Result<(), Diagnostic> {
    for (id, _) in unit.functions().iter() {
        let function = &unit.module.functions[*id];
        if let Some(span) = too_deep(&function.body, 1) {
            let message = format!("WGSL cannot nest branches and loops more than {NESTING} deep");
            let error = Diagnostic::error(Code::Unsupported, message).at(span);
            return Err(error.hint("move the inner ones into a function"));
        }
        let mut vars = function.vars.iter().map(|(_, var)| (var, unit.module.types.size(var.ty)));
        if let Some((var, bytes)) = vars.find(|&(_, bytes)| bytes > VARIABLE_BYTES) {
            let message = format!(
                "`{}` needs {bytes} bytes for each work-item, and the limit is {VARIABLE_BYTES}",
                var.name
            );
            let error = Diagnostic::error(Code::DeviceLimit, message).at(var.span);
            return Err(error.hint("keep it in a `__global` buffer"));
        }
    }
    Ok(())
}

/// With no launch there is no driver yet, so this is a warning.
pub fn check_inlined_size(unit: &Unit) -> Option<Diagnostic> {
    if Weights::of(unit).function(unit.entry) <= INLINED_NODES {
        return None;
    }
    let message = format!("with its calls inlined, the kernel has over {INLINED_NODES} operations");
    let diagnostic = match unit.options.launch {
        Some(_) => Diagnostic::error(Code::DeviceLimit, message),
        None => Diagnostic::warning(Code::DeviceLimit, message),
    };
    Some(diagnostic.hint("a driver copies a function for each call of it: call it from a loop"))
}

/// The first statement past the limit, in a block at this depth.
fn too_deep(block: &[Stmt], depth: u32) -> Option<Span> {
    block.iter().find_map(|stmt| {
        let levels = if let StmtKind::Switch(..) = stmt.kind { 2 } else { 1 };
        let mut found = (depth > NESTING).then_some(stmt.span);
        stmt.blocks(|inner| found = found.or_else(|| too_deep(inner, depth + levels)));
        found
    })
}
