//! The rules for expressions.

use super::{Life, Verdict, Verifier, require};
use crate::text::Text;
use crate::{BinaryOp, Expr, ExprKind, FunctionId, MathOp, Scalar, Type, TypeId, UnaryOp};

impl Verifier<'_> {
    pub(super) fn typed(&self, expr: &Expr, ty: TypeId) -> Verdict {
        self.expr(expr)?;
        let name = |ty| self.module.types.name(ty);
        if expr.ty == ty {
            Ok(())
        } else {
            Err(format!("expected `{}`, found `{}`", name(ty), name(expr.ty)))
        }
    }

    pub(super) fn expr(&self, expr: &Expr) -> Verdict {
        let mut verdict = Ok(());
        expr.walk(&mut |node| {
            if verdict.is_ok() && !self.is_valid(node) {
                let mut operands = Vec::new();
                node.operands(|operand| operands.push(self.module.types.name(operand.ty)));
                let (text, ty) = (
                    Text::new(self.module, self.function).expr(node),
                    self.module.types.name(node.ty),
                );
                verdict = Err(format!(
                    "`{text}` is no valid `{ty}` here, from ({})",
                    operands.join(", ")
                ));
            }
        });
        verdict
    }

    pub(super) fn arguments(&self, callee: FunctionId, arguments: &[Expr]) -> Verdict {
        arguments.iter().try_for_each(|argument| self.expr(argument))?;
        require(self.takes(callee, arguments), "arguments have their parameters' types")
    }

    fn takes(&self, callee: FunctionId, arguments: &[Expr]) -> bool {
        let callee = &self.module.functions[callee];
        callee
            .params
            .iter()
            .map(|&param| callee.vars[param].ty)
            .eq(arguments.iter().map(|it| it.ty))
    }

    /// Checks one node, given that its operands are valid.
    fn is_valid(&self, expr: &Expr) -> bool {
        let (types, ty) = (&self.module.types, expr.ty);
        let field =
            |record: TypeId, index: u32| Some(types.record(record)?.fields.get(index as usize)?.ty);
        match &expr.kind {
            ExprKind::Constant(bits) => {
                matches!(types[ty], Type::Scalar(lane) if *bits <= lane.mask())
            }
            ExprKind::Zero => !matches!(types[ty], Type::Scalar(_) | Type::Void),
            ExprKind::Var(var) => {
                self.lives.get(var.index()) == Some(&Life::InScope)
                    && self.function.vars[*var].ty == ty
            }
            ExprKind::Global(global) => self.module.globals[*global].ty == ty,
            ExprKind::Deref(pointer) => {
                types.pointee(pointer.ty).is_some_and(|(_, pointee)| pointee == ty)
            }
            ExprKind::Field(record, index) => field(record.ty, *index) == Some(ty),
            ExprKind::Index(base, index) => {
                is_integer(index.ty) && self.element(base.ty) == Some(ty)
            }
            ExprKind::Swizzle(base, lanes) => {
                (base.ty.lane(), lanes.len()) == (ty.lane(), ty.lanes().into())
                    && lanes.len() > 1
                    && base.ty.lanes() > 1
                    && lanes.iter().all(|&lane| lane < base.ty.lanes())
            }
            ExprKind::AddressOf(place) => {
                let found = self.module.space_of(place).zip(types.pointee(ty));
                found.is_some_and(|(space, (named, pointee))| {
                    pointee == place.ty && (space == named || self.rules.moved_objects)
                })
            }
            ExprKind::Offset(pointer, count) => {
                pointer.ty == ty && types.pointee(ty).is_some() && is_integer(count.ty)
            }
            ExprKind::Construct(parts) => self.constructs(ty, parts),
            ExprKind::Variant(index, value) => {
                field(ty, *index) == Some(value.ty)
                    && types.record(ty).is_some_and(|it| it.is_union)
            }
            ExprKind::Splat(lane) => ty.lanes() > 1 && self.element(ty) == Some(lane.ty),
            ExprKind::Unary(UnaryOp::Volatile | UnaryOp::Within(_), pointer) => {
                pointer.ty == ty && types.pointee(ty).is_some()
            }
            ExprKind::Unary(op, operand) => {
                let applies = |lane: Scalar| {
                    if *op == UnaryOp::Not { !lane.is_float() } else { lane != Scalar::Bool }
                };
                operand.ty == ty && ty.lane().is_some_and(applies)
            }
            ExprKind::Binary(op, left, right) => {
                let counts = self.rules.word_counts
                    && matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
                right.ty == if counts { left.ty.with_lane(Scalar::U32) } else { left.ty }
                    && self.binary_result(*op, left.ty) == Some(ty)
            }
            ExprKind::Select(condition, yes, no) => {
                (yes.ty, no.ty) == (ty, ty)
                    && [TypeId::BOOL, ty.with_lane(Scalar::Bool)].contains(&condition.ty)
            }
            ExprKind::Convert(operand) => self.converts(operand.ty, ty),
            ExprKind::Bitcast(operand) => {
                [operand.ty, ty].iter().all(|it| it.lane().is_some_and(|lane| lane != Scalar::Bool))
                    && types.size(operand.ty) == types.size(ty)
            }
            ExprKind::Math(op, operands) => math_result(*op, operands) == Some(ty),
            ExprKind::WorkItem(_, dimension) => ty == TypeId::U32 && *dimension < 3,
            ExprKind::Call(callee, arguments) => {
                let function = &self.module.functions[*callee];
                (function.pure || self.rules.effects_in_expressions)
                    && function.result == ty
                    && self.takes(*callee, arguments)
            }
        }
    }

    fn element(&self, ty: TypeId) -> Option<TypeId> {
        match self.module.types[ty] {
            Type::Array(element, _) => Some(element),
            Type::Vector(lane, _) => Some(TypeId::scalar(lane)),
            _ => None,
        }
    }

    fn constructs(&self, ty: TypeId, parts: &[Expr]) -> bool {
        let mut types = parts.iter().map(|part| part.ty);
        match self.module.types[ty] {
            Type::Vector(lane, lanes) => {
                types.clone().all(|part| part.lane() == Some(lane))
                    && types.map(|part| usize::from(part.lanes())).sum::<usize>() == lanes.into()
            }
            Type::Array(element, len) => {
                parts.len() <= len as usize && types.all(|part| part == element)
            }
            Type::Record(id) => {
                let record = &self.module.types.records[id];
                !record.is_union && record.fields.iter().map(|field| field.ty).eq(types)
            }
            _ => false,
        }
    }

    fn converts(&self, from: TypeId, to: TypeId) -> bool {
        let is_address = |ty| is_integer(ty) || self.module.types.pointee(ty).is_some();
        match (from.lane(), to.lane()) {
            (Some(_), Some(lane)) => lane != Scalar::Bool && from.lanes() == to.lanes(),
            _ => is_address(from) && is_address(to),
        }
    }

    fn binary_result(&self, op: BinaryOp, ty: TypeId) -> Option<TypeId> {
        use BinaryOp::*;
        let is_pointer = self.module.types.pointee(ty).is_some();
        let applies = match (op, ty.lane()) {
            (_, lane) if op.is_comparison() => {
                return (is_pointer || lane.is_some()).then(|| ty.with_lane(Scalar::Bool));
            }
            (Subtract, _) if is_pointer => {
                return Some(TypeId::scalar(self.module.types.address_scalar(true)));
            }
            (Add | Subtract | Multiply | Divide, Some(lane)) => lane != Scalar::Bool,
            (Remainder | ShiftLeft | ShiftRight, Some(lane)) => lane.is_integer(),
            (And | Or | Xor, Some(lane)) => !lane.is_float(),
            _ => ty == TypeId::BOOL,
        };
        applies.then_some(ty)
    }
}

fn is_integer(ty: TypeId) -> bool {
    ty.lanes() == 1 && ty.lane().is_some_and(Scalar::is_integer)
}

fn math_result(op: MathOp, operands: &[Expr]) -> Option<TypeId> {
    use MathOp::*;
    let ty = operands.first()?.ty;
    let (lane, lanes) = (ty.lane()?, ty.lanes());
    let (count, applies) = match op {
        Abs => (1, lane.is_float() || lane.is_signed()),
        Min | Max => (2, lane != Scalar::Bool),
        Clamp => (3, lane != Scalar::Bool),
        Floor | Ceil | Trunc | Rint | Sqrt | Opaque | Distinct => (1, lane.is_float()),
        Mad | Fma => (3, lane.is_float()),
        Dot => (2, lane == Scalar::F32 && (2..=4).contains(&lanes)),
        DotBytes | DotSignedBytes => (2, ty == TypeId::U32),
        LeadingZeros | PopCount => (1, lane.is_integer()),
        Any | All => (1, lane == Scalar::Bool && lanes > 1),
        NativePow => (2, lane == Scalar::F32),
        InverseSqrt | NativeSin | NativeCos | NativeTan | NativeExp | NativeExp2 | NativeLog
        | NativeLog2 => (1, lane == Scalar::F32),
    };
    let is_valid = applies && operands.len() == count && operands.iter().all(|it| it.ty == ty);
    is_valid.then_some(match op {
        Dot | Any | All => TypeId::scalar(lane),
        DotSignedBytes => TypeId::I32,
        _ => ty,
    })
}
