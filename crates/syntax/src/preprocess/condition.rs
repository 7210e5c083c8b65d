//! The arithmetic of `#if`, in 64 bits.

use super::Preprocessor;
use crate::ast::{BinaryOp, ExprKind};
use crate::lex::{Kind, Symbols, Token, literal};
use crate::limits;
use crate::operators::binary_operator;
use crate::report::syntax_error;
use clport_source::{Code, Diagnostic, Span};

impl Preprocessor<'_, '_> {
    /// `None` after an error.
    pub(super) fn evaluate(&mut self, directive: Span, line: &[Token]) -> Option<u64> {
        let mut tokens = self.within(line, Self::expand_condition)?;
        tokens.push(Token::marker(Kind::End, tokens.last().map_or(directive, |last| last.span)));
        let mut evaluator = Evaluator { tokens: &tokens, symbols: &self.out.symbols, depth: 0 };
        let value = evaluator.conditional(true).and_then(|value| {
            evaluator.expect(Kind::End, "an operator")?;
            Ok(value.bits)
        });
        value.map_err(|error| self.out.report.add(error)).ok()
    }

    fn expand_condition(&mut self) -> Option<Vec<Token>> {
        let mut tokens = Vec::new();
        loop {
            let mut token = self.next_expanded();
            match token.kind {
                Kind::End => return Some(tokens),
                Kind::Invalid => return None,
                Kind::Word if self.spelling(token) == "defined" => {
                    let digit = if self.defined_operand(token.span)? { "1" } else { "0" };
                    token = Token::new(Kind::Number, self.out.symbols.intern(digit), token.span);
                }
                _ => {}
            }
            tokens.push(token);
        }
    }

    fn defined_operand(&mut self, span: Span) -> Option<bool> {
        let first = self.next_unexpanded();
        let has_parentheses = first.kind == Kind::LParen;
        let name = if has_parentheses { self.next_unexpanded() } else { first };
        self.macro_name(span, &[name])?;
        if has_parentheses && self.next_unexpanded().kind != Kind::RParen {
            self.out.report.error(span, "`defined(` needs one name and a `)`");
            return None;
        }
        Some(self.word(name.symbol).definition.is_some())
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl Value {
    fn signed(value: impl Into<i64>) -> Value {
        Value { bits: value.into() as u64, is_unsigned: false }
    }
}

/// Its methods take `is_live`: whether the operand counts, and so may not divide by zero.
struct Evaluator<'a> {
    tokens: &'a [Token],
    symbols: &'a Symbols,
    depth: u32,
}

impl Evaluator<'_> {
    fn take(&mut self) -> Token {
        let token = self.tokens[0];
        self.tokens = &self.tokens[usize::from(token.kind != Kind::End)..];
        token
    }

    fn expect(&mut self, kind: Kind, what: &str) -> Result<(), Diagnostic> {
        let token = self.take();
        if token.kind == kind { Ok(()) } else { Err(self.expected(what, token)) }
    }

    fn expected(&self, what: &str, token: Token) -> Diagnostic {
        let found = self.symbols.describe(token);
        syntax_error(token.span, format!("expected {what} in this condition, found {found}"))
    }

    fn nested(
        &mut self,
        rule: fn(&mut Self, bool) -> Result<Value, Diagnostic>,
        is_live: bool,
    ) -> Result<Value, Diagnostic> {
        if self.depth == limits::NESTING {
            let message = format!("this condition is nested more than {} deep", limits::NESTING);
            return Err(Diagnostic::error(Code::Limit, message).at(self.tokens[0].span));
        }
        self.depth += 1;
        let value = rule(self, is_live);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, is_live: bool) -> Result<Value, Diagnostic> {
        let condition = self.binary(0, is_live)?;
        if self.tokens[0].kind != Kind::Question {
            return Ok(condition);
        }
        self.take();
        let holds = condition.bits != 0;
        let then = self.nested(Self::conditional, is_live && holds)?;
        self.expect(Kind::Colon, "`:`")?;
        let otherwise = self.nested(Self::conditional, is_live && !holds)?;
        let bits = if holds { then.bits } else { otherwise.bits };
        Ok(Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned })
    }

    fn binary(&mut self, above: u8, is_live: bool) -> Result<Value, Diagnostic> {
        let mut left = self.unary(is_live)?;
        while let Some((op, rank)) = binary_operator(self.tokens[0].kind).filter(|it| it.1 > above)
        {
            let span = self.take().span;
            let is_decided = op == if left.bits == 0 { BinaryOp::And } else { BinaryOp::Or };
            let right = self.binary(rank, is_live && !is_decided)?;
            if is_live && right.bits == 0 && matches!(op, BinaryOp::Div | BinaryOp::Rem) {
                let hint = "in a condition, a name that is not a macro counts as 0";
                return Err(syntax_error(span, "this condition divides by zero").hint(hint));
            }
            left = apply(op, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self, is_live: bool) -> Result<Value, Diagnostic> {
        let token = self.take();
        let text = self.symbols.spelling(token);
        let invalid = |message| syntax_error(token.span, message);
        match token.kind {
            Kind::Plus | Kind::Minus | Kind::Tilde | Kind::Bang => {
                let operand = self.nested(Self::unary, is_live)?;
                Ok(match token.kind {
                    Kind::Minus => Value { bits: operand.bits.wrapping_neg(), ..operand },
                    Kind::Tilde => Value { bits: !operand.bits, ..operand },
                    Kind::Bang => Value::signed(operand.bits == 0),
                    _ => operand,
                })
            }
            Kind::LParen => {
                let value = self.nested(Self::conditional, is_live)?;
                self.expect(Kind::RParen, "`)`").map(|()| value)
            }
            Kind::Number => match literal::number(text).map_err(invalid)? {
                ExprKind::Int(int) => Ok(Value {
                    bits: int.value,
                    is_unsigned: int.is_unsigned || int.value >> 63 != 0,
                }),
                _ => Err(invalid("the preprocessor computes with integers only".into())),
            },
            Kind::CharLiteral => literal::character(text).map(Value::signed).map_err(invalid),
            Kind::Word if self.tokens[0].kind == Kind::LParen => Err(invalid(format!(
                "`{text}` is not a macro, and a condition can call nothing else"
            ))),
            Kind::Word => Ok(Value::signed(text == "true")),
            _ => Err(self.expected("a value", token)),
        }
    }
}

fn apply(op: BinaryOp, left: Value, right: Value) -> Value {
    use BinaryOp::*;
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !matches!(op, Shl | Shr));
    let widen = |it: Value| if is_unsigned { i128::from(it.bits) } else { (it.bits as i64).into() };
    let (a, b) = (widen(left), widen(right));
    let wide = match op {
        Mul => a.wrapping_mul(b),
        Div => a.checked_div(b).unwrap_or(0),
        Rem => a.checked_rem(b).unwrap_or(0),
        Add => a + b,
        Sub => a - b,
        Shl => a << right.bits.min(64),
        Shr => a >> right.bits.min(64),
        BitAnd => a & b,
        BitXor => a ^ b,
        BitOr => a | b,
        Lt => return Value::signed(a < b),
        Gt => return Value::signed(a > b),
        Le => return Value::signed(a <= b),
        Ge => return Value::signed(a >= b),
        Eq => return Value::signed(a == b),
        Ne => return Value::signed(a != b),
        And => return Value::signed(a != 0 && b != 0),
        Or => return Value::signed(a != 0 || b != 0),
    };
    Value { bits: wide as u64, is_unsigned }
}
