use super::{Preprocessor, dynamic::Dynamic};
use crate::lex::{Kind, Lexer, Symbol, Text, Token};
use crate::report::syntax_error;
use clport_source::{Code, Diagnostic, Span};
use std::rc::Rc;

pub(super) struct Macro {
    /// `None` for a macro without parentheses.
    pub params: Option<Vec<Symbol>>,
    pub is_variadic: bool,
    pub body: Vec<Token>,
    pub dynamic: Option<Dynamic>,
    pub span: Span,
}

impl Macro {
    pub fn dynamic(dynamic: Dynamic) -> Macro {
        let dynamic = Some(dynamic);
        Macro { params: None, is_variadic: false, body: Vec::new(), dynamic, span: Span::NONE }
    }

    pub fn param(&self, token: &Token) -> Option<usize> {
        let params = self.params.as_ref().filter(|_| token.kind == Kind::Word)?;
        params.iter().position(|&param| param == token.symbol)
    }

    fn is_same(&self, other: &Macro) -> bool {
        let text = |token: &Token| (token.kind, token.symbol);
        self.params == other.params && self.body.iter().map(text).eq(other.body.iter().map(text))
    }
}

impl Preprocessor<'_, '_> {
    /// `line` is what follows `#define`.
    pub(super) fn define(&mut self, directive: Span, mut line: Vec<Token>) {
        let Some(name) = self.macro_name(directive, &line) else { return };
        line.remove(0);
        let Some(new) = self.definition(name.span, line) else { return };
        let new = Rc::new(new);
        let old = self.word(name.symbol).definition.replace(new.clone());
        if let Some(old) = old.filter(|old| !old.span.is_none() && !old.is_same(&new)) {
            let message = format!("`{}` is defined again, differently", self.spelling(name));
            let warning = Diagnostic::warning(Code::Syntax, message).at(name.span);
            self.out.report.add(warning.label(old.span, "the earlier definition"));
        }
    }

    pub(super) fn undefine(&mut self, directive: Span, line: &[Token]) {
        if let Some(name) = self.macro_name(directive, line) {
            self.word(name.symbol).definition = None;
        }
    }

    pub(super) fn macro_name(&mut self, directive: Span, line: &[Token]) -> Option<Token> {
        let token = line.first().copied().unwrap_or(Token::marker(Kind::End, directive));
        if token.kind == Kind::Word && self.spelling(token) != "defined" {
            return Some(token);
        }
        let found = self.out.symbols.describe(token);
        self.out.report.error(token.span, format!("expected a macro's name, found {found}"));
        None
    }

    pub(super) fn define_options(&mut self) {
        for (name, body) in &self.input.options.defines {
            let line = self.tokenize(&format!("{name} {}", body.as_deref().unwrap_or_default()));
            match body {
                Some(_) => self.define(Span::NONE, line),
                None => self.undefine(Span::NONE, &line),
            }
        }
    }

    pub(super) fn predefine(&mut self, text: &str) -> Option<Macro> {
        let (params, body) = text.split_once(" => ").unwrap_or(("", text));
        let line = self.tokenize(&format!("{params} {body}"));
        self.definition(Span::NONE, line)
    }

    /// The tokens of a line that is in no file.
    pub(super) fn tokenize(&mut self, text: &str) -> Vec<Token> {
        let mut lexer = Lexer::new(Span::NONE.file, Text::new(text.into()));
        lexer.rest_of_line(&mut self.out.symbols)
    }

    fn definition(&mut self, span: Span, body: Vec<Token>) -> Option<Macro> {
        let mut new = Macro { params: None, is_variadic: false, body, dynamic: None, span };
        let checked = self.take_params(&mut new).and_then(|()| check_operators(&new));
        checked.map_err(|error| self.out.report.add(error)).ok().map(|()| new)
    }

    fn take_params(&mut self, new: &mut Macro) -> Result<(), Diagnostic> {
        if !new.body.first().is_some_and(|open| open.kind == Kind::LParen && !open.after_space) {
            return Ok(());
        }
        let close = new.body.iter().position(|token| token.kind == Kind::RParen);
        let unclosed = || syntax_error(new.span, "this macro's parameters have no closing `)`");
        let list = &new.body[1..close.ok_or_else(unclosed)?];
        let mut params = Vec::new();
        for param in list.split(|token| token.kind == Kind::Comma).filter(|_| !list.is_empty()) {
            let kinds: Vec<Kind> = param.iter().map(|token| token.kind).collect();
            let span = param.first().map_or(new.span, |token| token.span);
            let name = match kinds[..] {
                _ if new.is_variadic => return Err(syntax_error(span, "`...` must come last")),
                [Kind::Word] | [Kind::Word, Kind::Ellipsis] => param[0].symbol,
                [Kind::Ellipsis] => self.out.symbols.intern("__VA_ARGS__"),
                _ => {
                    let hint = "parameters have no types; and if the `(` starts the macro's \
                                value, put a space before it";
                    return Err(syntax_error(span, "expected a parameter's name").hint(hint));
                }
            };
            if params.contains(&name) {
                return Err(syntax_error(span, "two parameters have this name"));
            }
            if params.len() == crate::limits::MACRO_PARAMETERS {
                let message = format!("a macro has more than {} parameters", params.len());
                return Err(Diagnostic::error(Code::Limit, message).at(new.span));
            }
            new.is_variadic = kinds.ends_with(&[Kind::Ellipsis]);
            params.push(name);
        }
        new.body.drain(..list.len() + 2);
        new.params = Some(params);
        Ok(())
    }
}

fn check_operators(new: &Macro) -> Result<(), Diagnostic> {
    for (at, token) in new.body.iter().enumerate() {
        let next = new.body.get(at + 1);
        if token.kind == Kind::HashHash && (at == 0 || next.is_none()) {
            return Err(syntax_error(token.span, "`##` needs a token on each side"));
        }
        let is_quoting = token.kind == Kind::Hash && new.params.is_some();
        if is_quoting && next.and_then(|next| new.param(next)).is_none() {
            let error = syntax_error(token.span, "`#` must be followed by a macro's parameter");
            return Err(error.hint("for a pragma inside a macro, write `_Pragma(\"unroll\")`"));
        }
    }
    Ok(())
}
