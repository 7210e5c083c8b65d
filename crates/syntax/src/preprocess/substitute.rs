//! Filling in a macro's body: parameters, `#` and `##`.

use super::{Preprocessor, define::Macro, expand::Arguments};
use crate::lex::{Kind, Token, scan};
use clport_source::Span;

impl Preprocessor<'_, '_> {
    /// The body's own tokens take `span`; those of the arguments keep theirs.
    pub(super) fn substitute(&mut self, of: &Macro, given: &Arguments, span: Span) -> Vec<Token> {
        let mut out: Vec<Token> = Vec::with_capacity(of.body.len());
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; given.len() + 1];
        let chosen = of.is_variadic.then(|| self.choose_optional(of, given));
        let mut body = chosen.as_ref().unwrap_or(&of.body).iter().peekable();
        // Where the operand to the left of a `##` starts. It may be empty.
        let mut left = 0;
        self.charge(1, span);
        while let Some(mut token) = body.next().filter(|_| !self.out.report.halted) {
            let is_pasted = token.kind == Kind::HashHash;
            if is_pasted {
                token = body.next().unwrap_or(token);
            }
            let start = out.len();
            let is_operand = is_pasted || body.peek().is_some_and(|it| it.kind == Kind::HashHash);
            let param = of.param(token);
            let quoted = body.peek().filter(|_| token.kind == Kind::Hash);
            match (param, quoted.and_then(|next| of.param(next))) {
                (Some(index), _) if is_operand => out.extend(given.get(index)),
                (Some(index), _) => {
                    out.extend(
                        &*expanded[index].get_or_insert_with(|| self.expand_all(given.get(index))),
                    );
                }
                (None, Some(index)) => {
                    body.next();
                    out.push(self.stringify(given.get(index), span));
                }
                (None, None) => out.push(Token { span, ..*token }),
            }
            if let Some(first) = out.get_mut(start) {
                first.after_space = token.after_space;
            }
            self.made_bytes +=
                out[start..].iter().map(|&it| self.spelling(it).len()).sum::<usize>();
            self.charge(1.max(out.len() - start), span);

            let is_rest =
                of.is_variadic && param.map(|at| at + 1) == of.params.as_ref().map(Vec::len);
            if !is_pasted {
                left = start;
            } else if is_rest && start > left && out[start - 1].kind == Kind::Comma {
                // GNU's `, ## __VA_ARGS__` pastes nothing, and drops a comma that nothing follows.
                if out.len() == start {
                    out.pop();
                }
            } else if start > left
                && out.len() > start
                && let Some(joined) = self.paste(out[start - 1], out[start], span)
            {
                out.splice(start - 1..=start, [joined]);
            }
        }
        out
    }

    /// The body with each `__VA_OPT__(…)` opened, or dropped if there are no further arguments.
    fn choose_optional(&mut self, of: &Macro, given: &Arguments) -> Vec<Token> {
        let last = of.params.as_ref().map_or(0, |params| params.len() - 1);
        let (mut chosen, mut depth) = (Vec::new(), 0);
        let mut body = of.body.iter().peekable();
        self.charge(of.body.len(), of.span);
        while let Some(&token) = body.next() {
            let is_optional = depth == 0 && self.spelling(token) == "__VA_OPT__";
            if is_optional && body.next_if(|open| open.kind == Kind::LParen).is_some() {
                depth = 1;
                continue;
            }
            let is_inside = depth > 0;
            match token.kind {
                Kind::LParen if is_inside => depth += 1,
                Kind::RParen if is_inside => depth -= 1,
                _ => {}
            }
            if !is_inside || (depth > 0 && !given.get(last).is_empty()) {
                chosen.push(token);
            }
        }
        chosen
    }

    fn stringify(&mut self, tokens: &[Token], span: Span) -> Token {
        let text = self.out.symbols.join(tokens);
        self.string_token(&text, span)
    }

    pub(super) fn string_token(&mut self, text: &str, span: Span) -> Token {
        let quoted = format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
        Token::new(Kind::StringLiteral, self.out.symbols.intern(&quoted), span)
    }

    fn paste(&mut self, left: Token, right: Token, span: Span) -> Option<Token> {
        let text = [self.spelling(left), self.spelling(right)].concat();
        self.made_bytes += text.len();
        let (kind, length) = scan::token(&text);
        if length < text.len() {
            let [left, right] = [left, right].map(|token| self.out.symbols.describe(token));
            let message = format!("`##` joins {left} and {right}, which do not make one token");
            self.out.report.error(span, message);
            return None;
        }
        let symbol = self.out.symbols.intern(if kind.has_text() { &text } else { "" });
        Some(Token { after_space: left.after_space, ..Token::new(kind, symbol, span) })
    }
}
