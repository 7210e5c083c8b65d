//! What one walk over a body learns of it. A unit keeps that until the body changes, so a pass costs
//! nothing in a function that has no work for it.

use crate::ir_ext::is_vector_quotient;
use crate::usage::Usage;
use clport_ir::*;
use std::cell::Cell;

/// A kind of statement or expression that some pass looks for.
#[derive(Clone, Copy)]
pub enum Form {
    Atomic,
    Barrier,
    CallStatement,
    Fence,
    Loop,
    /// A loop with a `repeat_if`.
    RepeatIf,
    Printf,
    Field,
    Select,
    Variant,
    WorkItem,
    /// A `Bitcast` to another number of lanes.
    Reshape,
    /// A division or remainder of integer vectors.
    VectorQuotient,
}

#[derive(Default, PartialEq)]
pub struct Survey {
    /// One for each call, in order.
    pub callees: Vec<FunctionId>,
    /// In order of mention, and so with repeats.
    pub globals: Vec<GlobalId>,
    /// The types of its expressions that are neither scalars nor vectors, likewise.
    pub derived_types: Vec<TypeId>,
    pub usage: Usage,
    pub nodes: usize,
    /// Sets of bits: by `TypeId`, by `MathOp`, by `Form` and by `Query`.
    lane_types: u128,
    math: u64,
    forms: u32,
    queries: u8,
    /// Simplifying it has been seen to change nothing.
    pub is_simplified: Cell<bool>,
}

impl Survey {
    pub fn of(body: &[Stmt], vars: &Arena<Var>) -> Survey {
        let mut survey = Survey::blank(vars);
        survey.add(body);
        survey
    }

    pub fn blank(vars: &Arena<Var>) -> Survey {
        Survey { usage: Usage::blank(vars.len()), ..Survey::default() }
    }

    pub fn has(&self, form: Form) -> bool {
        self.forms & 1 << form as u32 != 0
    }

    pub fn has_math(&self, op: MathOp) -> bool {
        self.math & 1 << op as u32 != 0
    }

    pub fn asks(&self, query: Query) -> bool {
        self.queries & 1 << query as u32 != 0
    }

    /// The scalar and vector types of its expressions.
    pub fn lane_types(&self) -> impl Iterator<Item = TypeId> + use<> {
        let mut left = self.lane_types;
        std::iter::from_fn(move || {
            let index = (left != 0).then(|| left.trailing_zeros())?;
            left &= left - 1;
            Some(Id::new(index as usize))
        })
    }

    /// Whether `test` holds for the lane type and width of some scalar or vector.
    pub fn has_lanes(&self, test: impl Fn(Scalar, u8) -> bool) -> bool {
        self.lane_types().any(|ty| ty.lane().is_some_and(|lane| test(lane, ty.lanes())))
    }

    fn note(&mut self, form: Form) {
        self.forms |= 1 << form as u32;
    }

    pub fn add(&mut self, block: &[Stmt]) {
        for stmt in block {
            stmt.exprs(|expr| self.expr(expr));
            self.usage.count_stmt(stmt);
            match &stmt.kind {
                StmtKind::Call { function, .. } => {
                    self.callees.push(*function);
                    self.note(Form::CallStatement);
                }
                StmtKind::Atomic { .. } => self.note(Form::Atomic),
                StmtKind::Barrier(_) => self.note(Form::Barrier),
                StmtKind::Fence(_) => self.note(Form::Fence),
                StmtKind::Printf { .. } => self.note(Form::Printf),
                StmtKind::Loop(parts) => {
                    self.note(Form::Loop);
                    parts.repeat_if.iter().for_each(|_| self.note(Form::RepeatIf));
                }
                _ => {}
            }
            stmt.blocks(|inner| self.add(inner));
        }
    }

    /// Most nodes are leaves, which are dealt with in the caller.
    #[inline(always)]
    fn expr(&mut self, expr: &Expr) {
        match expr.kind {
            ExprKind::Var(var) => self.usage.entry(var).mentions += 1,
            ExprKind::Constant(_) => {}
            _ => self.operation(expr),
        }
        self.nodes += 1;
        if expr.ty < TypeId::VOID {
            self.lane_types |= 1 << expr.ty.index();
        } else if self.derived_types.last() != Some(&expr.ty) {
            self.derived_types.push(expr.ty);
        }
    }

    fn operation(&mut self, expr: &Expr) {
        expr.operands(
            #[inline(always)]
            |operand| self.expr(operand),
        );
        match &expr.kind {
            ExprKind::Global(global) => self.globals.push(*global),
            ExprKind::Call(function, _) => self.callees.push(*function),
            ExprKind::Math(op, _) => self.math |= 1 << *op as u32,
            ExprKind::Binary(..) if is_vector_quotient(expr) => self.note(Form::VectorQuotient),
            ExprKind::Select(..) => self.note(Form::Select),
            ExprKind::Variant(..) => self.note(Form::Variant),
            ExprKind::WorkItem(query, _) => {
                self.note(Form::WorkItem);
                self.queries |= 1 << *query as u32;
            }
            ExprKind::Bitcast(value) if value.ty.lanes() != expr.ty.lanes() => {
                self.note(Form::Reshape)
            }
            ExprKind::AddressOf(place) => self.usage.count_address(place),
            ExprKind::Index(whole, _) => self.usage.count_part(whole),
            ExprKind::Field(whole, _) => {
                self.usage.count_part(whole);
                self.note(Form::Field);
            }
            _ => {}
        }
    }
}
