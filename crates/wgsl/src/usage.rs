//! How a body uses its variables.

use crate::ir_ext::{any_stmt, root_var};
use clport_ir::*;

#[derive(Clone, Copy, Default)]
pub struct Use {
    /// A statement declares it; a parameter has none.
    pub is_declared: bool,
    /// Mentions of any kind, but for the declaration.
    pub mentions: u32,
    /// Assignments to it or a part of it.
    pub assignments: u32,
    pub address_taken: bool,
    /// A member or element of it is named somewhere.
    pub has_parts_named: bool,
}

impl Use {
    pub fn is_mutable(self) -> bool {
        self.assignments > 0 || self.address_taken
    }
}

#[derive(Clone, Default)]
pub struct Usage(Vec<Use>);

impl Usage {
    pub fn count_stmt(&mut self, stmt: &Stmt) {
        if let Some(var) = stmt.declared() {
            self.entry(var).is_declared = true;
        } else if let StmtKind::Assign(place, _) = &stmt.kind
            && let Some(var) = root_var(place)
        {
            self.entry(var).assignments += 1;
        }
    }

    pub fn count_address(&mut self, place: &Expr) {
        if let Some(var) = root_var(place) {
            self.entry(var).address_taken = true;
        }
    }

    pub fn count_part(&mut self, whole: &Expr) {
        if let ExprKind::Var(var) = whole.kind {
            self.entry(var).has_parts_named = true;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (VarId, Use)> {
        self.0.iter().enumerate().map(|(index, used)| (Id::new(index), *used))
    }

    pub fn get(&self, var: VarId) -> Use {
        self.0.get(var.index()).copied().unwrap_or_default()
    }

    /// Whether `stmt` holds every mention of `var`.
    pub fn is_only_in(&self, var: VarId, stmt: &Stmt) -> bool {
        let mut inside = 0;
        for_each_mention(std::slice::from_ref(stmt), |other| {
            if other == var {
                inside += 1
            }
        });
        inside == self.get(var).mentions
    }

    pub fn entry(&mut self, var: VarId) -> &mut Use {
        if self.0.len() <= var.index() {
            self.0.resize(var.index() + 1, Use::default());
        }
        &mut self.0[var.index()]
    }
}

/// Whether `block` assigns to any of `var`, or takes its address.
pub fn changes(block: &[Stmt], var: VarId) -> bool {
    let is_part = |place: &Expr| root_var(place) == Some(var);
    let points = |node: &Expr| matches!(&node.kind, ExprKind::AddressOf(place) if is_part(place));
    any_stmt(block, &|stmt| {
        let mut found = matches!(&stmt.kind, StmtKind::Assign(place, _) if is_part(place));
        stmt.exprs(|expr| found = found || expr.any(&points));
        found
    })
}

/// Visits each mention of a variable.
pub fn for_each_mention(block: &[Stmt], mut visit: impl FnMut(VarId)) {
    walk_exprs(block, &mut |node| {
        if let ExprKind::Var(var) = node.kind {
            visit(var);
        }
    });
}
