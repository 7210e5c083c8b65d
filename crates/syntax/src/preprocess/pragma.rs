//! The pragmas that mean something here. As C asks, the others are ignored: every extension
//! that we have is always on, and the back end decides by itself what to unroll.

use super::{Preprocessor, define::Macro};
use crate::lex::{Kind, Symbol, Token, literal};
use std::rc::Rc;

#[derive(Default)]
pub(super) struct State {
    pushed_packing: Vec<Option<u64>>,
    pushed_macros: Vec<(Symbol, Option<Rc<Macro>>)>,
}

impl Preprocessor<'_, '_> {
    /// `_Pragma("…")`, which leaves no token.
    pub(super) fn pragma_operator(&mut self, operator: Token) -> Option<Kind> {
        let operand = self.operand(operator);
        let text = match self.expand_all(&operand)[..] {
            [text] if text.kind == Kind::StringLiteral => literal::string(self.spelling(text)).ok(),
            _ => None,
        };
        let Some(text) = text else {
            self.out.report.error(operator.span, "`_Pragma` takes one string");
            return None;
        };
        let mut line = self.tokenize(&String::from_utf8_lossy(&text));
        line.iter_mut().for_each(|token| token.span = operator.span);
        self.pragma(&line);
        None
    }

    pub(super) fn pragma(&mut self, line: &[Token]) {
        let texts: Vec<String> = line.iter().map(|&token| self.spelling(token).into()).collect();
        let words: Vec<&str> = texts.iter().map(String::as_str).collect();
        match words[..] {
            ["once"] => {
                let file = self.files.top().lexer.file;
                self.files.only_once.insert(file);
            }
            ["pack", "(", .., ")"] => self.pack(&line[2..line.len() - 1]),
            ["push_macro", "(", name, ")"] => {
                let name = self.out.symbols.intern(name.trim_matches('"'));
                let definition = self.word(name).definition.clone();
                self.pragmas.pushed_macros.push((name, definition));
            }
            ["pop_macro", "(", name, ")"] => {
                let name = self.out.symbols.intern(name.trim_matches('"'));
                if let Some(at) = self.pragmas.pushed_macros.iter().rposition(|it| it.0 == name) {
                    self.word(name).definition = self.pragmas.pushed_macros.remove(at).1;
                }
            }
            _ => {}
        }
    }

    fn pack(&mut self, operands: &[Token]) {
        let operands = self.expand_all(operands);
        let current = self.out.packing.last().and_then(|&(_, value)| value);
        let given = operands.last().and_then(|&last| self.spelling(last).parse().ok());
        let kept = match operands.first().map(|&first| self.spelling(first)) {
            Some("push") => {
                self.pragmas.pushed_packing.push(current);
                current
            }
            Some("pop") => self.pragmas.pushed_packing.pop().flatten(),
            _ => None,
        };
        self.out.packing.push((self.out.tokens.len(), given.or(kept).filter(|&bytes| bytes > 0)));
    }
}
