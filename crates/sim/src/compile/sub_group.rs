//! What a sub-group does together.

use super::Compiler;
use crate::code::{Instr, Reg};
use crate::object::{ABSENT_LANE, Home, pointer};
use clport_ir::{Expr, SubGroupOp};
use clport_source::Span;

impl Compiler<'_> {
    /// Gives the lanes of the result.
    pub(super) fn sub_group(&mut self, op: SubGroupOp, operands: &[Expr], span: Span) -> Vec<Reg> {
        let from: Vec<_> = operands.iter().map(|operand| self.scalar(operand)).collect();
        let (site, to) = (self.site(span), self.temporary());
        match op {
            SubGroupOp::Barrier(fences) => {
                let (features, orders) = (&mut self.exe.features, fences.local || fences.global);
                features.acquires |= orders;
                features.releases |= orders;
                self.emit(Instr::SubGroupBarrier(fences, site));
                Vec::new()
            }
            SubGroupOp::Agree => {
                self.emit(Instr::CheckAgreement(from[0], site));
                Vec::new()
            }
            SubGroupOp::Ballot => {
                let to = [to, self.temporary(), self.temporary(), self.temporary()];
                self.emit(Instr::Ballot { vote: from[0], to, site });
                to.into()
            }
            SubGroupOp::Shuffle => {
                let absent = self.add_object(ABSENT_LANE, Home::Nowhere, operands[0].ty, span);
                let absent = pointer(absent, 0);
                self.emit(Instr::Shuffle { value: from[0], source: from[1], to, absent, site });
                vec![to]
            }
            SubGroupOp::Fold(combiner, reach) => {
                let scalar = self.scalar_of(operands[0].ty);
                self.emit(Instr::Fold { combiner, reach, scalar, value: from[0], to });
                vec![to]
            }
        }
    }
}
