//! The rules for statements and scopes.

use super::{Life, Verdict, Verifier, require};
use crate::text::Text;
use crate::{AtomicOp, Case, Expr, Scalar, Space, Stmt, StmtKind, SubGroupOp, TypeId, VarId};
use rustc_hash::FxHashSet;

/// The jumps that a statement may make.
#[derive(Clone, Copy)]
pub struct Exits {
    breaks: bool,
    continues: bool,
    returns: bool,
}

impl Exits {
    pub const FUNCTION: Exits = Exits { breaks: false, continues: false, returns: true };
    const STEP: Exits = Exits { returns: false, ..Exits::FUNCTION };
}

impl Verifier<'_> {
    /// `last` is a condition that sees the block's variables.
    pub(super) fn block(&mut self, block: &[Stmt], exits: Exits, last: Option<&Expr>) -> Verdict {
        for stmt in block {
            let checked = self.header(stmt, exits);
            let checked =
                checked.and_then(|()| stmt.declared().map_or(Ok(()), |var| self.declare(var)));
            checked.map_err(|fault| {
                format!("{fault}\n  at {}", Text::new(self.module, self.function).header(stmt))
            })?;
            self.inner_blocks(stmt, exits)?;
        }
        last.map_or(Ok(()), |condition| self.typed(condition, TypeId::BOOL))?;
        block
            .iter()
            .filter_map(Stmt::declared)
            .for_each(|var| self.lives[var.index()] = Life::Ended);
        Ok(())
    }

    pub(super) fn declare(&mut self, var: VarId) -> Verdict {
        let life = std::mem::replace(&mut self.lives[var.index()], Life::InScope);
        require(life == Life::Undeclared, "a variable has one declaration")?;
        require(self.function.vars[var].ty != TypeId::VOID, "no variable is void")
    }

    fn inner_blocks(&mut self, stmt: &Stmt, exits: Exits) -> Verdict {
        match &stmt.kind {
            StmtKind::If(_, yes, no) => {
                [yes, no].iter().try_for_each(|it| self.block(it, exits, None))
            }
            StmtKind::Loop(parts) => {
                self.block(&parts.body, Exits { breaks: true, continues: true, ..exits }, None)?;
                self.block(&parts.step, Exits::STEP, parts.repeat_if.as_ref())
            }
            StmtKind::Switch(_, cases) => cases
                .iter()
                .try_for_each(|case| self.block(&case.body, Exits { breaks: true, ..exits }, None)),
            _ => Ok(()),
        }
    }

    /// Checks a statement but for its blocks.
    fn header(&self, stmt: &Stmt, exits: Exits) -> Verdict {
        match &stmt.kind {
            StmtKind::Declare(var, value) => {
                value.iter().try_for_each(|it| self.typed(it, self.function.vars[*var].ty))
            }
            StmtKind::Assign(place, value) => {
                self.expr(place)?;
                require(place.is_place(), "only a place is assigned to")?;
                require(
                    self.module.space_of(place) != Some(Space::Constant),
                    "`__constant` memory is not written",
                )?;
                self.typed(value, place.ty)
            }
            StmtKind::Call { function, arguments, result } => {
                self.arguments(*function, arguments)?;
                self.result(*result, self.module.functions[*function].result)
            }
            StmtKind::Atomic { op, pointer, operands, result, .. } => {
                self.atomic(*op, pointer, operands, *result)
            }
            StmtKind::SubGroup { op, operands, result } => self.sub_group(*op, operands, *result),
            StmtKind::Printf { format, arguments, result } => {
                let types = &self
                    .module
                    .formats
                    .get(*format as usize)
                    .ok_or("there is no such format")?
                    .arguments;
                require(types.len() == arguments.len(), "a format has its arguments")?;
                arguments
                    .iter()
                    .zip(types)
                    .try_for_each(|(argument, &ty)| self.typed(argument, ty))?;
                self.result(*result, TypeId::I32)
            }
            StmtKind::If(condition, ..) => self.typed(condition, TypeId::BOOL),
            StmtKind::Loop(parts) => {
                parts.condition.iter().try_for_each(|it| self.typed(it, TypeId::BOOL))
            }
            StmtKind::Switch(selector, cases) => {
                self.expr(selector).and(check_cases(selector.ty, cases))
            }
            StmtKind::Break => require(exits.breaks, "`break` is in a loop's body or a switch"),
            StmtKind::Continue => require(exits.continues, "`continue` is in a loop's body"),
            StmtKind::Return(value) => {
                require(exits.returns, "nothing jumps out of a loop's step")?;
                let is_void = self.function.result == TypeId::VOID;
                require(
                    value.is_none() == is_void,
                    "a function returns a value unless it is void",
                )?;
                value.iter().try_for_each(|value| self.typed(value, self.function.result))
            }
            StmtKind::Comment { text, .. } => {
                require(!text.contains('\n'), "a comment is one line")
            }
            StmtKind::Barrier(_) | StmtKind::Fence(..) => Ok(()),
        }
    }

    fn sub_group(&self, op: SubGroupOp, operands: &[Expr], result: Option<VarId>) -> Verdict {
        operands.iter().try_for_each(|operand| self.expr(operand))?;
        let size = |ty: TypeId| ty.lane().filter(|_| ty.lanes() == 1).map_or(0, Scalar::size);
        let ty = match (op, &operands.iter().map(|it| it.ty).collect::<Vec<_>>()[..]) {
            (SubGroupOp::Barrier(_), []) => TypeId::VOID,
            (SubGroupOp::Agree, &[ty]) if ty == TypeId::U32 => TypeId::VOID,
            (SubGroupOp::Ballot, &[ty]) if ty == TypeId::BOOL => TypeId::vector(Scalar::U32, 4),
            (SubGroupOp::Shuffle, &[ty, lane]) if size(ty) == 4 && lane == TypeId::U32 => ty,
            (SubGroupOp::Fold(..), &[ty]) if size(ty) >= 4 => ty,
            _ => return require(false, "a sub-group's operation has its operands"),
        };
        self.result(result, ty)
    }

    fn result(&self, result: Option<VarId>, ty: TypeId) -> Verdict {
        require(
            result.is_none_or(|var| self.function.vars[var].ty == ty),
            "a result has its statement's type",
        )
    }

    fn atomic(
        &self,
        op: AtomicOp,
        pointer: &Expr,
        operands: &[Expr],
        result: Option<VarId>,
    ) -> Verdict {
        self.expr(pointer)?;
        let (_, ty) = self.module.types.pointee(pointer.ty).ok_or("an atomic needs a pointer")?;
        let is_integer =
            ty.lanes() == 1 && ty.lane().is_some_and(|it| it.is_integer() && it.size() >= 4);
        let is_allowed = is_integer || (ty, op) == (TypeId::F32, AtomicOp::Exchange);
        require(
            is_allowed,
            "an atomic works on an integer of 32 or 64 bits, or exchanges a float",
        )?;
        require(operands.len() == op.operand_count(), "an atomic has its operands")?;
        require(op != AtomicOp::Store || result.is_none(), "an atomic store has no result")?;
        operands.iter().try_for_each(|operand| self.typed(operand, ty))?;
        self.result(result, ty)
    }
}

fn check_cases(selector: TypeId, cases: &[Case]) -> Verdict {
    let lane = selector.lane().filter(|lane| lane.is_integer() && selector.lanes() == 1);
    let mask = lane.map(Scalar::mask).ok_or("a switch needs an integer")?;
    let mut seen = FxHashSet::default();
    let mut values = cases.iter().flat_map(|case| &case.values);
    require(
        values.all(|&value| value <= mask && seen.insert(value)),
        "case values are distinct, and of the selector's type",
    )?;
    require(
        cases.iter().filter(|case| case.is_default).count() <= 1,
        "a switch has at most one default",
    )
}
