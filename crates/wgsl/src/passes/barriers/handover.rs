//! Makes a fence wait until the work-item's stores have reached the memory that all groups share. WGSL's
//! atomics have no order, but one cannot give its old value before it is done. So each store to a buffer
//! that is handed over is an exchange, and the fence uses what they gave.
//!
//! ```text
//! part[g] = sum; mem_fence();   →   replaced |= exchange(&part[g], sum); wait_for_stores();
//! ```

use crate::Value;
use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

pub fn run(unit: &mut Unit) {
    let Some(&buffer) = unit.handed_over.iter().min() else { return };
    let replaced = unit.add_global("replaced", Space::Private, TypeId::U32, None);
    unit.written.insert(replaced);
    let replaced = unit.global(replaced);
    unit.edit_bodies(|unit, function, body| {
        expand_stmts(body, &mut |mut stmt, out| {
            let span = stmt.span;
            let is_handed = |unit: &Unit, place: &Expr| {
                root_global(place).is_some_and(|id| unit.handed_over.contains(&id))
            };
            match &mut stmt.kind {
                StmtKind::Assign(place, value) if is_handed(unit, place) => {
                    let (pointer, operands) = (unit.address_of(place.take()), vec![value.take()]);
                    stmt.kind = StmtKind::Atomic { op: AtomicOp::Exchange, pointer, operands, result: None };
                }
                StmtKind::Fence(Fences { global: true, .. }) => {
                    out.push(wait(unit, buffer, &replaced).at(span))
                }
                _ => {}
            }
            let old = match &mut stmt.kind {
                StmtKind::Atomic { pointer, operands, result, .. }
                    if matches!(&pointer.kind, ExprKind::AddressOf(place) if is_handed(unit, place)) =>
                {
                    let ty = operands[0].ty;
                    Some(Expr::var(*result.get_or_insert_with(|| unit.variable(function, "old", ty).0), ty))
                }
                _ => None,
            };
            out.push(stmt);
            let noted = old.map(|old| replaced.clone().binary(Or, old.convert(TypeId::U32)));
            out.extend(noted.map(|noted| StmtKind::Assign(replaced.clone(), noted).at(span)));
        })
    });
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
