//! Moves a declaration to the top of its function where its variable is used outside its block,
//! as it can be once jumps and `case` labels are gone.

use clport_ir::{Block, Expr, ExprKind, Function, Stmt, StmtKind, Var, VarId};
use rustc_hash::FxHashSet;

/// `outliving` are hoisted wherever they are used.
pub fn hoist(function: &mut Function, outliving: &FxHashSet<VarId>) {
    let mut scopes = Scopes {
        visible: vec![false; function.vars.len()],
        strays: function.vars.ids().map(|var| outliving.contains(&var)).collect(),
    };
    function.params.iter().for_each(|param| scopes.visible[param.index()] = true);
    scopes.check(&function.body, None);
    if !scopes.strays.contains(&true) {
        return;
    }
    let mut hoister =
        Hoister { strays: scopes.strays, vars: &mut function.vars, top: Block::new() };
    hoister.block(&mut function.body);
    function.body.splice(0..0, hoister.top);
}

struct Scopes {
    visible: Vec<bool>,
    strays: Vec<bool>,
}

impl Scopes {
    /// `last` is evaluated at the end of the block.
    fn check(&mut self, block: &[Stmt], last: Option<&Expr>) {
        for stmt in block {
            if let StmtKind::Loop(parts) = &stmt.kind {
                parts.condition.iter().for_each(|condition| self.uses(condition));
                self.check(&parts.body, None);
                self.check(&parts.step, parts.repeat_if.as_ref());
            } else {
                stmt.exprs(|expr| self.uses(expr));
                stmt.blocks(|inner| self.check(inner, None));
            }
            stmt.declared().into_iter().for_each(|var| self.visible[var.index()] = true);
        }
        last.into_iter().for_each(|last| self.uses(last));
        block.iter().filter_map(Stmt::declared).for_each(|var| self.visible[var.index()] = false);
    }

    fn uses(&mut self, expr: &Expr) {
        expr.walk(&mut |node| {
            if let ExprKind::Var(var) = node.kind {
                self.strays[var.index()] |= !self.visible[var.index()];
            }
        });
    }
}

struct Hoister<'a> {
    strays: Vec<bool>,
    vars: &'a mut clport_ir::Arena<Var>,
    top: Block,
}

impl Hoister<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            stmt.blocks_mut(|inner| self.block(inner));
            let Some(var) = stmt.declared().filter(|var| self.strays[var.index()]) else {
                block.push(stmt);
                continue;
            };
            let (ty, span) = (self.vars[var].ty, stmt.span);
            self.top.push(StmtKind::Declare(var, None).at(span));
            let value = match &mut stmt.kind {
                StmtKind::Declare(_, value) => value.take(),
                _ => {
                    let temporary = self.vars.add(Var::temporary("result", ty));
                    stmt.result_mut().into_iter().for_each(|result| *result = Some(temporary));
                    block.push(stmt);
                    Some(Expr::var(temporary, ty).at(span))
                }
            };
            block.extend(
                value.map(|value| StmtKind::Assign(Expr::var(var, ty).at(span), value).at(span)),
            );
        }
    }
}
