//! Which statements and variables a gang shares, and which each member has for itself.

use crate::ir_ext::*;
use crate::passes::barriers::Barriers;
use crate::passes::flows::Flows;
use crate::usage::Usage;

use clport_ir::*;
use rustc_hash::FxHashSet;
use std::slice;

pub struct Sharing<'a> {
    barriers: &'a Barriers,
    personal: FxHashSet<VarId>,
}

impl<'a> Sharing<'a> {
    pub fn of(usage: &Usage, body: &Block, ids: &[VarId], barriers: &'a Barriers) -> Self {
        let pointed_at = usage.iter().filter(|(_, used)| used.address_taken).map(|(var, _)| var);
        let mut sharing =
            Sharing { barriers, personal: ids.iter().copied().chain(pointed_at).collect() };
        let mut flows = Flows::of(body);
        loop {
            flows.spread(&mut sharing.personal);
            let known = sharing.personal.len();
            walk_stmts(body, &mut |stmt| sharing.learn(stmt));
            if known == sharing.personal.len() {
                return sharing;
            }
        }
    }

    pub fn is_personal(&self, var: VarId) -> bool {
        self.personal.contains(&var)
    }

    fn differs(&self, stmt: &Stmt) -> bool {
        let mut differs = false;
        stmt.exprs(|expr| {
            differs |=
                expr.any(&|node| matches!(node.kind, ExprKind::Var(var) if self.is_personal(var)))
        });
        differs
    }

    /// Whether it runs once for the whole gang. Where a barrier depends on a condition, the barrier pass
    /// has made that the same for all.
    pub fn is_shared(&self, stmt: &Stmt) -> bool {
        let steers_barrier = || self.barriers.in_stmt(stmt) || has_loop_jump(slice::from_ref(stmt));
        match &stmt.kind {
            StmtKind::Declare(var, _) => !self.is_personal(*var),
            StmtKind::Assign(place, _) => root_var(place).is_some_and(|var| !self.is_personal(var)),
            StmtKind::Call { .. } | StmtKind::Atomic { .. } | StmtKind::Printf { .. } => false,
            StmtKind::If(..) => !self.differs(stmt) || steers_barrier(),
            StmtKind::Loop(parts) => {
                !self.differs(stmt) && !has_loop_jump(&parts.body) || steers_barrier()
            }
            StmtKind::Switch(..) => steers_barrier(),
            _ => true,
        }
    }

    fn learn(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Declare(var, _) if self.differs(stmt) => self.personal.extend([*var]),
            StmtKind::Assign(place, _) if self.differs(stmt) => {
                self.personal.extend(root_var(place))
            }
            StmtKind::Declare(..) | StmtKind::Assign(..) => {}
            _ if !self.is_shared(stmt) => {
                // Each member runs it, so each needs its own of the variables that it sets for later.
                let mut inner = FxHashSet::default();
                self.personal.extend(stmt.declared());
                walk_stmts(slice::from_ref(stmt), &mut |nested| {
                    inner.extend(nested.declared());
                    if let StmtKind::Assign(place, _) = &nested.kind {
                        self.personal.extend(root_var(place).filter(|var| !inner.contains(var)));
                    }
                });
            }
            _ => {}
        }
    }
}
