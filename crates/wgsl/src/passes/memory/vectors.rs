//! Moves a vector whole where the source moves it lane by lane, as `vloadn` and `vstoren` do, and its address
//! is known to be aligned. Drivers do not join the lanes themselves.
//!
//! ```text
//! v = (float4)(p[4 * i], p[4 * i + 1], p[4 * i + 2], p[4 * i + 3]);   →   v = p[i];
//! ```

use super::offset::split_place;
use super::pointees::Target;
use super::pointer::{Address, Origin};
use super::rewrite::Rewriter;
use crate::passes::counted::split_index;
use clport_ir::*;

const WIDTHS: [usize; 4] = [2, 4, 8, 16];

impl Rewriter<'_> {
    pub fn load_whole(&mut self, expr: &Expr) -> Option<Expr> {
        let ExprKind::Construct(lanes) = &expr.kind else { return None };
        let is_whole = WIDTHS.contains(&lanes.len()) && lanes.len() == expr.ty.lanes().into();
        let address = self.address_of_all(&Vec::from_iter(lanes.iter().filter(|_| is_whole)))?;
        Some(self.load(address, expr.ty, expr.span))
    }

    /// Takes the stores of one vector from the start of `stmts`, and gives their number.
    pub fn store_whole(&mut self, stmts: &[Stmt], out: &mut Block) -> Option<usize> {
        let StmtKind::Assign(_, Expr { kind: ExprKind::Index(vector, _), .. }) =
            &stmts.first()?.kind
        else {
            return None;
        };
        let lanes = usize::from(vector.ty.lanes());
        if !matches!(vector.kind, ExprKind::Var(_)) || !WIDTHS.contains(&lanes) {
            return None;
        }
        let places = (0..).zip(stmts.get(..lanes)?).map(|(lane, stmt)| match &stmt.kind {
            StmtKind::Assign(place, value) if *value == (**vector).clone().lane(lane) => {
                Some(place)
            }
            _ => None,
        });
        let address = self.address_of_all(&places.collect::<Option<Vec<_>>>()?)?;
        let value = self.value(vector);
        self.store(address, value, stmts[0].span, out);
        Some(lanes)
    }

    /// Where `places` start, if they are the lanes of an aligned vector in a buffer.
    fn address_of_all(&mut self, places: &[&Expr]) -> Option<Address> {
        let (module, first) = (&self.unit.module, *places.first()?);
        let size = first
            .ty
            .lane()
            .filter(|lane| first.ty.lanes() == 1 && lane.size() <= 4 && *lane != Scalar::Bool)?
            .size();
        let is_plain = |place: &Expr| match &place.kind {
            ExprKind::Deref(pointer) => place.ty == first.ty && !reads_memory(pointer),
            _ => false,
        };
        let follows = |(lane, place): (u32, &&Expr)| {
            is_plain(place) && distance(module, first, place) == Some((lane * size).into())
        };
        if !(0..).zip(places).all(follows) {
            return None;
        }
        let address = self.place(first);
        let Origin::Object(target @ Target::Global(id)) = address.origin else { return None };
        // Where other accesses have made it an array of such lanes, they read better as they were.
        let is_by_lanes = size == 4 && self.object(target).is_some_and(|it| it.1.word.is_some());
        (self.unit.module.globals[id].space == Space::Global
            && !is_by_lanes
            && address.offset.is_multiple_of(size * places.len() as u32))
        .then_some(address)
    }
}

/// A volatile pointer counts too.
fn reads_memory(expr: &Expr) -> bool {
    expr.any(&|node| {
        matches!(
            node.kind,
            ExprKind::Deref(_) | ExprKind::Call(..) | ExprKind::Unary(UnaryOp::Volatile, _)
        )
    })
}

/// The bytes from the place `a` to the place `b`, if their spelling shows that.
fn distance(module: &Module, a: &Expr, b: &Expr) -> Option<i64> {
    let ((base, from), (other, to)) = (split_place(module, a), split_place(module, b));
    if base != other || from.terms.len() != to.terms.len() {
        return None;
    }
    from.terms.iter().zip(&to.terms).try_fold(to.constant - from.constant, |bytes, (a, b)| {
        let ((origin, first), (other, second)) = (split_index(a.index), split_index(b.index));
        let apart = i64::from(second.wrapping_sub(first)) * i64::from(a.scale);
        (origin == other && a.scale == b.scale).then_some(bytes + apart)
    })
}
