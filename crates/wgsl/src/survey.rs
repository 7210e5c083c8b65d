//! What one walk over a body learns of it.

use crate::usage::Usage;
use clport_ir::*;

/// A kind of statement that some pass looks for.
#[derive(Clone, Copy)]
pub enum Form {
    Atomic,
    Barrier,
    Fence,
    Loop,
    Printf,
    SubGroup,
}

#[derive(Default)]
pub struct Survey {
    /// One for each call, in order.
    pub callees: Vec<FunctionId>,
    /// In order of mention, and so with repeats.
    pub globals: Vec<GlobalId>,
    /// The types of its expressions that are neither scalars nor vectors, likewise.
    pub derived_types: Vec<TypeId>,
    pub usage: Usage,
    pub nodes: usize,
    /// Sets of bits: by `TypeId`, by `Form` and by `Query`.
    lane_types: u128,
    forms: u8,
    queries: u16,
}

impl Survey {
    pub fn of(body: &[Stmt]) -> Survey {
        let mut survey = Survey::default();
        walk_stmts(body, &mut |stmt| {
            stmt.exprs(|expr| expr.walk(&mut |node| survey.expr(node)));
            survey.stmt(stmt);
        });
        survey
    }

    pub fn has(&self, form: Form) -> bool {
        self.forms & 1 << form as u32 != 0
    }

    pub fn asks(&self, query: Query) -> bool {
        self.queries & 1 << query as u32 != 0
    }

    /// The scalar and vector types of its expressions.
    pub fn lane_types(&self) -> impl Iterator<Item = TypeId> {
        (0..TypeId::VOID.index()).filter(|index| self.lane_types & 1 << index != 0).map(Id::new)
    }

    fn stmt(&mut self, stmt: &Stmt) {
        self.usage.count_stmt(stmt);
        let form = match &stmt.kind {
            StmtKind::Call { function, .. } => return self.callees.push(*function),
            StmtKind::Atomic { .. } => Form::Atomic,
            StmtKind::Barrier(_) => Form::Barrier,
            StmtKind::Fence(..) => Form::Fence,
            StmtKind::Printf { .. } => Form::Printf,
            StmtKind::SubGroup { .. } => Form::SubGroup,
            StmtKind::Loop(_) => Form::Loop,
            _ => return,
        };
        self.forms |= 1 << form as u32;
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Var(var) => self.usage.entry(*var).mentions += 1,
            ExprKind::Global(global) => self.globals.push(*global),
            ExprKind::Call(function, _) => self.callees.push(*function),
            ExprKind::WorkItem(query, _) => self.queries |= 1 << *query as u32,
            ExprKind::AddressOf(place) => self.usage.count_address(place),
            ExprKind::Index(whole, _) | ExprKind::Field(whole, _) => self.usage.count_part(whole),
            _ => {}
        }
        self.nodes += 1;
        if expr.ty < TypeId::VOID {
            self.lane_types |= 1 << expr.ty.index();
        } else if self.derived_types.last() != Some(&expr.ty) {
            self.derived_types.push(expr.ty);
        }
    }
}
