//! The levels of the IR on its way to WGSL, and the verifier that holds a unit to one.

use crate::passes::hardware_math::HALVES;
use crate::unit::Unit;
use clport_ir::*;

/// Each level keeps the restrictions of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// As the front end gives it.
    Source,
    /// An object that WGSL has no room for is in a buffer, whatever space its pointers name.
    Placed,
    /// The only questions about the launch are WGSL's four built-ins.
    Launched,
    /// The kernel's parameters are globals.
    Bound,
    /// Each access names its object. A pointer only lends a variable, or names an atomic.
    Pointerless,
    /// Every type is one of WGSL's, and there is no `printf`.
    Words,
    /// There is no fence, no parameter changes, and only scalars and vectors are selected.
    Structured,
    /// The built-ins are parameters.
    Invocation,
    /// The guards are spelt out, and a shift's count is a `u32`.
    Wgsl,
}

use Level::*;

/// The first fault, with the function that holds it.
pub fn verify(unit: &Unit, level: Level) -> Result<(), String> {
    let functions = unit.functions();
    let rules = Rules {
        moved_objects: (Placed..Pointerless).contains(&level),
        effects_in_expressions: level >= Placed,
        word_counts: level == Wgsl,
    };
    verify_part(&unit.module, functions.iter().map(|(id, _)| *id), rules)?;
    for (id, survey) in &functions {
        let function = &unit.module.functions[*id];
        let mut remains = Vec::new();
        for param in &function.params {
            let is_kernels = *id == unit.entry && !unit.builtins.values().any(|var| var == param);
            remains.extend(is_kernels.then_some((Bound, "a parameter of the kernel")));
            let changes = survey.usage.get(*param).is_mutable();
            remains.extend(changes.then_some((Structured, "a parameter that changes")));
        }
        walk_stmts(&function.body, &mut |stmt| remains.extend(of_stmt(stmt)));
        walk_exprs(&function.body, &mut |expr| remains.extend(of_expr(&unit.module.types, expr)));
        if let Some((gone_at, what)) = remains.into_iter().find(|(gone_at, _)| *gone_at <= level) {
            return Err(format!("in `{}`: {what} is left at level {gone_at:?}", function.name));
        }
    }
    Ok(())
}

/// A form that WGSL lacks, and the first level without it.
type Remnant = (Level, &'static str);

fn of_stmt(stmt: &Stmt) -> Option<Remnant> {
    match stmt.kind {
        StmtKind::Printf { .. } => Some((Words, "a `printf`")),
        StmtKind::Fence(..) => Some((Structured, "a fence")),
        _ => None,
    }
}

fn of_expr(types: &Types, expr: &Expr) -> Option<Remnant> {
    use ExprKind::*;
    let is_narrow = expr.ty.lane().is_some_and(|lane| lane.size() < 4 && lane != Scalar::Bool)
        && expr.ty != HALVES;
    Some(match &expr.kind {
        WorkItem(Query::GlobalId | Query::LocalId | Query::GroupId | Query::NumGroups, _) => {
            (Invocation, "a built-in")
        }
        WorkItem(..) => (Launched, "a question about the launch"),
        Variant(..) => (Pointerless, "a union"),
        AddressOf(_) => return None,
        Var(_) if types.pointee(expr.ty).is_some() => return None,
        _ if types.pointee(expr.ty).is_some() => (Pointerless, "a computed pointer"),
        _ if is_narrow || expr.ty.lanes() > 4 => (Words, "a type that WGSL lacks"),
        Select(..) if expr.ty.lane().is_none() => (Structured, "a choice between aggregates"),
        Math(MathOp::Opaque | MathOp::Distinct, _) => (Wgsl, "a guard"),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::unit_of;

    #[test]
    fn a_unit_fails_each_level_that_it_has_not_reached() {
        let unit = unit_of("kernel void k(global char *x) { x[get_local_size(0)] = 1; }");
        assert_eq!(verify(&unit, Source), Ok(()));
        let fault = |level| verify(&unit, level).unwrap_err();
        assert_eq!(
            fault(Launched),
            "in `k`: a question about the launch is left at level Launched"
        );
        assert_eq!(fault(Bound), "in `k`: a parameter of the kernel is left at level Bound");
    }

    #[test]
    fn a_wrong_type_is_found_at_any_level() {
        let mut unit = unit_of("kernel void k(global int *x) { x[0] = x[1] + 1; }");
        unit.edit_exprs(|_, expr| {
            if let ExprKind::Binary(_, _, one) = &mut expr.kind {
                one.ty = TypeId::U32;
            }
        });
        assert!(verify(&unit, Source).unwrap_err().contains("from (int, uint)"));
    }
}
