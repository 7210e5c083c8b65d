use crate::expression;
use clport_syntax::ast::ExprKind;

#[test]
fn floats_round_once() {
    let cases = [
        ("1.5e3", 1500.0),
        (".1f", 0.1f32.into()),
        ("1.00000005960464478f", 1.000_000_1f32.into()),
        ("0x1.8p-3", 0.1875),
        ("0x1.000001p0f", 1.0),
        ("0x1.00000100000000000000000001p0f", 1.000_000_1f32.into()),
        ("0x1.fffffffffffffp1023", f64::MAX),
        ("0x1p-1074", f64::from_bits(1)),
        ("0x1p-1075", 0.0),
        ("0x1.8p-149f", f32::from_bits(2).into()),
        ("0x1p128f", f64::INFINITY),
    ];
    for (text, expected) in cases {
        let ExprKind::Float(float) = expression(text).kind else { panic!("{text}") };
        assert_eq!(float.value, expected, "{text}");
    }
}

#[test]
fn integers_keep_their_suffixes() {
    for (text, expected) in
        [("017", (15, false, false)), ("0b11u", (3, true, false)), ("0xFFllU", (255, true, true))]
    {
        let ExprKind::Int(int) = expression(text).kind else { panic!("{text}") };
        assert_eq!((int.value, int.is_unsigned, int.is_long), expected);
    }
}

#[test]
fn escapes_are_decoded() {
    assert!(matches!(expression(r"'\xff'").kind, ExprKind::Char(-1)));
    assert!(matches!(expression("'ab'").kind, ExprKind::Char(0x6162)));
    let ExprKind::String(bytes) = expression(r#""\t\1010\\" "\u00e9\"""#).kind else { panic!() };
    assert_eq!(bytes, "\tA0\\é\"".as_bytes());
}
