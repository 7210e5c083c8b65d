//! A recursive-descent parser. A rule that fails has reported why; the nearest statement, field or
//! item then skips to where parsing can go on.

mod attribute;
mod basics;
mod declaration;
mod declarator;
mod expr;
mod initializer;
mod mistakes;
mod postfix;
mod recover;
mod scope;
mod specifiers;
mod stmt;
mod tagged;
mod unsupported;

use crate::ast::{Ident, Item, Name, Unit};
use crate::lex::{Kind, Symbols, Token};
use crate::preprocess::Preprocessed;
use crate::report::Report;
use crate::{Dialect, limits};
use clport_source::{Diagnostic, Sources, Span};
use scope::Scopes;

/// The error has been reported.
struct Failed;

type Parsed<T> = Result<T, Failed>;

struct Parser<'a> {
    tokens: &'a [Token],
    symbols: &'a Symbols,
    sources: &'a Sources,
    packing: &'a [(usize, Option<u64>)],
    /// The pragmas on contraction that are still to come.
    contraction: &'a [(usize, bool)],
    may_contract: bool,
    report: Report,
    scopes: Scopes,
    is_host: bool,
    at: usize,
    depth: u32,
    /// How deep the tree of the expression at hand reaches.
    deepest: u32,
    /// The token of the last error: a second one there would only be an echo.
    failed_at: Option<usize>,
    function_name: Option<Name>,
    /// A `{` in this function whose `}` is indented less, and so probably belongs to another.
    misaligned_brace: Option<Span>,
    skipped_names: Vec<Name>,
}

pub(crate) fn run(
    input: Preprocessed,
    sources: &Sources,
    take: Option<&mut dyn FnMut(Item)>,
) -> (Unit, Vec<Diagnostic>) {
    let mut parser = Parser {
        tokens: &input.tokens,
        symbols: &input.symbols,
        sources,
        packing: &input.packing,
        contraction: &input.contraction,
        may_contract: true,
        report: input.report,
        scopes: Scopes::new(&input.symbols, input.dialect),
        is_host: input.dialect == Dialect::Host,
        at: 0,
        depth: 0,
        deepest: 0,
        failed_at: None,
        function_name: None,
        misaligned_brace: None,
        skipped_names: Vec::new(),
    };
    let items = parser.items(take);
    let unit = Unit { items, skipped_names: parser.skipped_names };
    (if parser.report.halted { Unit::default() } else { unit }, parser.report.diagnostics)
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> &'a Token {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    fn kind(&self) -> Kind {
        self.tokens[self.at].kind
    }

    fn span(&self) -> Span {
        self.tokens[self.at].span
    }

    fn text(&self, ahead: usize) -> &'a str {
        self.symbols.spelling(*self.peek(ahead))
    }

    fn previous(&self) -> &'a Token {
        &self.tokens[self.at.saturating_sub(1)]
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.previous().span)
    }

    fn bump(&mut self) -> &'a Token {
        let token = &self.tokens[self.at];
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.kind() == kind;
        // Not `+= usize::from(is_there)`: rustc 1.95 optimises that to nothing.
        if is_there {
            self.at += 1;
        }
        is_there
    }

    fn expect(&mut self, kind: Kind) -> Parsed<Span> {
        if self.kind() == kind {
            return Ok(self.bump().span);
        }
        Err(self.expected(&format!("`{}`", kind.punctuation().unwrap_or_default())))
    }

    fn ident(&mut self, what: &str) -> Parsed<Ident> {
        if self.kind() == Kind::Word { Ok(self.take_ident()) } else { Err(self.expected(what)) }
    }

    fn take_ident(&mut self) -> Ident {
        let token = self.bump();
        Ident { name: self.symbols.name(token.symbol).clone(), span: token.span }
    }

    /// `open rule close`, for the kind of bracket given.
    fn enclosed<T>(&mut self, open: Kind, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let start = self.expect(open)?;
        let value = rule(self)?;
        self.close(open, start)?;
        Ok(value)
    }

    /// `rule (, rule)*`
    fn separated<T>(&mut self, mut rule: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![rule(self)?];
        while self.eat(Kind::Comma) {
            items.push(rule(self)?);
        }
        Ok(items)
    }

    /// Every cycle in the grammar passes through here.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.reach(self.depth + 1)?;
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    fn reach(&mut self, depth: u32) -> Parsed<()> {
        self.deepest = self.deepest.max(depth);
        if depth <= limits::NESTING {
            return Ok(());
        }
        let message = format!("the code is nested more than {} deep", limits::NESTING);
        self.report.limit(self.span(), message, "move inner parts into variables or functions");
        Err(Failed)
    }
}
