//! Making and copying arrays and records.

use super::Compiler;
use super::place::Place;
use crate::code::{Address, Instr, Piece};
use crate::limits::MAX_COPIED_BYTES;
use crate::parts::{constructed_parts, scalars};
use clport_ir::{Expr, ExprKind, Scalar, TypeId};

impl Compiler<'_> {
    pub(super) fn is_built_in_place(&self, expr: &Expr) -> bool {
        self.is_aggregate(expr.ty)
            && matches!(expr.kind, ExprKind::Zero | ExprKind::Construct(_) | ExprKind::Variant(..))
    }

    /// Fills a whole private object whose old value nothing can see.
    pub(super) fn build(&mut self, place: &Place, expr: &Expr) {
        if let Place::Memory { at, object: Some(object) } = *place {
            self.emit(Instr::Clear { object, zero: true });
            self.build_over_zeros(at, expr);
        }
    }

    fn build_over_zeros(&mut self, at: Address, expr: &Expr) {
        if self.is_built_in_place(expr) {
            for (offset, part) in constructed_parts(self.types, expr) {
                self.build_over_zeros(Address { offset: at.offset + offset, ..at }, part);
            }
        } else if expr.as_constant() != Some(0) {
            self.scoped(|this| {
                let value = this.evaluate(expr);
                this.assign(&Place::part(at), value, expr.ty);
            });
        }
    }

    pub(super) fn copy(&mut self, to: Address, from: Address, ty: TypeId) {
        let size = self.types.size(ty);
        self.exe.copied_bytes += u64::from(size);
        if self.exe.copied_bytes > MAX_COPIED_BYTES {
            return;
        }
        let mut pieces = Vec::new();
        let mut end = 0;
        scalars(self.types, ty, 0, &mut |offset, scalar: Scalar| {
            pad(&mut pieces, end, offset);
            pieces.push(Piece { offset, size: scalar.size(), may_be_unset: false });
            end = offset + scalar.size();
        });
        pad(&mut pieces, end, size);
        self.emit(Instr::Copy { to, from, size, pieces: pieces.into() });
    }
}

/// Covers `offset..end` with aligned pieces.
fn pad(pieces: &mut Vec<Piece>, mut offset: u32, end: u32) {
    while offset < end {
        let size = 1 << (offset | 4).trailing_zeros().min((end - offset).ilog2());
        pieces.push(Piece { offset, size, may_be_unset: true });
        offset += size;
    }
}
