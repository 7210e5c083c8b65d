//! The kind and length of the token at the start of some text.

use super::{Kind, pasted};

pub(crate) fn token(text: &str) -> (Kind, usize) {
    let bytes = text.as_bytes();
    match bytes {
        [] => (Kind::End, 0),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..] => (Kind::Word, word(text)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number(bytes)),
        [b'"', ..] => quoted(bytes, Kind::StringLiteral),
        [b'\'', ..] => quoted(bytes, Kind::CharLiteral),
        [0x80..=0xff, ..] if text.starts_with(is_letter) => (Kind::Word, word(text)),
        _ => punctuation(bytes).unwrap_or_else(|| (Kind::Stray, pasted::stray_length(text))),
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && c != char::REPLACEMENT_CHARACTER
}

static IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

fn word(text: &str) -> usize {
    let ascii = text.bytes().position(|byte| !IN_WORD[byte as usize]).unwrap_or(text.len());
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    text.find(|c| !is_letter(c) && c != '_' && c != '$').unwrap_or(text.len())
}

/// A preprocessing number, which need not be a valid one.
fn number(bytes: &[u8]) -> usize {
    let continues = |pair: &[u8]| match pair[1] {
        b'+' | b'-' => matches!(pair[0], b'e' | b'E' | b'p' | b'P'),
        byte => byte == b'.' || IN_WORD[byte as usize],
    };
    1 + bytes.windows(2).take_while(|pair| continues(pair)).count()
}

fn quoted(bytes: &[u8], kind: Kind) -> (Kind, usize) {
    let mut escaped = false;
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return (Kind::Unclosed, at),
            _ if byte == bytes[0] && !escaped => return (kind, at + 1),
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    (Kind::Unclosed, bytes.len())
}

fn punctuation(bytes: &[u8]) -> Option<(Kind, usize)> {
    use Kind::*;
    let or_assign = |plain, assign, length: usize| match bytes.get(length) {
        Some(b'=') => (assign, length + 1),
        _ => (plain, length),
    };
    Some(match bytes {
        [b'(', ..] => (LParen, 1),
        [b')', ..] => (RParen, 1),
        [b'[', ..] => (LBracket, 1),
        [b']', ..] => (RBracket, 1),
        [b'{', ..] => (LBrace, 1),
        [b'}', ..] => (RBrace, 1),
        [b',', ..] => (Comma, 1),
        [b';', ..] => (Semicolon, 1),
        [b'?', ..] => (Question, 1),
        [b'~', ..] => (Tilde, 1),
        [b'<', b':', ..] => (LBracket, 2),
        [b':', b'>', ..] => (RBracket, 2),
        [b'<', b'%', ..] => (LBrace, 2),
        [b'%', b'>', ..] => (RBrace, 2),
        [b'%', b':', b'%', b':', ..] => (HashHash, 4),
        [b'%', b':', ..] => (Hash, 2),
        [b':', ..] => (Colon, 1),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'.', ..] => (Dot, 1),
        [b'#', b'#', ..] => (HashHash, 2),
        [b'#', ..] => (Hash, 1),
        [b'-', b'>', ..] => (Arrow, 2),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'&', b'&', ..] => (AmpAmp, 2),
        [b'|', b'|', ..] => (PipePipe, 2),
        [b'<', b'<', ..] => or_assign(Shl, ShlEq, 2),
        [b'>', b'>', ..] => or_assign(Shr, ShrEq, 2),
        [b'<', ..] => or_assign(Lt, Le, 1),
        [b'>', ..] => or_assign(Gt, Ge, 1),
        [b'=', ..] => or_assign(Eq, EqEq, 1),
        [b'!', ..] => or_assign(Bang, Ne, 1),
        [b'*', ..] => or_assign(Star, StarEq, 1),
        [b'/', ..] => or_assign(Slash, SlashEq, 1),
        [b'%', ..] => or_assign(Percent, PercentEq, 1),
        [b'+', ..] => or_assign(Plus, PlusEq, 1),
        [b'-', ..] => or_assign(Minus, MinusEq, 1),
        [b'&', ..] => or_assign(Amp, AmpEq, 1),
        [b'^', ..] => or_assign(Caret, CaretEq, 1),
        [b'|', ..] => or_assign(Pipe, PipeEq, 1),
        _ => return None,
    })
}
