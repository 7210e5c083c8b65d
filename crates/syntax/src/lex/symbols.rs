use super::{Kind, Token};
use crate::ast::Name;
use rustc_hash::FxHashMap;

/// Interned text. Symbols count up from zero, so a table by symbol is a `Vec`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symbol(u32);

impl Symbol {
    pub const EMPTY: Symbol = Symbol(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Symbols {
    by_text: FxHashMap<Name, Symbol>,
    names: Vec<Name>,
}

impl Symbols {
    /// With room for what a source of this many bytes usually has.
    pub fn new(bytes: usize) -> Symbols {
        let room = (bytes / 6).clamp(28, 448);
        let by_text = FxHashMap::with_capacity_and_hasher(room, Default::default());
        let mut symbols = Symbols { by_text, names: Vec::with_capacity(room) };
        symbols.intern("");
        symbols
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.by_text.get(text).copied()
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        if let Some(symbol) = self.find(text) {
            return symbol;
        }
        let symbol = Symbol(self.names.len() as u32);
        let name = Name::from(text);
        self.names.push(name.clone());
        self.by_text.insert(name, symbol);
        symbol
    }

    pub fn name(&self, symbol: Symbol) -> &Name {
        &self.names[symbol.index()]
    }

    pub fn names(&self) -> &[Name] {
        &self.names
    }

    pub fn spelling(&self, token: Token) -> &str {
        token.kind.punctuation().unwrap_or_else(|| self.name(token.symbol))
    }

    /// The tokens as one line, spaced as they were.
    pub fn join(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for &token in tokens {
            if token.after_space && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(self.spelling(token));
        }
        text
    }

    /// How a message names `token`.
    pub fn describe(&self, token: Token) -> String {
        match token.kind {
            Kind::End => "the end of the line".into(),
            Kind::StringLiteral => "a string".into(),
            _ => format!("`{}`", self.spelling(token).chars().take(60).collect::<String>()),
        }
    }
}
