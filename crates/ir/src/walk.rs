//! Traversal. Each walk has a shared and a mutable form, made from one text.

use crate::{Block, Expr, ExprKind, Stmt, StmtKind};

macro_rules! children {
    ($operands:ident, $exprs:ident, $blocks:ident, $iter:ident $(, $mut:tt)?) => {
        impl Expr {
            /// Calls `visit` on each direct operand, from left to right.
            pub fn $operands<'a>(&'a $($mut)? self, mut visit: impl FnMut(&'a $($mut)? Expr)) {
                use ExprKind::*;
                match &$($mut)? self.kind {
                    Constant(_) | Zero | Var(_) | Global(_) | WorkItem(..) => {}
                    Deref(a) | Field(a, _) | Swizzle(a, _) | AddressOf(a) | Variant(_, a)
                    | Splat(a) | Unary(_, a) | Convert(a) | Bitcast(a) => visit(a),
                    Index(a, b) | Offset(a, b) | Binary(_, a, b) => {
                        visit(a);
                        visit(b);
                    }
                    Select(a, b, c) => {
                        visit(a);
                        visit(b);
                        visit(c);
                    }
                    Construct(list) | Math(_, list) | Call(_, list) => list.$iter().for_each(visit),
                }
            }
        }

        impl Stmt {
            /// Calls `visit` on each expression of this statement itself, not of its blocks.
            pub fn $exprs<'a>(&'a $($mut)? self, mut visit: impl FnMut(&'a $($mut)? Expr)) {
                use StmtKind::*;
                match &$($mut)? self.kind {
                    Declare(_, value) | Return(value) => value.$iter().for_each(visit),
                    Assign(place, value) => {
                        visit(place);
                        visit(value);
                    }
                    Call { arguments, .. } | Printf { arguments, .. } => {
                        arguments.$iter().for_each(visit)
                    }
                    Atomic { pointer, operands, .. } => {
                        visit(pointer);
                        operands.$iter().for_each(visit);
                    }
                    SubGroup { operands, .. } => operands.$iter().for_each(visit),
                    If(value, ..) | Switch(value, _) => visit(value),
                    Loop(parts) => {
                        let crate::Loop { condition, repeat_if, .. } = &$($mut)? **parts;
                        condition.$iter().chain(repeat_if).for_each(visit)
                    }
                    Barrier(_) | Fence(..) | Break | Continue | Comment { .. } => {}
                }
            }

            /// Calls `visit` on each block directly inside this statement.
            pub fn $blocks<'a>(&'a $($mut)? self, mut visit: impl FnMut(&'a $($mut)? Block)) {
                match &$($mut)? self.kind {
                    StmtKind::If(_, yes, no) => {
                        visit(yes);
                        visit(no);
                    }
                    StmtKind::Loop(parts) => {
                        let crate::Loop { body, step, .. } = &$($mut)? **parts;
                        visit(body);
                        visit(step);
                    }
                    StmtKind::Switch(_, cases) => {
                        cases.$iter().for_each(|case| visit(&$($mut)? case.body))
                    }
                    _ => {}
                }
            }
        }
    };
}

children!(operands, exprs, blocks, iter);
children!(operands_mut, exprs_mut, blocks_mut, iter_mut, mut);

impl Expr {
    /// Visits the whole tree, operands first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.operands(
            |operand| if operand.is_leaf() { visit(operand) } else { operand.walk(visit) },
        );
        visit(self);
    }

    /// Visits the whole tree, operands first, so that `visit` may replace what it is given.
    pub fn walk_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        self.operands_mut(
            |operand| if operand.is_leaf() { visit(operand) } else { operand.walk_mut(visit) },
        );
        visit(self);
    }

    /// Half of all nodes are, and a walk need not enter them.
    #[inline]
    fn is_leaf(&self) -> bool {
        matches!(
            self.kind,
            ExprKind::Constant(_) | ExprKind::Zero | ExprKind::Var(_) | ExprKind::Global(_)
        )
    }

    /// Whether `test` holds for any node of the tree.
    pub fn any(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        let mut found = test(self);
        self.operands(|operand| found = found || operand.any(test));
        found
    }
}

/// Visits every statement, each before those inside it.
pub fn walk_stmts<'a>(block: &'a [Stmt], visit: &mut dyn FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.blocks(|inner| walk_stmts(inner, visit));
    }
}

pub fn walk_stmts_mut(block: &mut [Stmt], visit: &mut dyn FnMut(&mut Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.blocks_mut(|inner| walk_stmts_mut(inner, visit));
    }
}

/// Visits every node of every expression, operands first.
pub fn walk_exprs<'a>(block: &'a [Stmt], visit: &mut dyn FnMut(&'a Expr)) {
    walk_stmts(block, &mut |stmt| stmt.exprs(|expr| expr.walk(visit)));
}

pub fn walk_exprs_mut(block: &mut [Stmt], visit: &mut dyn FnMut(&mut Expr)) {
    walk_stmts_mut(block, &mut |stmt| stmt.exprs_mut(|expr| expr.walk_mut(visit)));
}

impl crate::Function {
    /// Visits each call's function and place.
    pub fn calls(&self, visit: &mut dyn FnMut(crate::FunctionId, clport_source::Span)) {
        walk_stmts(&self.body, &mut |stmt| {
            if let StmtKind::Call { function, .. } = stmt.kind {
                visit(function, stmt.span);
            }
            stmt.exprs(|expr| {
                expr.walk(&mut |node| {
                    if let ExprKind::Call(function, _) = node.kind {
                        visit(function, node.span);
                    }
                })
            });
        });
    }
}
