use super::Preprocessor;
use crate::lex::{Kind, Token};
use crate::report::syntax_error;
use clport_source::{Span, closest};

/// An `#if` whose `#endif` is still to come.
pub(super) struct Conditional {
    pub span: Span,
    has_taken: bool,
    has_else: bool,
}

const DIRECTIVES: [&str; 13] = [
    "define", "elif", "else", "endif", "error", "if", "ifdef", "ifndef", "include", "line",
    "pragma", "undef", "warning",
];

impl Preprocessor<'_, '_> {
    pub(super) fn directive(&mut self, hash: Token) {
        let Some(name) = self.files.top().lexer.next_on_line(&mut self.out.symbols) else { return };
        let mut line = self.rest_of_line();
        let span = hash.span.to(name.span);
        let word = self.out.symbols.name(name.symbol).clone();
        match &*word {
            "define" => self.define(span, line),
            "undef" => self.undefine(span, &line),
            "include" | "include_next" => self.include(span, &line, &*word != "include"),
            "if" | "ifdef" | "ifndef" => {
                let has_taken = self.holds(&word, span, &line);
                self.files.top().conditionals.push(Conditional {
                    span,
                    has_taken,
                    has_else: false,
                });
                if !has_taken {
                    self.skip_groups();
                }
            }
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                if !self.next_group(&word, span, &line) {
                    self.skip_groups();
                }
            }
            "pragma" => self.pragma(&line),
            "line" => self.set_line(span, &line),
            "error" | "warning" => {
                let message = format!("#{word} {}", self.out.symbols.join(&line));
                match &*word {
                    "error" => self.out.report.error(span, message),
                    _ => self.out.report.warn(span, message),
                }
            }
            "ident" | "sccs" => {}
            _ if name.kind == Kind::Number => {
                line.insert(0, name);
                self.set_line(span, &line);
            }
            _ => {
                let message = format!("`#{}` is not a directive", self.spelling(name));
                let mut error = syntax_error(span, message);
                if let Some(meant) = closest(&word, DIRECTIVES) {
                    error = error.fix(format!("write `#{meant}`"), name.span, meant);
                    // What it should have defined or skipped would only bring more errors.
                    self.files.is_any_missing |= meant != "pragma";
                }
                self.out.report.add(error);
            }
        }
    }

    fn rest_of_line(&mut self) -> Vec<Token> {
        self.files.top().lexer.rest_of_line(&mut self.out.symbols)
    }

    fn holds(&mut self, directive: &str, span: Span, line: &[Token]) -> bool {
        if !directive.ends_with("def") {
            return self.evaluate(span, line).is_some_and(|value| value != 0);
        }
        let Some(name) = self.macro_name(span, line) else { return false };
        self.word(name.symbol).definition.is_some() != directive.ends_with("ndef")
    }

    /// Carries out an `#elif`, `#else` or `#endif`, and says whether to read what follows.
    fn next_group(&mut self, directive: &str, span: Span, line: &[Token]) -> bool {
        let Some(mut open) = self.files.top().conditionals.pop() else {
            self.out.report.error(span, format!("this `#{directive}` has no `#if`"));
            return true;
        };
        if directive == "endif" {
            return true;
        }
        if open.has_else {
            let error = syntax_error(span, format!("`#{directive}` cannot follow `#else`"));
            self.out.report.add(error.label(open.span, "in this conditional"));
        }
        open.has_else |= directive == "else";
        let is_taken = !open.has_taken && (open.has_else || self.holds(directive, span, line));
        open.has_taken |= is_taken;
        self.files.top().conditionals.push(open);
        is_taken
    }

    fn skip_groups(&mut self) {
        let mut depth = 0usize;
        while self.files.top().lexer.skip_to_directive() {
            let name = self.files.top().lexer.next_on_line(&mut self.out.symbols);
            let Some(name) = name else { continue };
            let word = self.out.symbols.name(name.symbol).clone();
            match &*word {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "elif" | "elifdef" | "elifndef" | "else" | "endif" if depth == 0 => {
                    let line = self.rest_of_line();
                    if self.next_group(&word, name.span, &line) {
                        return;
                    }
                }
                _ => {}
            }
        }
    }

    /// Changes `__LINE__` and `__FILE__`. Diagnostics go on naming the real place.
    fn set_line(&mut self, span: Span, line: &[Token]) {
        let line = self.expand_all(line);
        let number = line.first().and_then(|&token| self.spelling(token).parse::<u32>().ok());
        let Some(number) = number else {
            return self.out.report.error(span, "`#line` needs a line number");
        };
        self.files.top().line_shift = i64::from(number) - self.line_of(span) - 1;
        if let Some(&name) = line.get(1) {
            self.files.top().presumed_name = self.spelling(name).trim_matches('"').into();
        }
    }
}
