//! Makes a fence wait until the work-item's stores have reached the memory that all groups share. WGSL's
//! atomics have no order, but one cannot give its old value before it is done. So each store to a buffer
//! that is handed over is an exchange, and the fence uses what they gave. A release is such a fence before
//! its atomic, and an acquire one after it.
//!
//! ```text
//! part[g] = sum; mem_fence();   →   replaced |= exchange(&part[g], sum); wait_for_stores();
//! ```

use super::released::{handed_over, object_of};
use crate::Value;
use crate::ir_ext::*;
use crate::survey::Form;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};
use clport_source::{Code, Diagnostic};

pub fn run(unit: &mut Unit) {
    if unit.has(Form::Atomic) {
        add_released(unit);
    }
    let Some(&buffer) = unit.handed_over.iter().min() else { return };
    let replaced = unit.add_global("replaced", Space::Private, TypeId::U32, None);
    unit.written.insert(replaced);
    let replaced = unit.global(replaced);
    unit.edit_bodies(|unit, function, body| {
        expand_stmts(body, &mut |mut stmt, out| {
            let span = stmt.span;
            let is_handed = |unit: &Unit, id: Option<GlobalId>| {
                id.is_some_and(|id| unit.handed_over.contains(&id))
            };
            if let StmtKind::Assign(place, value) = &mut stmt.kind
                && is_handed(unit, root_global(place))
            {
                stmt.kind = StmtKind::atomic(
                    AtomicOp::Store,
                    unit.address_of(place.take()),
                    vec![value.take()],
                    None,
                );
            }
            let (mut before, mut after, mut old) = (false, false, None);
            match &mut stmt.kind {
                // From OpenCL C 2.0 on, a `mem_fence` is two fences in a row.
                StmtKind::Fence(Fences { global: true, .. }, _) => {
                    before = !out.last().is_some_and(|last| {
                        matches!(last.kind, StmtKind::Fence(Fences { global: true, .. }, _))
                    })
                }
                // A release after it stands for the whole group, and WGSL's reaches no further than that.
                StmtKind::Barrier(_) => before = true,
                StmtKind::Atomic { op, pointer, result, order, .. } => {
                    let Some((space, ty)) = unit.module.types.pointee(pointer.ty) else { return };
                    if let Some(order) = order.filter(|_| space == Space::Global) {
                        (before, after) = (order.releases, order.acquires);
                    }
                    if is_handed(unit, object_of(pointer))
                        || space == Space::Global && order.is_some() && result.is_some()
                    {
                        *op = if *op == AtomicOp::Store { AtomicOp::Exchange } else { *op };
                        let var =
                            *result.get_or_insert_with(|| unit.variable(function, "old", ty).0);
                        old = Some(Expr::var(var, ty));
                    }
                }
                _ => {}
            }
            out.extend(before.then(|| wait(unit, buffer, &replaced).at(span)));
            out.push(stmt);
            let noted = old.map(|old| replaced.clone().binary(Or, old.convert(TypeId::U32)));
            out.extend(noted.map(|noted| StmtKind::Assign(replaced.clone(), noted).at(span)));
            out.extend(after.then(|| wait(unit, buffer, &replaced).at(span)));
        })
    });
}

fn add_released(unit: &mut Unit) {
    let near = handed_over(unit, MemoryScope::SubGroup);
    if near.is_empty() {
        return;
    }
    unit.handed_over.extend(near.iter().map(|it| it.0));
    if let Some(&(buffer, span)) = handed_over(unit, MemoryScope::Device).first() {
        let name = &unit.module.globals[buffer].name;
        let message = format!(
            "this may hand `{name}` over to another work-group, and WebGPU promises no order between groups"
        );
        let warning = Diagnostic::warning(Code::Unsupported, message).at(span).hint(
            "it is accessed atomically, and each release and acquire waits for those accesses; for a \
             promise on every device, hand the data over in a second launch",
        );
        unit.report(warning.hint("if the atomics only count, give them `memory_order_relaxed`"));
    }
}

fn wait(unit: &mut Unit, buffer: GlobalId, replaced: &Expr) -> StmtKind {
    let function = unit.helper("wait_for_stores", &[], TypeId::VOID, |unit, id, _| {
        unit.module.functions[id].comment = vec![
            "Stands for a fence. The test never holds, but it needs the result of each store so far.".into(),
        ];
        let mut first = unit.global(buffer);
        while let Type::Array(element, _) = unit.module.types[first.ty] {
            first = first.index(Expr::u32(0), element);
        }
        let never = replaced.clone().binary(And, unit.value("zero", TypeId::U32, Value::Zero));
        let store = assign(first.clone(), Expr::zero(first.ty));
        vec![when(by(never, NotEqual, 0), vec![store])]
    });
    StmtKind::Call { function, arguments: Vec::new(), result: None }
}
