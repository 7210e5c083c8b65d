//! Lets a postfix increment follow its statement, where that saves its temporary.
//!
//! `old = n; n = n + 1; out[old] = x;` becomes `out[n] = x; n = n + 1;`.

use crate::context::Context;
use clport_ir::{Expr, ExprKind, Stmt, StmtKind, VarId};

impl Context<'_> {
    /// Looks at the statements from `start` on, which are those of one C statement.
    pub(super) fn postpone_increments(&mut self, start: usize) {
        let mut postponed = Vec::new();
        while let [.., save, increment, user] = &self.body.block[start..]
            && let Some((old, var)) = self.postponable(save, increment, user, &postponed)
        {
            let at = self.body.block.len() - 3;
            postponed.push((var, self.body.block.remove(at + 1)));
            self.body.block.remove(at);
            self.body.block[at].exprs_mut(|expr| {
                expr.walk_mut(&mut |node| {
                    if node.kind == ExprKind::Var(old) {
                        node.kind = ExprKind::Var(var);
                    }
                })
            });
        }
        self.body.block.extend(postponed.into_iter().rev().map(|(_, increment)| increment));
    }

    /// The temporary and the variable, if nothing can tell when the variable changes.
    fn postponable(
        &self,
        save: &Stmt,
        increment: &Stmt,
        user: &Stmt,
        postponed: &[(VarId, Stmt)],
    ) -> Option<(VarId, VarId)> {
        let StmtKind::Declare(old, Some(Expr { kind: ExprKind::Var(var), .. })) = save.kind else {
            return None;
        };
        let StmtKind::Assign(Expr { kind: ExprKind::Var(target), .. }, new) = &increment.kind
        else {
            return None;
        };
        let reads_other = |node: &Expr| match node.kind {
            ExprKind::Var(read) => read != var,
            _ => matches!(node.kind, ExprKind::Deref(_) | ExprKind::Global(_) | ExprKind::Call(..)),
        };
        let mut is_seen = [var, old].iter().any(|it| self.body.address_taken.contains(it))
            || postponed.iter().any(|it| it.0 == var);
        user.exprs(|expr| is_seen |= expr.any(&|node| node.kind == ExprKind::Var(var)));
        let is_simple = matches!(
            user.kind,
            StmtKind::Assign(..) | StmtKind::Declare(..) | StmtKind::Call { .. }
        );
        let is_increment =
            self.body.function.vars[old].temporary && *target == var && !new.any(&reads_other);
        (is_simple && is_increment && !is_seen).then_some((old, var))
    }
}
