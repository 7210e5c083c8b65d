//! Which statements an access to a buffer may be moved past.

use super::Access;
use crate::ir_ext::any_stmt;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The globals that each function reaches. One that may wait for other work-items, or signal them, is left out.
pub struct Bystanders(FxHashMap<FunctionId, FxHashSet<GlobalId>>);

impl Bystanders {
    pub fn of(unit: &Unit) -> Bystanders {
        let gives_value = |id: &&FunctionId| unit.module.functions[**id].result != TypeId::VOID;
        let natives = unit.natives.iter().filter(gives_value);
        let mut reach: FxHashMap<_, _> = natives.map(|&id| (id, FxHashSet::default())).collect();
        for (id, survey) in unit.functions() {
            let signals = |stmt: &Stmt| {
                use StmtKind::*;
                !is_plain(stmt) && !matches!(stmt.kind, Loop(_) | Break | Continue | Return(_))
            };
            if let Some(piece) = unit.piece_stores.get(&id) {
                reach.insert(id, FxHashSet::from_iter([piece.buffer]));
            } else if !any_stmt(&unit.module.functions[id].body, &signals) {
                let callees: Option<Vec<_>> =
                    survey.callees.iter().map(|it| reach.get(it)).collect();
                let all = callees
                    .map(|it| it.into_iter().flatten().chain(&survey.globals).copied().collect());
                reach.extend(all.map(|globals| (id, globals)));
            }
        }
        Bystanders(reach)
    }

    /// Whether `stmt` goes on to the next, and leaves `buffer` alone but for loads that `may_load`.
    pub fn leave_alone(
        &self,
        unit: &Unit,
        stmt: &Stmt,
        buffer: GlobalId,
        may_load: &dyn Fn(Access) -> bool,
    ) -> bool {
        !any_stmt(std::slice::from_ref(stmt), &|stmt| {
            let calls = match stmt.kind {
                StmtKind::Call { function, .. } => self.reaches(unit, function, buffer),
                _ => false,
            };
            calls || !is_plain(stmt) || self.reads(unit, stmt, buffer, may_load)
        })
    }

    /// Whether the expressions of `stmt` itself name `buffer`, but in loads that `may_load`.
    pub fn reads(
        &self,
        unit: &Unit,
        stmt: &Stmt,
        buffer: GlobalId,
        may_load: &dyn Fn(Access) -> bool,
    ) -> bool {
        let names = |node: &Expr| match node.kind {
            ExprKind::Global(id) => id == buffer,
            ExprKind::Call(function, _) => {
                self.reaches(unit, function, buffer)
                    && !Access::load(unit, node).is_some_and(may_load)
            }
            _ => false,
        };
        let mut found = false;
        stmt.exprs(|expr| found = found || expr.any(&names));
        found
    }

    fn reaches(&self, unit: &Unit, function: FunctionId, buffer: GlobalId) -> bool {
        match unit.piece_stores.get(&function) {
            Some(piece) => piece.buffer == buffer,
            None => self.0.get(&function).is_none_or(|globals| globals.contains(&buffer)),
        }
    }
}

fn is_plain(stmt: &Stmt) -> bool {
    use StmtKind::*;
    matches!(
        stmt.kind,
        Declare(..) | Assign(..) | Call { .. } | If(..) | Switch(..) | Comment { .. }
    )
}
