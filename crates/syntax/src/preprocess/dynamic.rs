//! Macros whose value depends on where they are used.

use super::Preprocessor;
use crate::attributes::{Treatment, treatment};
use crate::lex::{Kind, Token};

#[derive(Clone, Copy)]
pub(super) enum Dynamic {
    Line,
    File,
    Counter,
    Date,
    Time,
    HasInclude,
    HasAttribute,
    /// Asks for one of clang's features. "No" leads to the portable code.
    HasOther,
}

impl Dynamic {
    pub fn named(name: &str) -> Option<Dynamic> {
        Some(match name.strip_prefix("__")? {
            "LINE__" => Dynamic::Line,
            "FILE__" | "FILE_NAME__" => Dynamic::File,
            "COUNTER__" => Dynamic::Counter,
            "DATE__" => Dynamic::Date,
            "TIME__" => Dynamic::Time,
            "has_include" | "has_include_next" => Dynamic::HasInclude,
            "has_attribute" => Dynamic::HasAttribute,
            "has_builtin" | "has_feature" | "has_extension" | "has_warning" | "has_c_attribute" => {
                Dynamic::HasOther
            }
            _ => return None,
        })
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn expand_dynamic(&mut self, dynamic: Dynamic, name: Token) -> Token {
        let string = |this: &mut Self, text: &str| Token {
            after_space: name.after_space,
            ..this.string_token(text, name.span)
        };
        let value = match dynamic {
            Dynamic::File => {
                let file = self.files.top().presumed_name.clone();
                return string(self, &file);
            }
            // Fixed, so that one source always gives one shader.
            Dynamic::Date => return string(self, "Jan  1 1970"),
            Dynamic::Time => return string(self, "00:00:00"),
            Dynamic::Line => self.line_of(name.span) + self.files.top().line_shift,
            Dynamic::Counter => {
                self.counter += 1;
                i64::from(self.counter - 1)
            }
            Dynamic::HasInclude => {
                let operand = self.operand(name);
                let header = self.header_name(name.span, &operand);
                header.is_some_and(|header| self.find(&header, false).is_some()).into()
            }
            Dynamic::HasAttribute => {
                let operand = self.operand(name);
                let treatment = treatment(&self.out.symbols.join(&operand));
                matches!(treatment, Treatment::Honoured | Treatment::Harmless).into()
            }
            Dynamic::HasOther => {
                self.operand(name);
                0
            }
        };
        Token { kind: Kind::Number, symbol: self.out.symbols.intern(&value.to_string()), ..name }
    }

    /// The tokens in the parentheses after `operator`.
    pub(super) fn operand(&mut self, operator: Token) -> Vec<Token> {
        let mut tokens = Vec::new();
        let mut depth = 0;
        loop {
            let token = self.next_unexpanded();
            match token.kind {
                Kind::RParen if depth == 1 => return tokens.split_off(1),
                Kind::LParen => depth += 1,
                Kind::End => break,
                _ if depth == 0 => break,
                Kind::RParen => depth -= 1,
                _ => {}
            }
            tokens.push(token);
        }
        let message = format!("`{}` needs an operand in parentheses", self.spelling(operator));
        self.out.report.error(operator.span, message);
        Vec::new()
    }
}
