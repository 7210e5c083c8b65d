//! Expressions.

use clport_ir::*;

/// Whether writing it twice costs nothing, to the device or the reader.
pub fn is_cheap(expr: &Expr) -> bool {
    use ExprKind::*;
    match &expr.kind {
        Constant(_) | Zero | Var(_) | WorkItem(..) => true,
        Field(base, _) | Swizzle(base, _) | Splat(base) => is_cheap(base),
        Index(base, index) => is_cheap(base) && index.as_constant().is_some(),
        Construct(parts) => parts.iter().all(|part| part.as_constant().is_some()),
        _ => false,
    }
}

pub fn is_float(expr: &Expr) -> bool {
    expr.ty.lane().is_some_and(Scalar::is_float)
}

pub fn has_call(expr: &Expr) -> bool {
    expr.any(&|node| matches!(node.kind, ExprKind::Call(..)))
}

pub fn mentions(expr: &Expr, var: VarId) -> bool {
    expr.any(&|node| node.kind == ExprKind::Var(var))
}

pub fn node_count(expr: &Expr) -> usize {
    let mut count = 0;
    expr.walk(&mut |_| count += 1);
    count
}

/// The variable that a place is, or is part of.
pub fn root_var(place: &Expr) -> Option<VarId> {
    match place.root().kind {
        ExprKind::Var(var) => Some(var),
        _ => None,
    }
}

pub fn root_global(place: &Expr) -> Option<GlobalId> {
    match place.root().kind {
        ExprKind::Global(global) => Some(global),
        _ => None,
    }
}

/// The bits in every lane of a constant whose lanes are all alike.
pub fn uniform_bits(expr: &Expr) -> Option<u64> {
    match &expr.kind {
        ExprKind::Splat(lane) => lane.as_constant(),
        ExprKind::Zero => expr.ty.lane().map(|_| 0),
        _ => expr.as_constant(),
    }
}

/// Moves the direct operands out of `expr`.
pub fn take_operands(expr: &mut Expr) -> Vec<Expr> {
    let mut operands = Vec::new();
    expr.operands_mut(|operand| operands.push(operand.take()));
    operands
}

/// The operation of `model`, on what `map` makes of each operand.
pub fn map_operands(model: &Expr, ty: TypeId, map: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
    use ExprKind::*;
    let mut new = |operand: &Expr| Box::new(map(operand));
    let kind = match &model.kind {
        Constant(_) | Zero | Var(_) | Global(_) | WorkItem(..) => model.kind.clone(),
        Deref(a) => Deref(new(a)),
        Field(a, field) => Field(new(a), *field),
        Index(a, b) => Index(new(a), new(b)),
        Swizzle(a, lanes) => Swizzle(new(a), lanes.clone()),
        AddressOf(a) => AddressOf(new(a)),
        Offset(a, b) => Offset(new(a), new(b)),
        Variant(field, a) => Variant(*field, new(a)),
        Splat(a) => Splat(new(a)),
        Unary(op, a) => Unary(*op, new(a)),
        Binary(op, a, b) => Binary(*op, new(a), new(b)),
        Select(a, b, c) => Select(new(a), new(b), new(c)),
        Convert(a) => Convert(new(a)),
        Bitcast(a) => Bitcast(new(a)),
        Construct(list) => Construct(list.iter().map(map).collect()),
        Math(op, list) => Math(*op, list.iter().map(map).collect()),
        Call(function, list) => Call(*function, list.iter().map(map).collect()),
    };
    Expr { kind, ty, span: model.span }
}

pub fn construct(ty: TypeId, mut parts: Vec<Expr>) -> Expr {
    match parts.as_slice() {
        [only] if only.ty == ty => parts.remove(0),
        _ => Expr::new(ExprKind::Construct(parts), ty),
    }
}

/// `left op right`, with a constant in every lane on the right.
pub fn by(left: Expr, op: BinaryOp, right: u64) -> Expr {
    let right = Expr::constant(left.ty, right);
    left.binary(op, right)
}

/// Whether [`not`] can do without a new node. A NaN makes an order and its opposite both false.
pub fn has_opposite(condition: &Expr) -> bool {
    match &condition.kind {
        ExprKind::Unary(UnaryOp::Not, _)
        | ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, ..) => true,
        ExprKind::Binary(op, a, _) => op.is_comparison() && !is_float(a),
        _ => false,
    }
}

pub fn not(condition: Expr) -> Expr {
    use BinaryOp::*;
    let inverts = has_opposite(&condition);
    let Expr { kind, ty, span } = condition;
    let kind = match kind {
        ExprKind::Unary(UnaryOp::Not, inner) => return *inner,
        ExprKind::Binary(op, a, b) if inverts => {
            let opposite = match op {
                Equal => NotEqual,
                NotEqual => Equal,
                Less => GreaterEqual,
                LessEqual => Greater,
                Greater => LessEqual,
                _ => Less,
            };
            ExprKind::Binary(opposite, a, b)
        }
        kind => ExprKind::Unary(UnaryOp::Not, Box::new(Expr { kind, ty, span })),
    };
    Expr { kind, ty, span }
}

pub fn is_vector_quotient(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder, ..))
        && expr.ty.lanes() > 1
        && expr.ty.lane().is_some_and(Scalar::is_integer)
}
