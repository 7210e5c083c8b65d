//! From text to preprocessing tokens. The lexer reports nothing: a skipped group may hold anything.

pub(crate) mod literal;
pub(crate) mod pasted;
pub(crate) mod scan;
mod symbols;
mod text;
mod token;

pub(crate) use symbols::{Symbol, Symbols};
pub(crate) use text::Text;
pub(crate) use token::{KEYWORDS, Kind, Token};

use clport_source::{Comment, FileId, Span};

pub(crate) struct Lexer {
    pub file: FileId,
    /// Those outside directives and skipped groups.
    pub comments: Vec<Comment>,
    pub unclosed_comment: Option<Span>,
    /// The first blank that is not ASCII.
    pub odd_blank: Option<(Span, char)>,
    text: Text,
    at: usize,
    cursor: usize,
    starts_line: bool,
    after_space: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Code,
    /// Stops at the line's end.
    Directive,
    Skipped,
}

impl Lexer {
    pub fn new(file: FileId, text: Text) -> Lexer {
        Lexer {
            file,
            comments: Vec::new(),
            unclosed_comment: None,
            odd_blank: None,
            at: if text.spliced.starts_with('\u{feff}') { 3 } else { 0 },
            text,
            cursor: 0,
            starts_line: true,
            after_space: false,
        }
    }

    pub fn next(&mut self, symbols: &mut Symbols) -> Token {
        self.skip_blanks(Mode::Code);
        self.token(symbols)
    }

    pub fn next_is_parenthesis(&mut self) -> bool {
        self.skip_blanks(Mode::Code);
        self.byte() == Some(b'(')
    }

    pub fn next_on_line(&mut self, symbols: &mut Symbols) -> Option<Token> {
        self.skip_blanks(Mode::Directive);
        (!matches!(self.byte(), None | Some(b'\n' | b'\r'))).then(|| self.token(symbols))
    }

    pub fn rest_of_line(&mut self, symbols: &mut Symbols) -> Vec<Token> {
        std::iter::from_fn(|| self.next_on_line(symbols)).collect()
    }

    /// Moves past the next `#` that starts a line, if there is one.
    pub fn skip_to_directive(&mut self) -> bool {
        loop {
            self.skip_blanks(Mode::Skipped);
            let (kind, length) = scan::token(&self.text.spliced[self.at..]);
            self.at += length;
            let starts_line = std::mem::take(&mut self.starts_line);
            if kind == Kind::End || (kind == Kind::Hash && starts_line) {
                return kind == Kind::Hash;
            }
        }
    }

    fn byte(&self) -> Option<u8> {
        self.text.spliced.as_bytes().get(self.at).copied()
    }

    fn advance(&mut self, length: usize) -> Span {
        let (start, end) = self.text.written(self.at, self.at + length, &mut self.cursor);
        self.at += length;
        Span::new(self.file, start, end)
    }

    fn token(&mut self, symbols: &mut Symbols) -> Token {
        let rest = &self.text.spliced[self.at..];
        let (kind, length) = scan::token(rest);
        let symbol = if kind.has_text() { symbols.intern(&rest[..length]) } else { Symbol::EMPTY };
        Token {
            starts_line: std::mem::take(&mut self.starts_line),
            after_space: std::mem::take(&mut self.after_space),
            ..Token::new(kind, symbol, self.advance(length))
        }
    }

    fn skip_blanks(&mut self, mode: Mode) {
        let start = self.at;
        while let Some(byte) = self.byte() {
            match byte {
                b' ' | b'\t' | 0x0b | 0x0c | 0x1a | 0 => self.at += 1,
                b'\n' | b'\r' if mode != Mode::Directive => {
                    self.starts_line = true;
                    self.at += 1;
                }
                b'/' if self.skip_comment(mode) => {}
                0x80.. if self.skip_odd_blank(mode) => {}
                _ => break,
            }
        }
        self.after_space |= self.at > start;
    }

    fn skip_comment(&mut self, mode: Mode) -> bool {
        let rest = &self.text.spliced[self.at..];
        let length = match rest.as_bytes().get(1) {
            Some(b'/') => memchr::memchr2(b'\n', b'\r', rest.as_bytes()).or(Some(rest.len())),
            Some(b'*') => {
                let mut slashes = memchr::memchr_iter(b'/', rest.as_bytes());
                slashes.find(|&at| at > 2 && rest.as_bytes()[at - 1] == b'*').map(|at| at + 1)
            }
            _ => return false,
        };
        let span = self.advance(length.unwrap_or(rest.len()));
        if length.is_none() {
            self.unclosed_comment = Some(Span { end: span.start + 2, ..span });
        } else if mode == Mode::Code {
            self.comments.push(Comment { start: span.start, end: span.end });
        }
        true
    }

    fn skip_odd_blank(&mut self, mode: Mode) -> bool {
        let next = self.text.spliced[self.at..].chars().next();
        let Some(blank) = next.filter(|&c| pasted::is_blank(c)) else { return false };
        let span = self.advance(blank.len_utf8());
        if mode != Mode::Skipped {
            self.odd_blank.get_or_insert((span, blank));
        }
        true
    }
}
