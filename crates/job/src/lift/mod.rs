//! Lifting kernels out of a host program's string literals, as its compiler would read them.

mod set_arg;
mod tokens;

use crate::JOB_FILE;
use crate::files::extension;
use clport_source::{Code, Diagnostic, Span};
use std::ops::Range;
use tokens::{Kind, Token, parenthesized, tokens};

#[derive(Clone, Debug)]
pub struct Lifted {
    /// The OpenCL C, with any `\0` left as its author meant it.
    pub source: String,
    /// The host's own mistakes. Their spans are in its text, as [`JOB_FILE`].
    pub diagnostics: Vec<Diagnostic>,
}

/// Whether a file's name says that it may be a host program.
pub fn may_be_host(path: &str) -> bool {
    ["c", "cc", "cpp", "cxx", "h", "hpp", "m", "mm", "py"].contains(&&*extension(path))
}

/// `None` unless `host` holds a kernel in string literals, or in a macro that makes one, and is not
/// OpenCL C itself.
pub fn lift(host: &str) -> Option<Lifted> {
    let all = tokens(host);
    let mut lifted = Lifted { source: String::new(), diagnostics: Vec::new() };
    let mut at = 0;
    while at < all.len() {
        at += match all[at].kind {
            Kind::Text(..) => lifted.take_literals(&all, at),
            Kind::Word if kernel_name(&all, at).is_some() => return None,
            Kind::Word if at > 0 && all[at - 1].text == "=" => {
                lifted.take_macro(host, &all[at + 1..])
            }
            _ => 1,
        };
    }
    lifted.diagnostics.extend(set_arg::check(&all, &lifted.source));
    (!lifted.source.is_empty()).then_some(lifted)
}

impl Lifted {
    /// Joins the literals from `start` on, through the commas of an array and the names of string
    /// macros. Gives how many tokens they take up.
    fn take_literals(&mut self, all: &[Token], start: usize) -> usize {
        let is_array = start > 0 && all[start - 1].text == "{";
        let is_text = |at: usize| all.get(at).is_some_and(|t| matches!(t.kind, Kind::Text(..)));
        let (mut pieces, mut faults, mut at) = (Vec::new(), Vec::new(), start);
        while let Some(token) = all.get(at) {
            let call = parenthesized(&all[at + 1..]);
            match &token.kind {
                Kind::Text(text, nuls) => {
                    pieces.push(text.as_str());
                    faults.extend(nuls.iter().map(|nul| cut_short(nul, token)));
                }
                Kind::Other if is_array && token.text == "," => {}
                Kind::Word if is_text(at + 1 + call) => {
                    match string_macro(all, token.text) {
                        Some(text) => pieces.push(text),
                        None => faults.push(unknown_macro(token)),
                    }
                    at += call;
                }
                _ => break,
            }
            at += 1;
        }
        if self.take(&joined(&pieces)) {
            self.diagnostics.extend(faults);
        }
        at - start
    }

    /// `= STRINGIFY( kernel void … )`, given the tokens after the macro's name.
    fn take_macro(&mut self, host: &str, rest: &[Token]) -> usize {
        let call = &rest[..parenthesized(rest)];
        let [open, .., close] = call else { return 1 };
        let is_kernel = (0..call.len()).any(|at| kernel_name(call, at).is_some());
        if is_kernel && self.take(&host[open.at.end..close.at.start]) { 1 + call.len() } else { 1 }
    }

    /// Keeps `text` if it defines a kernel.
    fn take(&mut self, text: &str) -> bool {
        let has_kernel = !kernel_names(&tokens(text)).is_empty();
        if has_kernel {
            self.source += text.trim_start_matches('\n').trim_end();
            self.source.push('\n');
        }
        has_kernel
    }
}

/// A source with no line breaks gets one after each statement, where that cannot change its meaning.
fn joined(pieces: &[&str]) -> String {
    let whole = pieces.concat();
    if whole.contains(['\n', '"', '#']) || whole.contains("//") {
        return whole;
    }
    let ending = |piece: &str| if piece.trim_end().ends_with([';', '{', '}']) { "\n" } else { "" };
    pieces.iter().flat_map(|piece| [*piece, ending(piece)]).collect()
}

/// Where the name is, if a kernel begins at `start`: after `kernel`, any attributes and `void`.
fn kernel_name(tokens: &[Token], start: usize) -> Option<usize> {
    let mut at = start + 1;
    matches!(tokens[start].text, "kernel" | "__kernel").then_some(())?;
    while tokens.get(at)?.text == "__attribute__" {
        at += 1 + parenthesized(&tokens[at + 1..]);
    }
    (tokens[at].text == "void" && tokens.get(at + 2)?.text == "(").then_some(at + 1)
}

fn kernel_names(tokens: &[Token]) -> Vec<usize> {
    (0..tokens.len()).filter_map(|start| kernel_name(tokens, start)).collect()
}

/// The body of `#define NAME "…"`.
fn string_macro<'t>(all: &'t [Token], name: &str) -> Option<&'t str> {
    all.windows(3).find_map(|three| match &three[2].kind {
        Kind::Text(text, _) if three[0].text == "define" && three[1].text == name => Some(&**text),
        _ => None,
    })
}

fn span(at: Range<usize>) -> Span {
    Span::new(JOB_FILE, at.start as u32, at.end as u32)
}

fn cut_short(nul: &Range<usize>, literal: &Token) -> Diagnostic {
    let escape = &literal.text[nul.start - literal.at.start..nul.end - literal.at.start];
    let place = span(nul.clone());
    Diagnostic::error(Code::TruncatedSource, "this ends the kernel's source early")
        .label(place, "the host's compiler makes this a real NUL")
        .hint("the driver stops reading a C string at its first NUL, and never sees the rest")
        .fix("escape the backslash, so that the kernel gets it", place, format!("\\{escape}"))
}

fn unknown_macro(name: &Token) -> Diagnostic {
    let message = format!("cannot tell what `{}` adds to the kernel's source", name.text);
    Diagnostic::error(Code::Undeclared, message)
        .at(span(name.at.clone()))
        .hint("`clport capture` records the source that the program really builds")
}
