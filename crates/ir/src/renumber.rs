//! Moving code from one module to another.

use crate::{
    Expr, ExprKind, Function, FunctionId, GlobalId, Stmt, StmtKind, TypeId, walk_stmts_mut,
};

/// What the ids of one module become in another.
pub trait Renumbering: Sized {
    /// Scalars, vectors and `void` have the same ids in every module, and are not asked for.
    fn derived_type(&mut self, old: TypeId) -> TypeId;
    fn function(&mut self, old: FunctionId) -> FunctionId;
    fn global(&mut self, old: GlobalId) -> GlobalId;

    fn ty(&mut self, old: TypeId) -> TypeId {
        if old <= TypeId::VOID { old } else { self.derived_type(old) }
    }

    fn renumber_function(&mut self, function: &mut Function) {
        function.result = self.ty(function.result);
        function.vars.values_mut().for_each(|var| var.ty = self.ty(var.ty));
        self.renumber_stmts(&mut function.body);
    }

    fn renumber_stmts(&mut self, stmts: &mut [Stmt]) {
        walk_stmts_mut(stmts, &mut |stmt| {
            if let StmtKind::Call { function, .. } = &mut stmt.kind {
                *function = self.function(*function);
            }
            stmt.exprs_mut(|expr| self.renumber_expr(expr));
        });
    }

    fn renumber_expr(&mut self, expr: &mut Expr) {
        expr.ty = self.ty(expr.ty);
        expr.operands_mut(|operand| self.renumber_expr(operand));
        match &mut expr.kind {
            ExprKind::Call(function, _) => *function = self.function(*function),
            ExprKind::Global(global) => *global = self.global(*global),
            _ => {}
        }
    }
}
