use clport_syntax::ast::*;

fn show(expr: &Expr) -> String {
    let list = |exprs: &[Expr]| exprs.iter().map(show).collect::<Vec<_>>().join(" ");
    match &expr.kind {
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Unary(op, operand) => format!("{op:?}({})", show(operand)),
        ExprKind::Binary { first, rest } => rest.iter().fold(show(first), |left, next| {
            format!("({left} {} {})", next.op.symbol(), show(&next.operand))
        }),
        ExprKind::Assign { target, value, .. } => format!("({} = {})", show(target), show(value)),
        ExprKind::Comma(parts) => format!("comma({})", list(parts)),
        ExprKind::Cast { operand, .. } => format!("cast({})", show(operand)),
        ExprKind::VectorLiteral { parts, .. } => format!("vector({})", list(parts)),
        ExprKind::Member { base, member, .. } => format!("{}.{}", show(base), member.name),
        other => panic!("{other:?}"),
    }
}

#[test]
fn expressions_group_as_in_c() {
    let cases = [
        ("a * b + c * d - e << f", "((((a * b) + (c * d)) - e) << f)"),
        ("a || b && c | d == e", "(a || (b && (c | (d == e))))"),
        ("a = b += -*c++", "(a = (b = Negate(Deref(PostIncrement(c)))))"),
        ("(a) - b", "(a - b)"),
        ("(uint) - b.x", "cast(Negate(b.x))"),
        ("(float)(a, b)", "cast(comma(a b))"),
        ("(pair)(a, b).y", "vector(a b).y"),
        ("(float2)(float)a", "cast(cast(a))"),
    ];
    for (text, expected) in cases {
        assert_eq!(show(&crate::expression(text)), expected);
    }
}

#[test]
fn declarators_apply_from_the_base_type_outward() {
    let unit = crate::parse("int *const (*p[])[3];").0;
    let Item::Declaration(list) = &unit.items[0] else { panic!() };
    use Derived::{Array, Pointer};
    let derived = &list.declarators[0].declarator.derived[..];
    assert!(
        matches!(derived, [Pointer(first), Array(Some(_)), Pointer(_), Array(None)] if first.is_const)
    );
}
