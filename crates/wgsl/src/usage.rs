//! How a body uses its variables.

use crate::ir_ext::root_var;
use clport_ir::*;

#[derive(Clone, Copy, Default)]
pub struct Use {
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

pub struct Usage(Vec<Use>);

impl Usage {
    pub fn of(block: &[Stmt]) -> Usage {
        let mut usage = Usage(Vec::new());
        walk_stmts(block, &mut |stmt| {
            if let StmtKind::Assign(place, _) = &stmt.kind
                && let Some(var) = root_var(place)
            {
                usage.entry(var).assignments += 1;
            }
            stmt.exprs(|expr| expr.walk(&mut |node| usage.count(node)));
        });
        usage
    }

    fn count(&mut self, node: &Expr) {
        match &node.kind {
            ExprKind::Var(var) => self.entry(*var).mentions += 1,
            ExprKind::AddressOf(place) => {
                if let Some(var) = root_var(place) {
                    self.entry(var).address_taken = true;
                }
            }
            ExprKind::Field(whole, _) | ExprKind::Index(whole, _) => {
                if let ExprKind::Var(var) = whole.kind {
                    self.entry(var).has_parts_named = true;
                }
            }
            _ => {}
        }
    }

    pub fn get(&self, var: VarId) -> Use {
        self.0.get(var.index()).copied().unwrap_or_default()
    }

    pub fn entry(&mut self, var: VarId) -> &mut Use {
        if self.0.len() <= var.index() {
            self.0.resize(var.index() + 1, Use::default());
        }
        &mut self.0[var.index()]
    }
}
