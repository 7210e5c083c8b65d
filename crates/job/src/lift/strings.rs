//! The strings that a host program puts together, as far as reading it can tell.

use super::tokens::{Kind, Token, parenthesized};
use std::cell::Cell;
use std::collections::{HashMap, HashSet};

/// How deep one name may stand for others.
const DEPTH: u32 = 8;

/// Literals and names that are joined: side by side, by `+`, or as the parts of an array.
pub(super) struct Chain<'a> {
    /// The index of each one's first token.
    pub operands: Vec<usize>,
    /// The index of the token after it.
    pub end: usize,
    /// The variable or macro that it is given to.
    pub name: Option<&'a str>,
    pub has_plus: bool,
}

/// A chain's value.
#[derive(Default)]
pub(super) struct Value {
    /// The index of each literal, in order.
    pub literals: Vec<usize>,
    /// The index of each name that has no one known string.
    pub unknown: Vec<usize>,
}

pub(super) struct Strings<'t, 'a> {
    tokens: &'t [Token<'a>],
    pub chains: Vec<Chain<'a>>,
    /// The chain that a name is given; `None` if it is given several.
    named: HashMap<&'a str, Option<usize>>,
    macros: HashSet<&'a str>,
    /// Of the names that `.` or `%` follows.
    places: HashMap<&'a str, Vec<usize>>,
    /// How many more bytes names may stand for, so that a short host cannot swell.
    budget: Cell<usize>,
}

impl<'t, 'a> Strings<'t, 'a> {
    pub fn new(tokens: &'t [Token<'a>]) -> Self {
        let size = tokens.last().map_or(0, |last| last.at.end);
        let budget = Cell::new(16 * size + 4096);
        let (chains, named, macros, places) = Default::default();
        let mut strings = Strings { tokens, chains, named, macros, places, budget };
        for (at, pair) in tokens.windows(2).enumerate() {
            if matches!(pair[1].text, "." | "%") {
                strings.places.entry(pair[0].text).or_default().push(at);
            }
        }
        let mut at = 0;
        while at < tokens.len() {
            let Some(chain) = strings.chain(at) else {
                at += 1;
                continue;
            };
            if let Some(name) = chain.name {
                let index = Some(strings.chains.len());
                strings.named.entry(name).and_modify(|old| *old = None).or_insert(index);
                strings.macros.extend((tokens[at - 1].text == name).then_some(name));
            }
            // A call that ends a chain has chains of its own among its arguments.
            at = chain.operands.last().map_or(at, |&last| last) + 1;
            strings.chains.push(chain);
        }
        strings
    }

    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    pub fn literal(&self, at: usize) -> Option<&'t str> {
        match &self.tokens.get(at)?.kind {
            Kind::Text(text, _) => Some(text),
            _ => None,
        }
    }

    /// Where `name` stands before a `.` or a `%`.
    pub fn uses(&self, name: &str) -> impl Iterator<Item = usize> {
        self.places.get(name).into_iter().flatten().copied()
    }

    fn is_word(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == Kind::Word)
    }

    fn is_macro(&self, at: usize) -> bool {
        self.macros.contains(self.text(at))
    }

    /// Whether the host may take another string in place of `chain`.
    pub fn has_rival(&self, chain: &Chain) -> bool {
        let before = chain.operands[0].checked_sub(1).map_or("", |at| self.text(at));
        chain.name.is_some_and(|name| self.named.get(name) == Some(&None))
            || matches!(before, "?" | "else")
            || self.text(chain.end) == "if" && self.text(chain.end + 2) == "else"
    }

    /// Whether `#word` stands at `at`, as in C, and unlike a comment in Python.
    pub fn is_directive(&self, at: usize, words: &[&str]) -> bool {
        matches!(self.tokens.get(at..at + 2), Some([hash, word])
            if hash.text == "#" && hash.at.end == word.at.start && words.contains(&word.text))
    }

    fn chain(&self, start: usize) -> Option<Chain<'a>> {
        let before = |back: usize| start.checked_sub(back).map_or("", |at| self.text(at));
        let is_operand = |at: usize| self.literal(at).is_some() || self.is_word(at);
        if !is_operand(start) || before(1) == "define" {
            return None;
        }
        let (is_array, name) = (before(1) == "{", self.name_before(start));
        let mut chain = Chain { operands: Vec::new(), end: start, name, has_plus: false };
        loop {
            let at = chain.end;
            chain.operands.push(at);
            chain.end +=
                1 + if self.is_word(at) { parenthesized(&self.tokens[at + 1..]) } else { 0 };
            let next = chain.end;
            let is_plus = self.text(next) == "+";
            if (is_plus || is_array && self.text(next) == ",") && is_operand(next + 1) {
                (chain.end, chain.has_plus) = (next + 1, chain.has_plus | is_plus);
                continue;
            }
            let is_side_by_side = match self.is_word(next) {
                true if self.literal(at).is_some() => {
                    let after = next + 1 + parenthesized(&self.tokens[next + 1..]);
                    self.is_macro(next) || self.literal(after).is_some()
                }
                true => self.is_macro(at) && self.is_macro(next),
                false => {
                    let leads = at > start || name.is_some() || self.is_macro(at);
                    self.literal(next).is_some() && (self.literal(at).is_some() || leads)
                }
            };
            if !is_side_by_side {
                break;
            }
        }
        let is_lone_word = chain.operands.len() == 1 && self.is_word(start);
        // A lone word matters only as another value for a name.
        (!is_lone_word || name.is_some()).then_some(chain)
    }

    /// `NAME` in `#define NAME`, `NAME =`, `NAME +=`, `NAME = (` and `NAME[] = {`.
    fn name_before(&self, start: usize) -> Option<&'a str> {
        let mut before = self.tokens[..start].iter().rev().take(8).map(|it| it.text).peekable();
        before.next_if(|&it| it == "{" || it == "(");
        let first = before.next()?;
        if first != "=" {
            return before
                .next()
                .filter(|&it| it == "define" && self.text(start - 1) == first)
                .map(|_| first);
        }
        before.next_if_eq(&"+");
        if before.next_if_eq(&"]").is_some() {
            before.find(|&it| it == "[");
        }
        before.next()
    }

    pub fn value(&self, chain: &Chain) -> Value {
        let mut value = Value::default();
        self.add(chain, DEPTH, &mut value);
        value
    }

    fn add(&self, chain: &Chain, depth: u32, value: &mut Value) {
        for &at in &chain.operands {
            let cost = if depth < DEPTH { self.text(at).len() } else { 0 };
            self.budget.set(self.budget.get().saturating_sub(cost));
            let is_name = depth > 0 && self.budget.get() > 0 && self.text(at + 1) != "(";
            match self.named.get(self.text(at)).copied().flatten() {
                _ if self.literal(at).is_some() => value.literals.push(at),
                // A prefix that changes only the type of the characters.
                _ if matches!(self.text(at), "b" | "u" | "u8")
                    && self.literal(at + 1).is_some() => {}
                Some(named) if is_name => {
                    let unknown = value.unknown.len();
                    self.add(&self.chains[named], depth - 1, value);
                    if value.unknown.drain(unknown..).count() > 0 {
                        value.unknown.push(at);
                    }
                }
                _ => value.unknown.push(at),
            }
        }
    }
}
