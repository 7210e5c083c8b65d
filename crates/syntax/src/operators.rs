use crate::ast::BinaryOp::{self, *};
use crate::lex::Kind;

/// The operator and its rank; a higher one binds tighter.
pub(crate) fn binary_operator(kind: Kind) -> Option<(BinaryOp, u8)> {
    Some(match kind {
        Kind::Star => (Mul, 10),
        Kind::Slash => (Div, 10),
        Kind::Percent => (Rem, 10),
        Kind::Plus => (Add, 9),
        Kind::Minus => (Sub, 9),
        Kind::Shl => (Shl, 8),
        Kind::Shr => (Shr, 8),
        Kind::Lt => (Lt, 7),
        Kind::Gt => (Gt, 7),
        Kind::Le => (Le, 7),
        Kind::Ge => (Ge, 7),
        Kind::EqEq => (Eq, 6),
        Kind::Ne => (Ne, 6),
        Kind::Amp => (BitAnd, 5),
        Kind::Caret => (BitXor, 4),
        Kind::Pipe => (BitOr, 3),
        Kind::AmpAmp => (And, 2),
        Kind::PipePipe => (Or, 1),
        _ => return None,
    })
}

/// `Some(None)` for a plain `=`.
pub(crate) fn assignment_operator(kind: Kind) -> Option<Option<BinaryOp>> {
    Some(Some(match kind {
        Kind::Eq => return Some(None),
        Kind::StarEq => Mul,
        Kind::SlashEq => Div,
        Kind::PercentEq => Rem,
        Kind::PlusEq => Add,
        Kind::MinusEq => Sub,
        Kind::ShlEq => Shl,
        Kind::ShrEq => Shr,
        Kind::AmpEq => BitAnd,
        Kind::CaretEq => BitXor,
        Kind::PipeEq => BitOr,
        _ => return None,
    }))
}
