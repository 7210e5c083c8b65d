//! What web pages, word processors and host languages do to source on its way here.

use super::{Kind, scan};
use crate::report::{Report, syntax_error, truncated};
use clport_source::{Diagnostic, FileId, Span};

const QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '´'];

const RETYPE: &str = "word processors and web pages swap such characters in; C needs plain ASCII";

pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// Takes a typographic quotation, or a Markdown fence, as one, so that it gives one error.
pub(super) fn stray_length(text: &str) -> usize {
    let first = text.chars().next().map_or(0, char::len_utf8);
    let line = || text[..text.floor_char_boundary(400)].split(['\n', '\r']).next().unwrap_or(text);
    if text.starts_with("```") {
        return line().len();
    }
    if !text.starts_with(QUOTES) {
        return first;
    }
    let closes = |&(_, c): &(usize, char)| QUOTES.contains(&c) || c == '"';
    let close = line().char_indices().skip(1).find(closes);
    close.map_or(first, |(at, c)| at + c.len_utf8())
}

fn plain(c: char) -> Option<String> {
    Some(match c {
        '“' | '”' | '„' => "\"".into(),
        '‘' | '’' | '´' => "'".into(),
        '\u{2010}'..='\u{2015}' | '−' => "-".into(),
        '×' | '∗' | '·' => "*".into(),
        '÷' | '∕' => "/".into(),
        '≤' => "<=".into(),
        '≥' => ">=".into(),
        '≠' => "!=".into(),
        '…' => "...".into(),
        '\u{37e}' => ";".into(),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0)?.into(),
        _ => return None,
    })
}

/// The error for a stray token, and what to read in its place, if anything.
pub(crate) fn explain_stray(text: &str, span: Span) -> (Diagnostic, Option<Kind>) {
    if text.starts_with("```") {
        let error = syntax_error(span, "a Markdown code fence is not OpenCL C");
        return (error.fix("remove it", span, ""), None);
    }
    let first = text.chars().next().unwrap_or_default();
    if plain(first).is_none() {
        let shown = if first.is_control() { String::new() } else { format!("`{first}` ") };
        let error = syntax_error(span, format!("stray character {shown}(U+{:04X})", first as u32));
        let hint = match first {
            '\\' => "if this was copied out of a host program's string, remove the escapes",
            char::REPLACEMENT_CHARACTER => "save the file as UTF-8",
            _ => "outside comments and literals, OpenCL C has no use for it",
        };
        return (error.hint(hint), Some(Kind::Invalid));
    }
    let meant: String = text.chars().map(|c| plain(c).unwrap_or(c.into())).collect();
    let (message, kind) = match scan::token(&meant).0 {
        kind if kind.punctuation().is_some() => {
            (format!("`{first}` (U+{:04X}) looks like `{meant}`, but is not", first as u32), kind)
        }
        _ => (format!("typographic quote `{first}` in place of a straight one"), Kind::Invalid),
    };
    let error = syntax_error(span, message).hint(RETYPE);
    (error.fix(format!("write `{meant}`"), span, meant), Some(kind))
}

/// Reports the first NUL that has source after it.
pub(crate) fn check_nul(text: &str, file: FileId, report: &mut Report) {
    let meant = text.trim_end_matches(|c: char| c == '\0' || c.is_whitespace());
    let Some(at) = meant.find('\0') else { return };
    let span = Span::new(file, at as u32, at as u32 + 1);
    let error = truncated(span, "the source holds a NUL byte: a C host would stop reading here");
    let is_utf16 = text.bytes().take(64).filter(|&byte| byte == 0).count() > 8;
    report.add(if is_utf16 {
        error.hint("the file seems to be UTF-16, or not text; save it as UTF-8")
    } else {
        let hint = "in a host program's string literal `\\0` becomes a real NUL, which ends the \
                    kernel; write `\\\\0` there, so that the kernel gets `\\0`";
        error.hint(hint).fix("write the escape", span, "\\0")
    });
    report.halted |= is_utf16;
}

/// If the lines are numbered as in a listing, reports that and gives the text with the numbers
/// blanked out.
pub(crate) fn without_line_numbers(
    text: &str,
    file: FileId,
    report: &mut Report,
) -> Option<String> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let (first, second) = (line_number(lines.next()?)?, line_number(lines.next()?)?);
    if second.0 <= first.0 {
        return None;
    }
    let (mut blanked, mut mended) = (String::new(), String::new());
    for line in text.split_inclusive('\n') {
        let width = line_number(line).map_or(0, |(_, width)| width);
        blanked.extend(std::iter::repeat_n(' ', width));
        blanked.push_str(&line[width..]);
        mended.push_str(&line[width..]);
    }
    let start = (text.len() - text.trim_start().len()) as u32;
    let message = "the lines start with line numbers, which are not part of the code";
    let error = syntax_error(Span::new(file, start, start + 1), message)
        .hint("they were probably copied along with a listing; copy its raw text instead");
    report.add(error.fix("remove the numbers", Span::new(file, 0, text.len() as u32), mended));
    Some(blanked)
}

/// The number that starts `line`, and the width of all that belongs to it.
fn line_number(line: &str) -> Option<(u32, usize)> {
    let digits = line.trim_start_matches([' ', '\t']);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = digits[..digits.len() - rest.len()].parse().ok()?;
    let rest = rest.strip_prefix(" |").or(rest.strip_prefix([':', '.', '|'])).unwrap_or(rest);
    Some((number, line.len() - rest.len()))
}
