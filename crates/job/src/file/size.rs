//! The limits on a job's text. They come before parsing, which takes hundreds of bytes for each
//! value, and stack for each level.

use crate::limits;
use clport_source::Diagnostic;
use toml_parser::lexer::TokenKind::*;

pub(crate) fn check_size(text: &str) -> Result<(), Diagnostic> {
    let check = |amount, unit, limit| {
        limits::check("the job", amount, unit, limit)
            .map_err(|error| error.hint("keep large data in a file: `file = \"x.npy\"`"))
    };
    check(text.len() as u64, "bytes", limits::JOB_BYTES)?;
    let (mut tokens, mut values, mut keys) = (0, 0, 0);
    // The depth within each open bracket, and the dots of the entry that is being read.
    let (mut depths, mut dots) = (Vec::new(), 0);
    for token in toml_parser::Source::new(text).lex().take(limits::JOB_TOKENS as usize + 1) {
        tokens += 1;
        let depth = depths.last().unwrap_or(&0) + dots;
        match token.kind() {
            Comma => (values, dots) = (values + 1, 0),
            Newline => dots = 0,
            Equals => keys += 1,
            // A number has one dot, and a key may have many.
            Dot => (keys, dots) = (keys + dots.min(1), dots + 1),
            LeftSquareBracket | LeftCurlyBracket => {
                depths.push(depth + 1);
                (keys, dots) = (keys + 1, 0);
            }
            RightSquareBracket | RightCurlyBracket => drop(depths.pop()),
            _ => {}
        }
        if depth > limits::JOB_DEPTH {
            return limits::check("the job", depth, "or more levels of nesting", limits::JOB_DEPTH);
        }
    }
    check(values, "listed values", limits::LISTED_VALUES)?;
    check(keys, "keys, lists and tables", limits::KEYS)?;
    check(tokens, "or more tokens", limits::JOB_TOKENS)
}
