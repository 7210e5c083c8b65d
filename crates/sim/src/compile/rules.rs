//! The checks for rules that drivers do not enforce. They are for what the user wrote.

use super::Compiler;
use crate::code::{IN_LIBRARY, Instr, Reg, Site};
use clport_ir::{Expr, ExprKind, Loop, Module, Scalar, StmtKind, TypeId, walk_exprs};
use clport_source::Span;

/// Whether any pointer can come to be misaligned: by a cast, as the address of a packed member, or by being
/// read from memory as another.
pub fn may_misalign(module: &Module) -> bool {
    let (types, mut found) = (&module.types, false);
    let align = |ty| types.pointee(ty).map(|(_, pointee)| types.align(pointee));
    for (_, function) in module.functions.iter().filter(|(_, it)| !it.library) {
        walk_exprs(&function.body, &mut |expr| {
            found |= match &expr.kind {
                ExprKind::Convert(from) => align(expr.ty) > align(from.ty).max(Some(1)),
                ExprKind::AddressOf(place) => {
                    Some(types.align(place.root().ty)) < align(expr.ty) || align(place.ty).is_some()
                }
                ExprKind::Deref(_) | ExprKind::Field(..) | ExprKind::Index(..) => {
                    align(expr.ty) > Some(1)
                }
                _ => false,
            }
        });
    }
    found
}

impl Compiler<'_> {
    /// A `ty` is about to be accessed through `pointer`.
    pub(super) fn check_alignment(&mut self, pointer: Reg, ty: TypeId, span: Span) {
        let loosest = self.exe.module.loosest_alignment.unwrap_or(u32::MAX);
        let align = self.types.align(ty).min(loosest);
        if self.may_misalign && align > 1 && !self.current().library {
            let site = self.site(span);
            self.emit(Instr::CheckAlignment { pointer, ty, align, site });
        }
    }

    pub(super) fn check_conversion(&mut self, lanes: &[Reg], value: &Expr, to: TypeId) {
        let (Some(from), Some(to)) = (value.ty.lane(), to.lane()) else { return };
        if !from.is_float()
            || !Scalar::is_integer(to)
            || self.frame.is_speculative
            || self.current().library
        {
            return;
        }
        let site = self.site(value.span);
        for &value in lanes.iter().filter(|_| site != IN_LIBRARY) {
            self.emit(Instr::CheckConversion { value, from, to, site });
        }
    }

    /// Runs `compile` for operands whose values may be thrown away.
    pub(super) fn speculating<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.frame.is_speculative, true);
        let result = compile(self);
        self.frame.is_speculative = before;
        result
    }

    /// `parts` is the loop that the copy at `site` was lowered to.
    pub(super) fn start_copy(&mut self, parts: &Loop, site: Site) {
        let span = self.frame.statement;
        let mut copies =
            self.exe.module.group_copies.iter().enumerate().filter(|(_, it)| it.span == span);
        let (Some((copy, _)), [step]) = (copies.next(), &parts.step[..]) else { return };
        let StmtKind::Assign(counter, _) = &step.kind else { return };
        // The calls in one macro share a place, so they cannot be told apart.
        if copies.next().is_some() {
            return;
        }
        let mut given = Vec::new();
        parts.condition.iter().for_each(|it| without(counter, it, &mut given));
        parts.body.iter().for_each(|stmt| stmt.exprs(|it| without(counter, it, &mut given)));
        given.retain(|it| !self.is_aggregate(it.ty));
        self.scoped(|this| {
            let arguments = given.into_iter().flat_map(|it| this.lanes(it)).collect();
            this.emit(Instr::StartCopy { site, copy, arguments });
        });
    }
}

/// The largest parts of `expr` that do not mention `counter`.
fn without<'a>(counter: &Expr, expr: &'a Expr, parts: &mut Vec<&'a Expr>) {
    match expr.any(&|it| it == counter) {
        true => expr.operands(|operand| without(counter, operand, parts)),
        false => parts.push(expr),
    }
}
