//! Expressions. Vectors are taken apart here: a lane is a register.

use super::Compiler;
use super::place::{Place, Purpose};
use crate::code::{GLOBAL_ID, GROUP_ID, Instr, LOCAL_ID, LOCAL_SIZE, Label, Op, Reg};
use clport_ir::{BinaryOp, Expr, ExprKind, Query, Scalar, TypeId, UnaryOp};

impl Compiler<'_> {
    /// A scalar, vector or pointer is left in registers, anything else in memory.
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Place {
        let mark = self.frame.taken.len();
        let value = self.evaluate_node(expr);
        // Few registers in use are few rows in the cache.
        if let Place::Registers { registers, .. } = &value {
            let spent = self.frame.taken.extract_if(mark.., |taken| !registers.contains(taken));
            self.frame.free.extend(spent);
        }
        value
    }

    fn evaluate_node(&mut self, expr: &Expr) -> Place {
        use ExprKind::*;
        match &expr.kind {
            Var(_) | Global(_) | Deref(_) | Field(..) | Index(..) => {
                let place = self.place(expr, Purpose::Access);
                self.read(place, expr.ty, expr.span)
            }
            Select(condition, yes, no) if self.must_choose_first(condition, &[yes, no]) => {
                self.choose(condition, yes, no)
            }
            Binary(op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr), left, right)
                if self.must_choose_first(left, &[right]) =>
            {
                match op {
                    BinaryOp::LogicalAnd => self.choose(left, right, &Expr::bool(false)),
                    _ => self.choose(left, &Expr::bool(true), right),
                }
            }
            Call(function, arguments) => {
                let result = self.call(*function, arguments, expr.span);
                self.keep(result, expr)
            }
            _ if self.is_aggregate(expr.ty) => {
                let scratch = self.scratch(expr.ty, expr.span);
                self.build(&scratch, expr);
                scratch
            }
            _ => Place::registers(self.computed(expr)),
        }
    }

    pub(super) fn lanes(&mut self, expr: &Expr) -> Vec<Reg> {
        self.evaluate(expr).into_registers()
    }

    pub(super) fn scalar(&mut self, expr: &Expr) -> Reg {
        self.lanes(expr)[0]
    }

    /// The type of a lane as a register holds it.
    pub(super) fn scalar_of(&self, ty: TypeId) -> Scalar {
        ty.lane().unwrap_or(Scalar::U64)
    }

    pub(super) fn pointee(&self, ty: TypeId) -> TypeId {
        self.types.pointee(ty).map_or(TypeId::VOID, |(_, pointee)| pointee)
    }

    fn computed(&mut self, expr: &Expr) -> Vec<Reg> {
        use ExprKind::*;
        let count = expr.ty.lanes().into();
        match &expr.kind {
            Constant(bits) => vec![self.varied_constant(*bits, self.scalar_of(expr.ty))],
            Splat(lane) => vec![self.scalar(lane); count],
            Construct(parts) => parts.iter().flat_map(|part| self.lanes(part)).collect(),
            Swizzle(base, picks) => {
                let (lanes, zero) = (self.lanes(base), self.constant(0));
                picks.iter().map(|&pick| *lanes.get(usize::from(pick)).unwrap_or(&zero)).collect()
            }
            AddressOf(place) => {
                let at = self.address(place, Purpose::Address);
                vec![self.pointer_to(at)]
            }
            Offset(base, index) => {
                let stride = self.types.size(self.pointee(base.ty));
                let (pointer, position) = (self.scalar(base), self.scalar(index));
                vec![self.offset(pointer, position, self.scalar_of(index.ty), stride)]
            }
            Unary(UnaryOp::Volatile, pointer) => self.lanes(pointer),
            Unary(op, a) => self.lane_by_lane(Op::Unary(*op, self.scalar_of(a.ty)), &[a]),
            Binary(op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr), a, b) => {
                self.speculating(|this| this.binary(*op, a, b))
            }
            Binary(op, a, b) => self.binary(*op, a, b),
            Select(condition, yes, no) => {
                self.speculating(|this| this.lane_by_lane(Op::Select, &[condition, yes, no]))
            }
            Convert(a) => self.convert(a, expr.ty),
            Bitcast(a) => self.bitcast(a, expr.ty),
            Math(op, operands) => self.math(*op, operands),
            WorkItem(query, dimension) => vec![self.work_item(*query, usize::from(*dimension))],
            _ => vec![self.constant(0); count],
        }
    }

    fn work_item(&mut self, query: Query, dimension: usize) -> Reg {
        let launch = self.exe.launch;
        self.exe.features.local_id |= query == Query::LocalId;
        self.exe.features.asked[dimension] |=
            matches!(query, Query::LocalId | Query::GroupId | Query::GlobalId);
        let fixed = match query {
            Query::LocalId => return LOCAL_ID + dimension,
            Query::GroupId => return GROUP_ID + dimension,
            Query::GlobalId => return GLOBAL_ID + dimension,
            Query::LocalSize => return LOCAL_SIZE + dimension,
            Query::GlobalSize => launch.global[dimension],
            Query::EnqueuedLocalSize => launch.local[dimension],
            Query::NumGroups => launch.groups()[dimension],
            Query::GlobalOffset => launch.offset[dimension],
            Query::SubGroupSize => self.exe.sub_group_size,
            Query::WorkDim => launch.dimensions,
        };
        self.constant(fixed.into())
    }

    /// Copies a call's result out of the way of the next call.
    fn keep(&mut self, result: Place, call: &Expr) -> Place {
        if let Place::Registers { registers, .. } = result {
            return Place::registers(registers.into_iter().map(|r| self.duplicate(r)).collect());
        }
        let scratch = self.scratch(call.ty, call.span);
        self.assign(&scratch, result, call.ty);
        scratch
    }

    /// Whether computing an arm that is not chosen could be noticed.
    fn must_choose_first(&self, condition: &Expr, arms: &[&Expr]) -> bool {
        let is_noticed = |expr: &Expr| match &expr.kind {
            ExprKind::Var(var) => matches!(self.frame.variables[var], Place::Memory { .. }),
            ExprKind::Index(base, index) => super::place::fixed_lane(base, index).is_none(),
            ExprKind::Deref(_) | ExprKind::Global(_) | ExprKind::Call(..) => true,
            _ => self.is_aggregate(expr.ty),
        };
        condition.ty.lanes() == 1 && arms.iter().any(|arm| arm.any(&is_noticed))
    }

    fn choose(&mut self, condition: &Expr, yes: &Expr, no: &Expr) -> Place {
        let result = if self.is_aggregate(yes.ty) {
            self.scratch(yes.ty, yes.span)
        } else {
            let zero = self.constant(0);
            Place::registers((0..yes.ty.lanes()).map(|_| self.duplicate(zero)).collect())
        };
        let arm = |this: &mut Self, arm: &Expr| {
            let value = this.evaluate(arm);
            this.assign(&result, value, arm.ty);
        };
        let (otherwise, end) = (self.label(), self.label());
        // An unset condition is reported only if it cannot be passed on in the result.
        let site = self.is_aggregate(yes.ty).then(|| self.site(condition.span));
        let condition = self.scalar(condition);
        self.emit(Instr::Branch { condition, when: false, target: otherwise, site });
        self.scoped(|this| arm(this, yes));
        self.jump(end);
        self.place_label(otherwise);
        self.scoped(|this| arm(this, no));
        self.place_label(end);
        let Place::Registers { registers, .. } = result else { return result };
        let chosen = registers.into_iter().map(|it| self.compute(Op::Select, &[condition, it, it]));
        Place::registers(chosen.collect())
    }

    pub(super) fn jump_unless(&mut self, condition: &Expr, target: Label) {
        self.scoped(|this| {
            let site = Some(this.site(condition.span));
            let condition = this.scalar(condition);
            this.emit(Instr::Branch { condition, when: false, target, site });
        });
    }

    pub(super) fn jump(&mut self, target: Label) {
        let site = self.site(self.frame.statement);
        self.emit(Instr::Jump(target, site));
    }
}
