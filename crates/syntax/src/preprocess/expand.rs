//! Finding the uses of macros. A replacement is pushed back on the input above a marker, and its
//! macro is off until that marker is read.

use super::{Preprocessor, define::Macro};
use crate::lex::{Kind, Token};
use crate::limits;
use crate::report::{syntax_error, truncated};
use clport_source::{Expansion, Span};

/// The tokens between a macro's parentheses.
#[derive(Default)]
pub(super) struct Arguments {
    tokens: Vec<Token>,
    ends: Vec<usize>,
}

impl Arguments {
    pub fn get(&self, index: usize) -> &[Token] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.ends.get(index).map_or(&[], |&end| &self.tokens[start..end])
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn next_unexpanded(&mut self) -> Token {
        loop {
            if self.out.report.halted {
                return Token::marker(Kind::End, Span::NONE);
            }
            let Some(mut token) = self.pending.pop() else {
                let token = self.files.top().lexer.next(&mut self.out.symbols);
                if token.kind == Kind::Hash && token.starts_line {
                    self.directive(token);
                    continue;
                }
                return token;
            };
            match token.kind {
                Kind::MacroEnd => {
                    self.word(token.symbol).is_expanding = false;
                    continue;
                }
                Kind::Word => token.painted |= self.word(token.symbol).is_expanding,
                // It stays until `within` is done, so that nothing reads past it.
                Kind::End => self.pending.push(token),
                _ => {}
            }
            return token;
        }
    }

    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.next_unexpanded();
            if token.kind != Kind::Word || token.painted {
                return token;
            }
            let Some(definition) = self.word(token.symbol).definition.clone() else { return token };
            if let Some(dynamic) = definition.dynamic {
                return self.expand_dynamic(dynamic, token);
            }
            if definition.params.is_none() {
                self.replace(token, &definition, &Arguments::default(), token.span);
            } else if !self.next_is_parenthesis() {
                return token;
            } else if let Some((arguments, close)) = self.arguments(token, &definition) {
                self.replace(token, &definition, &arguments, token.span.to(close));
            } else {
                return Token { kind: Kind::Invalid, ..token };
            }
        }
    }

    /// Runs `read` on an input that holds only `tokens`.
    pub(super) fn within<T>(&mut self, tokens: &[Token], read: impl FnOnce(&mut Self) -> T) -> T {
        let (floor, last) = (self.pending.len(), tokens.last().map_or(Span::NONE, |it| it.span));
        self.pending.push(Token::marker(Kind::End, last));
        self.pending.extend(tokens.iter().rev());
        let result = read(self);
        while self.next_unexpanded().kind != Kind::End {}
        self.pending.truncate(floor);
        result
    }

    pub(super) fn expand_all(&mut self, tokens: &[Token]) -> Vec<Token> {
        if self.argument_depth == limits::NESTING {
            let message = format!("macro arguments are nested more than {} deep", limits::NESTING);
            let span = tokens.first().map_or(Span::NONE, |token| token.span);
            self.out.report.limit(span, message, "keep inner results in variables");
        }
        self.argument_depth += 1;
        let expanded = self.within(tokens, |this| {
            let next = || Some(this.next_expanded()).filter(|token| token.kind != Kind::End);
            std::iter::from_fn(next).collect()
        });
        self.argument_depth -= 1;
        expanded
    }

    fn next_is_parenthesis(&mut self) -> bool {
        while let Some(marker) = self.pending.pop_if(|token| token.kind == Kind::MacroEnd) {
            self.word(marker.symbol).is_expanding = false;
        }
        match self.pending.last() {
            Some(token) => token.kind == Kind::LParen,
            None => self.files.top().lexer.next_is_parenthesis(),
        }
    }

    fn arguments(&mut self, name: Token, definition: &Macro) -> Option<(Arguments, Span)> {
        let wanted = definition.params.as_ref().map_or(0, Vec::len);
        let mut arguments = Arguments::default();
        let mut depth = 0u32;
        self.next_unexpanded();
        let close = loop {
            let token = self.next_unexpanded();
            let takes_commas = definition.is_variadic && arguments.len() + 1 == wanted;
            match token.kind {
                Kind::End => return self.unclosed_arguments(name),
                Kind::RParen if depth == 0 => break token.span,
                Kind::Comma if depth == 0 && !takes_commas => {
                    arguments.ends.push(arguments.tokens.len());
                    continue;
                }
                Kind::LParen => depth += 1,
                Kind::RParen => depth -= 1,
                _ => {}
            }
            arguments.tokens.push(token);
            self.charge(1, name.span);
        };
        if wanted > 0 || !arguments.tokens.is_empty() || !arguments.ends.is_empty() {
            arguments.ends.push(arguments.tokens.len());
        }
        let (given, least) = (arguments.len(), wanted - usize::from(definition.is_variadic));
        if (least..=wanted).contains(&given) {
            return Some((arguments, close));
        }
        let (text, plural) = (self.spelling(name), if least == 1 { "" } else { "s" });
        let message =
            format!("macro `{text}` takes {least} argument{plural}, but is given {given}");
        let error = syntax_error(name.span.to(close), message);
        self.out.report.add(error.label(definition.span, "defined here"));
        None
    }

    fn unclosed_arguments<T>(&mut self, name: Token) -> Option<T> {
        let message = format!("the `(` after macro `{}` is never closed", self.spelling(name));
        let last_line = self.sources.file(name.span.file).is_some_and(|file| {
            !file.text.get(name.span.end as usize..).unwrap_or_default().contains('}')
        });
        let describe = if last_line { truncated } else { syntax_error };
        self.out.report.add(describe(name.span, message));
        // It has swallowed the rest of the file.
        self.out.report.halted |= self.pending.is_empty();
        None
    }

    fn replace(&mut self, name: Token, definition: &Macro, arguments: &Arguments, range: Span) {
        let expansion = self.sources.add_expansion(Expansion {
            macro_name: self.out.symbols.name(name.symbol).clone(),
            definition: definition.span,
            parent: name.span.expansion,
        });
        let span = Span { expansion: Some(expansion), ..range };
        let mut tokens = self.substitute(definition, arguments, span);
        if let Some(first) = tokens.first_mut() {
            (first.after_space, first.starts_line) = (name.after_space, name.starts_line);
        }
        self.word(name.symbol).is_expanding = true;
        self.pending.push(Token::new(Kind::MacroEnd, name.symbol, span));
        self.pending.extend(tokens.iter().rev());
    }

    /// Counts work done for macros against the limit.
    pub(super) fn charge(&mut self, tokens: usize, span: Span) {
        self.macro_tokens += tokens;
        if self.macro_tokens > limits::TOKENS || self.made_bytes > limits::MADE_BYTES {
            let (tokens, mebibytes) = (limits::TOKENS, limits::MADE_BYTES >> 20);
            let message = format!("macros expand to more than {tokens} tokens or {mebibytes} MiB");
            self.out.report.limit(span, message, "use a loop or a function in place of the macro");
        }
    }
}
