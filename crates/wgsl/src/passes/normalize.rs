//! Removes forms that later passes would each have to know about.
//!
//! ```text
//! a[long_index]      →   a[(int)long_index]
//! f().member         →   member_of(f())         where `f` gives a union
//! switch (a_long)    →   switch (the number of the case that it matches)
//! ```

use crate::ir_ext::*;
use crate::unit::Unit;
use clport_ir::*;

pub fn run(unit: &mut Unit) {
    unit.edit_bodies(|unit, id, body| {
        expand_stmts(body, &mut |stmt, out| narrow_switch(unit, id, stmt, out))
    });
    unit.edit_exprs(|unit, expr| match &mut expr.kind {
        ExprKind::Index(_, index) | ExprKind::Offset(_, index) => {
            let signed = index.ty.lane().is_some_and(|lane| lane.is_signed() || lane.size() < 4);
            **index = index.take().convert(TypeId::scalar(Scalar::integer(4, signed)));
        }
        ExprKind::Variant(field, value) => *expr = make_union(unit, expr.ty, *field, value.take()),
        ExprKind::Field(base, field) if !base.is_place() => {
            if let Some(union) = unit.module.types.record(base.ty).filter(|record| record.is_union)
            {
                let (field, ty) = (*field, expr.ty);
                let name = format!("{}_of", union.fields[field as usize].name);
                *expr = unit
                    .outline(&name, vec![base.take()], ty, |_, mut v| v.remove(0).field(field, ty));
            }
        }
        _ => {}
    });
}

fn make_union(unit: &mut Unit, ty: TypeId, field: u32, value: Expr) -> Expr {
    let name = format!("make_{}#{field}", type_word(&unit.module.types, ty));
    let make = unit.helper(&name, &[("value", value.ty)], ty, |unit, id, mut params| {
        let mut body = Vec::new();
        let union = unit.bind(id, "result", Expr::zero(ty), &mut body);
        body.push(assign(union.clone().field(field, value.ty), params.remove(0)));
        [body, returning(union)].concat()
    });
    unit.call(make, vec![value])
}

fn narrow_switch(unit: &mut Unit, function: FunctionId, mut stmt: Stmt, out: &mut Block) {
    if let StmtKind::Switch(selector, cases) = &mut stmt.kind
        && selector.ty.lane().is_some_and(|lane| lane.size() != 4)
    {
        let value = unit.bind(function, "selector", selector.take(), out);
        *selector = unit.bind(function, "chosen", Expr::u32(0), out);
        for (number, case) in (1..).zip(cases) {
            for bits in std::mem::replace(&mut case.values, vec![number.into()]) {
                let choose = assign(selector.clone(), Expr::u32(number));
                out.push(when(by(value.clone(), BinaryOp::Equal, bits), vec![choose]));
            }
        }
    }
    out.push(stmt);
}
