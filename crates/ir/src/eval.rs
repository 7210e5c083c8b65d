//! What each operation gives for one lane, and the folding of constant expressions.

use crate::{BinaryOp, Expr, ExprKind, MathOp, Scalar, TypeId, UnaryOp};

pub fn unary(op: UnaryOp, scalar: Scalar, a: u64) -> u64 {
    match op {
        UnaryOp::Negate if scalar.is_float() => a ^ 1 << (scalar.bits() - 1),
        UnaryOp::Negate => a.wrapping_neg() & scalar.mask(),
        UnaryOp::Not => !a & scalar.mask(),
        UnaryOp::Volatile | UnaryOp::Within(_) => a,
    }
}

/// `scalar` is the operands' type. Division by zero gives what it does in WGSL.
pub fn binary(op: BinaryOp, scalar: Scalar, a: u64, b: u64) -> u64 {
    use BinaryOp::*;
    if scalar.is_float() {
        // A double has enough spare bits that rounding twice gives what rounding once would.
        let (x, y) = (scalar.float_value(a), scalar.float_value(b));
        return match op {
            Add => scalar.bits_of(x + y),
            Subtract => scalar.bits_of(x - y),
            Multiply => scalar.bits_of(x * y),
            Divide => scalar.bits_of(x / y),
            _ => compare(op, x, y),
        };
    }
    let (x, y) = (scalar.integer_value(a), scalar.integer_value(b));
    let count = b % u64::from(scalar.bits());
    let result = match op {
        Add => a.wrapping_add(b),
        Subtract => a.wrapping_sub(b),
        Multiply => a.wrapping_mul(b),
        Divide => x.checked_div(y).unwrap_or(x) as u64,
        Remainder => x.checked_rem(y).unwrap_or(0) as u64,
        ShiftLeft => a << count,
        ShiftRight => (x >> count) as u64,
        And | LogicalAnd => a & b,
        Or | LogicalOr => a | b,
        Xor => a ^ b,
        _ => compare(op, x, y),
    };
    result & scalar.mask()
}

fn compare<T: PartialOrd>(op: BinaryOp, x: T, y: T) -> u64 {
    u64::from(match op {
        BinaryOp::Equal => x == y,
        BinaryOp::Less => x < y,
        BinaryOp::LessEqual => x <= y,
        BinaryOp::Greater => x > y,
        BinaryOp::GreaterEqual => x >= y,
        _ => x != y,
    })
}

pub fn convert(from: Scalar, to: Scalar, a: u64) -> u64 {
    match to {
        _ if from.is_float() => to.bits_of(from.float_value(a)),
        Scalar::F32 => (from.integer_value(a) as f32).to_bits().into(),
        Scalar::F16 | Scalar::F64 | Scalar::Bool => to.bits_of(from.float_value(a)),
        _ => from.integer_value(a) as u64 & to.mask(),
    }
}

/// One lane of `op`. `None` for the operations that work across lanes.
pub fn math(op: MathOp, scalar: Scalar, operands: &[u64]) -> Option<u64> {
    use MathOp::*;
    let a = *operands.first()?;
    let float = |index: usize| scalar.float_value(operands[index]);
    let apply = |function: fn(f64) -> f64| scalar.bits_of(function(float(0)));
    let less = |a, b| binary(BinaryOp::Less, scalar, a, b) == 1;
    // Either will do beside a NaN; hardware keeps the number, and `clamp` relies on that.
    let is_nan = |a| scalar.float_value(a).is_nan();
    let min = |a, b| if less(b, a) || is_nan(a) { b } else { a };
    let max = |a, b| if less(a, b) || is_nan(a) { b } else { a };
    Some(match op {
        Abs if scalar.is_float() => a & scalar.mask() >> 1,
        Abs => scalar.integer_value(a).unsigned_abs() as u64 & scalar.mask(),
        Min => min(a, operands[1]),
        Max => max(a, operands[1]),
        Clamp => min(max(a, operands[1]), operands[2]),
        Floor => apply(libm::floor),
        Ceil => apply(libm::ceil),
        Trunc => apply(libm::trunc),
        Rint => apply(libm::rint),
        Sqrt => apply(libm::sqrt),
        InverseSqrt => apply(|x| 1.0 / libm::sqrt(x)),
        Mad | Fma if scalar == Scalar::F32 => {
            libm::fmaf(float(0) as f32, float(1) as f32, float(2) as f32).to_bits().into()
        }
        Mad | Fma => scalar.bits_of(libm::fma(float(0), float(1), float(2))),
        DotBytes | DotSignedBytes => {
            let byte = if op == DotBytes { Scalar::U8 } else { Scalar::I8 };
            let part = |word: u64, at: u64| byte.integer_value(word >> (8 * at) & 0xff);
            (0..4).map(|at| part(a, at) * part(operands[1], at)).sum::<i128>() as u32 as u64
        }
        LeadingZeros => (a.leading_zeros() - (64 - scalar.bits())).into(),
        PopCount => a.count_ones().into(),
        Opaque | Distinct => a,
        NativeSin => apply(libm::sin),
        NativeCos => apply(libm::cos),
        NativeTan => apply(libm::tan),
        NativeExp => apply(libm::exp),
        NativeExp2 => apply(libm::exp2),
        NativeLog => apply(libm::log),
        NativeLog2 => apply(libm::log2),
        NativePow => scalar.bits_of(libm::pow(float(0), float(1))),
        Dot | Any | All => return None,
    })
}

/// The lanes of a folded scalar or vector constant.
pub fn lanes(expr: &Expr) -> Option<Vec<u64>> {
    expr.ty.lane()?;
    let count = expr.ty.lanes().into();
    match &expr.kind {
        ExprKind::Constant(bits) => Some(vec![*bits]),
        ExprKind::Zero => Some(vec![0; count]),
        ExprKind::Splat(lane) => Some(vec![lane.as_constant()?; count]),
        ExprKind::Construct(parts) => {
            parts.iter().map(lanes).collect::<Option<Vec<_>>>().map(|parts| parts.concat())
        }
        _ => None,
    }
}

/// Whether [`lanes`] may give any. It allocates nothing, and nearly every expression fails it.
fn has_lanes(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Constant(_) | ExprKind::Zero => true,
        ExprKind::Splat(lane) => lane.as_constant().is_some(),
        ExprKind::Construct(parts) => parts.iter().all(has_lanes),
        _ => false,
    }
}

/// The scalar or vector constant with these lanes.
pub fn from_lanes(ty: TypeId, lanes: &[u64]) -> Expr {
    match ty.lane() {
        Some(scalar) if lanes.iter().any(|&lane| lane != lanes[0]) => {
            let parts = lanes.iter().map(|&bits| Expr::constant(TypeId::scalar(scalar), bits));
            Expr::new(ExprKind::Construct(parts.collect()), ty)
        }
        _ => Expr::constant(ty, lanes[0]),
    }
}

/// Folds a whole tree.
pub fn fold_tree(expr: &mut Expr) {
    expr.walk_mut(&mut |node| _ = fold(node));
}

/// Folds the top node, if its operands are folded and decide its value. True if they do.
pub fn fold(expr: &mut Expr) -> bool {
    let span = expr.span;
    let folded = match &mut expr.kind {
        ExprKind::Select(condition, yes, no) if condition.as_constant().is_some() => {
            if condition.as_constant() == Some(1) { yes.take() } else { no.take() }
        }
        ExprKind::Binary(op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr), left, right)
            if left.as_constant().is_some() =>
        {
            let decides = u64::from(*op == BinaryOp::LogicalOr);
            if left.as_constant() == Some(decides) { left.take() } else { right.take() }
        }
        _ => match computed_lanes(expr) {
            Some(lanes) => from_lanes(expr.ty, &lanes).at(span),
            None => return false,
        },
    };
    *expr = folded;
    true
}

fn computed_lanes(expr: &Expr) -> Option<Vec<u64>> {
    let mut folded = true;
    expr.operands(|operand| folded = folded && has_lanes(operand));
    let result = expr.ty.lane().filter(|_| folded)?;
    let constant = |operand: &Expr| Some((lanes(operand)?, operand.ty.lane()?));
    Some(match &expr.kind {
        ExprKind::Index(base, index) => {
            let index = usize::try_from(index.as_integer()?).ok()?;
            vec![*lanes(base)?.get(index)?]
        }
        ExprKind::Swizzle(base, picks) => {
            let base = lanes(base)?;
            picks.iter().map(|&pick| base.get(usize::from(pick)).copied().unwrap_or(0)).collect()
        }
        ExprKind::Unary(op, a) => lanes(a)?.into_iter().map(|a| unary(*op, result, a)).collect(),
        ExprKind::Binary(op, a, b) => {
            let ((a, scalar), b) = (constant(a)?, lanes(b)?);
            a.into_iter().zip(b).map(|(a, b)| binary(*op, scalar, a, b)).collect()
        }
        ExprKind::Select(condition, yes, no) => {
            let (condition, yes, no) = (lanes(condition)?, lanes(yes)?, lanes(no)?);
            (0..yes.len()).map(|i| if condition[i] == 1 { yes[i] } else { no[i] }).collect()
        }
        ExprKind::Convert(a) => {
            let (a, from) = constant(a)?;
            a.into_iter().map(|a| convert(from, result, a)).collect()
        }
        ExprKind::Bitcast(a) => {
            let (a, from) = constant(a)?;
            reinterpret(&a, from, result, expr.ty.lanes())
        }
        ExprKind::Math(op, operands) => {
            let scalar = operands.first()?.ty.lane()?;
            math_lanes(*op, scalar, &operands.iter().map(lanes).collect::<Option<Vec<_>>>()?)?
        }
        _ => return None,
    })
}

fn math_lanes(op: MathOp, scalar: Scalar, operands: &[Vec<u64>]) -> Option<Vec<u64>> {
    let first = &operands[0];
    Some(match op {
        MathOp::Opaque | MathOp::Distinct => return None,
        MathOp::Any => vec![first.contains(&1).into()],
        MathOp::All => vec![(!first.contains(&0)).into()],
        MathOp::Dot => {
            let pairs = first.iter().zip(&operands[1]);
            let products = pairs.map(|(&a, &b)| binary(BinaryOp::Multiply, scalar, a, b));
            vec![products.reduce(|a, b| binary(BinaryOp::Add, scalar, a, b))?]
        }
        _ => (0..first.len())
            .map(|i| math(op, scalar, &operands.iter().map(|lanes| lanes[i]).collect::<Vec<_>>()))
            .collect::<Option<_>>()?,
    })
}

/// The bytes of `lanes`, read as `count` lanes of `to`. Bytes past their end are zero.
pub fn reinterpret(lanes: &[u64], from: Scalar, to: Scalar, count: u8) -> Vec<u64> {
    let bytes =
        lanes.iter().flat_map(|lane| lane.to_le_bytes().into_iter().take(from.size() as usize));
    let mut bytes = bytes.chain(std::iter::repeat(0));
    let mut next =
        || (0..to.size()).zip(&mut bytes).map(|(i, byte)| u64::from(byte) << (8 * i)).sum();
    (0..count).map(|_| next()).collect()
}
