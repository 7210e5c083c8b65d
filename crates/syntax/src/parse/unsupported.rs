//! Keeps syntax that we lack from spoiling the items around it.

use super::{Parsed, Parser};
use crate::ast::{Item, Name, Unsupported};
use crate::lex::{Kind, Token};

impl Parser<'_> {
    pub(super) fn item_or_unsupported(&mut self) -> Parsed<Item> {
        let (start, reported, skipped) =
            (self.at, self.report.diagnostics.len(), self.skipped_names.len());
        let item = self.item();
        let error = (!self.is_host).then(|| self.report.withdraw_unsupported(reported)).flatten();
        let Some(error) = error else { return item };
        let tokens = &self.tokens[start..][..item_length(&self.tokens[start..])];
        (self.at, self.failed_at) = (start + tokens.len(), None);
        self.skipped_names.truncate(skipped);
        let words =
            tokens.iter().filter(|token| token.kind == Kind::Word).map(|it| self.name_of(it));
        let (words, kernel) = (words.collect(), kernel_name(tokens).map(|it| self.name_of(it)));
        Ok(Item::Unsupported(Box::new(Unsupported { error, item: item.ok(), kernel, words })))
    }

    fn name_of(&self, token: &Token) -> Name {
        self.symbols.name(token.symbol).clone()
    }
}

/// Each token's index, with how many brackets are open after it.
fn depths(tokens: &[Token]) -> impl Iterator<Item = (usize, usize)> {
    let step = |depth: &mut usize, token: &Token| {
        match token.kind {
            Kind::LParen | Kind::LBracket | Kind::LBrace => *depth += 1,
            Kind::RParen | Kind::RBracket | Kind::RBrace => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    };
    tokens.iter().scan(0, step).enumerate()
}

/// Going by its brackets alone: to a `;`, or to the end of a function's body. `tokens` end with the source.
fn item_length(tokens: &[Token]) -> usize {
    let (mut is_body, mut has_value) = (false, false);
    for (at, depth) in depths(tokens) {
        match (tokens[at].kind, depth) {
            (Kind::Eq, 0) => has_value = true,
            (Kind::LBrace, 1) => {
                is_body = !has_value && at > 0 && tokens[at - 1].kind == Kind::RParen
            }
            (Kind::RBrace, 0) if is_body => return at + 1,
            (Kind::Semicolon, 0) => return at + 1,
            _ => {}
        }
    }
    tokens.len() - 1
}

/// Of a definition: the first word after `__kernel` that is outside all brackets, and has a `(` after it.
fn kernel_name(tokens: &[Token]) -> Option<&Token> {
    tokens.last().filter(|last| last.kind == Kind::RBrace)?;
    let outside = depths(tokens).filter(|&(_, depth)| depth == 0).map(|(at, _)| at);
    let mut after = outside.skip_while(|&at| tokens[at].kind != Kind::Kernel);
    let is_name =
        |&at: &usize| tokens[at].kind == Kind::Word && tokens[at + 1].kind == Kind::LParen;
    after.find(is_name).map(|at| &tokens[at])
}
