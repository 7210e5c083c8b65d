//! Reporting an error once, and finding where to go on.

use super::{Failed, Parsed, Parser};
use crate::lex::Kind;
use crate::report::{syntax_error, truncated};
use clport_source::{Diagnostic, Span};

impl Parser<'_> {
    /// Reports `error`, unless an earlier one explains it.
    pub(super) fn fail(&mut self, error: Diagnostic) -> Failed {
        let is_explained = self.kind() == Kind::Invalid || self.previous().kind == Kind::Invalid;
        if self.failed_at.replace(self.at) != Some(self.at) && !is_explained {
            self.report.add(error);
        }
        Failed
    }

    #[cold]
    pub(super) fn expected(&mut self, what: &str) -> Failed {
        let error = self.unexpected(what);
        self.fail(error)
    }

    pub(super) fn unexpected(&self, what: &str) -> Diagnostic {
        if self.kind() == Kind::End {
            let message = format!("the source ends where {what} should follow");
            return truncated(self.span(), message).hint(crate::CUT_SHORT);
        }
        let found = self.symbols.describe(*self.peek(0));
        let error = syntax_error(self.span(), format!("expected {what}, found {found}"));
        match self.hint_for_token() {
            Some(hint) => error.hint(hint),
            None => error,
        }
    }

    /// Takes the bracket that matches `open`, which is at `start`.
    pub(super) fn close(&mut self, open: Kind, start: Span) -> Parsed<()> {
        let close = match open {
            Kind::LParen => Kind::RParen,
            Kind::LBracket => Kind::RBracket,
            _ => Kind::RBrace,
        };
        if self.eat(close) { Ok(()) } else { Err(self.unclosed(close, start)) }
    }

    #[cold]
    fn unclosed(&mut self, close: Kind, start: Span) -> Failed {
        let text = close.punctuation().unwrap_or_default();
        let mut error = self.unexpected(&format!("`{text}`"));
        if self.peek(0).starts_line && self.kind() != Kind::End {
            error.labels.clear();
            error = error.label(self.previous().span, format!("`{text}` should follow this"));
        }
        self.fail(error.label(start, "to close this"))
    }

    /// A `;` that is missing at the end of a line or a block is reported and taken as read.
    pub(super) fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(Kind::Semicolon) { Ok(()) } else { self.missing_semicolon() }
    }

    #[cold]
    pub(super) fn missing_semicolon(&mut self) -> Parsed<()> {
        let is_forgotten = self.peek(0).starts_line || self.kind() == Kind::RBrace;
        if self.kind() == Kind::End || !is_forgotten {
            return Err(self.expected("`;`"));
        }
        let last = self.previous().span;
        let end = Span::new(last.file, last.end, last.end);
        self.fail(syntax_error(last, "expected `;` after this").fix("add `;`", end, ";"));
        Ok(())
    }

    /// Skips the rest of the statement or declaration that began at token `start`.
    pub(super) fn skip_statement(&mut self, start: usize) {
        if self.has_halted() {
            return;
        }
        let read = &self.tokens[start..self.at];
        let count = |kind| read.iter().filter(|token| token.kind == kind).count();
        let mut braces = count(Kind::LBrace).saturating_sub(count(Kind::RBrace));
        loop {
            let is_fresh = braces == 0 && self.at > start && self.peek(0).starts_line;
            match self.kind() {
                Kind::End => break,
                Kind::RBrace if braces == 0 => break,
                Kind::Kernel if self.at > start && self.peek(0).starts_line => break,
                _ if is_fresh && self.previous().kind == Kind::Invalid => break,
                Kind::For | Kind::While | Kind::If | Kind::Return if is_fresh => break,
                _ => {}
            }
            let kind = self.bump().kind;
            match kind {
                Kind::LBrace => braces += 1,
                Kind::RBrace => braces -= 1,
                _ => {}
            }
            let ends_block = kind == Kind::RBrace && self.peek(0).starts_line;
            if braces == 0 && (kind == Kind::Semicolon || ends_block) && self.kind() != Kind::Else {
                break;
            }
        }
        self.note_skipped(start);
    }

    /// Skips to the end of the parentheses at token `open`, or to the body that follows them.
    pub(super) fn skip_parentheses(&mut self, open: usize) {
        if self.has_halted() {
            return;
        }
        let (failed, mut depth) = (self.at, 0usize);
        self.at = open;
        loop {
            let is_past = self.at >= failed;
            let is_continued = self.kind() == Kind::RParen
                || matches!(self.previous().kind, Kind::Comma | Kind::AmpAmp | Kind::PipePipe);
            match self.kind() {
                Kind::End => break,
                Kind::LBrace | Kind::RBrace if is_past => break,
                _ if is_past && !is_continued && self.peek(0).starts_line => break,
                _ => {}
            }
            match self.bump().kind {
                Kind::LParen => depth += 1,
                Kind::RParen => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 && self.at > failed {
                break;
            }
        }
        self.note_skipped(open);
    }

    /// If so, moves to the end, where every rule stops.
    fn has_halted(&mut self) -> bool {
        if self.report.halted {
            self.at = self.tokens.len() - 1;
        }
        self.report.halted
    }

    fn note_skipped(&mut self, start: usize) {
        let words = self.tokens[start..self.at].iter().filter(|token| token.kind == Kind::Word);
        self.skipped_names.extend(words.map(|token| self.symbols.name(token.symbol).clone()));
        self.failed_at = Some(self.at).filter(|_| self.kind() == Kind::End).or(self.failed_at);
    }

    /// Remembers the first block whose braces do not line up.
    pub(super) fn check_alignment(&mut self, open: Span, close: Span) {
        let indent = |span: Span| {
            let before = self.sources.file(span.file)?.text.get(..span.start as usize)?;
            let near = before.bytes().rev().take(200).position(|byte| byte == b'\n')?;
            let line = before.bytes().skip(before.len() - near);
            Some(line.take_while(u8::is_ascii_whitespace).count())
        };
        if self.misaligned_brace.is_none()
            && indent(close).is_some_and(|it| Some(it) < indent(open))
        {
            self.misaligned_brace = Some(open);
        }
    }

    /// The block opened at `open` runs into the end of the source, or into another function.
    #[cold]
    pub(super) fn unclosed_block(&mut self, open: Span) {
        let error = match self.misaligned_brace {
            Some(inner) => syntax_error(inner, "this `{` is never closed")
                .hint("going by the indentation, the `}` that follows belongs to an outer block"),
            None if self.kind() == Kind::End => {
                let error = truncated(self.span(), "the source ends inside a block");
                error.label(open, "this `{` is never closed").hint(crate::CUT_SHORT)
            }
            None => syntax_error(open, "this `{` is never closed")
                .label(self.span(), "a function cannot be defined inside another"),
        };
        self.fail(error);
    }
}
