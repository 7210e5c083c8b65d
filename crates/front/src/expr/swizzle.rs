//! A vector's lanes by name: `.xy`, `.s0f`, `.hi`.

use crate::context::{Context, Lowered};
use crate::types::Ty;
use crate::value::{Value, folded};
use clport_ir::{Expr, ExprKind, Scalar, TypeId};
use clport_source::{Code, Diagnostic};
use clport_syntax::ast::Ident;

impl Context<'_> {
    pub(super) fn swizzle(&mut self, vector: Value, name: &Ident) -> Lowered<Value> {
        let lanes = named_lanes(&name.name, vector.expr.ty.lanes()).map_err(|hint| {
            let message = format!("`{}` has no `.{}`", self.type_name(vector.ty), name.name);
            self.fail(Diagnostic::error(Code::Type, message).at(name.span).hint(hint))
        })?;
        let ty = TypeId::vector(vector.ty.lane().unwrap_or(Scalar::I32), lanes.len() as u8);
        let mut part = self.part(vector, Ty::Number(ty).into(), |vector, _| pick(vector, lanes));
        if part.object.is_none() {
            part.expr = folded(readable_lanes(part.expr));
        }
        Ok(part)
    }
}

/// The lanes that `name` picks from `width`, or why it picks none.
fn named_lanes(name: &str, width: u8) -> Result<Vec<u8>, String> {
    let half = width.div_ceil(2);
    let letters =
        |set: &str| name.chars().map(|letter| Some(set.find(letter)? as u8)).collect::<Option<_>>();
    let digits = |text: &str| text.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
    let lanes: Option<Vec<u8>> = match name {
        "lo" => return Ok((0..half).collect()),
        "hi" => return Ok((half..2 * half).collect()),
        "even" => return Ok((0..half).map(|lane| 2 * lane).collect()),
        "odd" => return Ok((0..half).map(|lane| 2 * lane + 1).collect()),
        _ if name.starts_with(['s', 'S']) => digits(&name[1..]),
        _ => letters("xyzw").or_else(|| letters("rgba")),
    };
    let lanes = lanes.ok_or("lanes are named `x`, `y`, `z` and `w`, or `s` and hexadecimal digits, or `lo`, `hi`, `even` and `odd`")?;
    if lanes.iter().any(|&lane| lane >= width) {
        return Err(format!("it has only {width} lanes"));
    }
    if !matches!(lanes.len(), 1..=4 | 8 | 16) {
        return Err(format!("a vector has 2, 3, 4, 8 or 16 lanes, not {}", lanes.len()));
    }
    Ok(lanes)
}

/// Picks lanes, through any earlier pick. A lane past the end stays a `Swizzle`, which a store skips.
pub(super) fn pick(vector: Expr, lanes: Vec<u8>) -> Expr {
    match vector.kind {
        ExprKind::Swizzle(base, earlier) => {
            let missing = base.ty.lanes();
            let through = |&lane: &u8| earlier.get(usize::from(lane)).copied().unwrap_or(missing);
            pick(*base, lanes.iter().map(through).collect())
        }
        ExprKind::Splat(lane) => lane.splat(lanes.len() as u8),
        _ if lanes.len() == 1 && lanes[0] >= vector.ty.lanes() => {
            let ty = TypeId::scalar(vector.ty.lane().unwrap_or(Scalar::I32));
            vector.wrap(ty, |vector| ExprKind::Swizzle(vector, lanes))
        }
        _ => vector.swizzle(&lanes),
    }
}

/// The missing fourth lane of three may have any value; it reads as the third.
pub fn readable_lanes(expr: Expr) -> Expr {
    let ExprKind::Swizzle(vector, mut lanes) = expr.kind else { return expr };
    lanes.iter_mut().for_each(|lane| *lane = (*lane).min(vector.ty.lanes() - 1));
    vector.swizzle(&lanes).at(expr.span)
}
