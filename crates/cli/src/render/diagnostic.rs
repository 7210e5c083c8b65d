//! Diagnostics with their lines of source, in rustc's manner.

use super::{clean, is_hazard};
use crate::{output, panics};
use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};
use clport_job::{Place, Reported, ReportedFix};
use std::ops::Range;

/// After so many, the rest are only counted. `--json` has them all.
const MOST_SHOWN: usize = 100;
const MOST_MACROS: usize = 4;
/// Of a line of source that is shown.
const MOST_BYTES: usize = 1 << 16;
const HINT_WIDTH: usize = 90;

pub fn diagnostics(all: &[Reported]) {
    let mut shown: Vec<&Reported> = all.iter().collect();
    if shown.len() > MOST_SHOWN {
        shown.sort_by_key(|diagnostic| diagnostic.severity);
    }
    for diagnostic in shown.iter().take(MOST_SHOWN) {
        let drawn = || panics::caught(|| Renderer::styled().render(&groups(diagnostic))).ok();
        let text = is_drawable(diagnostic).then(drawn).flatten();
        output::remark(&(text.unwrap_or_else(|| plain(diagnostic)) + "\n\n"));
    }
    if let Some(more @ 1..) = all.len().checked_sub(MOST_SHOWN) {
        output::remark(&format!("… and {more} more\n"));
    }
}

/// Drawing takes time and memory in step with the longest line, and generated sources have long ones.
fn is_drawable(diagnostic: &Reported) -> bool {
    let is_short = |place: &Place| {
        let (before, after) = place.text.as_bytes().split_at(place.start as usize);
        let before = before.iter().rev().take(MOST_BYTES).take_while(|&&byte| byte != b'\n');
        let after = after.iter().take(MOST_BYTES).take_while(|&&byte| byte != b'\n');
        before.count() + after.count() < MOST_BYTES
    };
    let macros = diagnostic.macros.iter().take(MOST_MACROS);
    let fixes = diagnostic.fixes.iter().map(|fix| &fix.place);
    diagnostic.labels.iter().chain(macros).chain(fixes).all(is_short)
}

/// With its place, but none of the source.
fn plain(diagnostic: &Reported) -> String {
    let fixes = diagnostic.fixes.iter().map(|fix| &fix.place.message);
    let hints = diagnostic.hints.iter().chain(fixes).map(|hint| format!("  = help: {hint}"));
    let lines = std::iter::once(diagnostic.to_string()).chain(hints);
    Vec::from_iter(lines.map(|line| clean(&format!("{line:.1000}")))).join("\n")
}

fn groups(diagnostic: &Reported) -> Vec<Group<'_>> {
    let level = [Level::ERROR, Level::WARNING, Level::NOTE][diagnostic.severity as usize].clone();
    let title = level.primary_title(clean(&diagnostic.message)).id(diagnostic.code.name());
    let places: Vec<&Place> =
        diagnostic.labels.iter().chain(diagnostic.macros.iter().take(MOST_MACROS)).collect();
    let is_first_in_file = |at: &usize| !places[..*at].iter().any(|it| same_text(it, places[*at]));
    let snippets = (0..places.len()).filter(is_first_in_file).map(|first| {
        let own = || places.iter().enumerate().filter(|(_, it)| same_text(it, places[first]));
        let excerpt = Excerpt::new(places[first], own().map(|(_, place)| *place));
        excerpt.snippet().annotations(own().map(|(at, place)| {
            let kind = if at == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let label = Some(clean(&place.message)).filter(|label| !label.is_empty());
            kind.span(excerpt.range(place)).label(label)
        }))
    });
    let is_new = |hint: &&String| !diagnostic.fixes.iter().any(|fix| shows_hint(fix, hint));
    let hints = diagnostic.hints.iter().filter(is_new);
    let hints = hints.map(|hint| Level::HELP.message(wrapped(&clean(hint))));
    let main = Group::with_title(title).elements(snippets).elements(hints);
    std::iter::once(main).chain(diagnostic.fixes.iter().map(fix)).collect()
}

fn fix(fix: &ReportedFix) -> Group<'_> {
    let title = Group::with_title(Level::HELP.secondary_title(clean(&fix.place.message)));
    title.elements(excerpt_of(fix).map(|excerpt| {
        excerpt.snippet().patch(Patch::new(excerpt.range(&fix.place), clean(&fix.replacement)))
    }))
}

/// The lines that a fix changes, if they fit a screen.
fn excerpt_of(fix: &ReportedFix) -> Option<Excerpt<'_>> {
    Some(Excerpt::new(&fix.place, [&fix.place].into_iter())).filter(|it| it.lines.len() < 400)
}

/// A hint spells out its fix for those who show no fixes. Here it would say the same twice.
fn shows_hint(fix: &ReportedFix, hint: &str) -> bool {
    let quoted = format!("`{}`", fix.replacement);
    hint.trim_end_matches('?').ends_with(&quoted) && excerpt_of(fix).is_some()
}

fn same_text(a: &Place, b: &Place) -> bool {
    (&a.file, a.in_code) == (&b.file, b.in_code)
}

/// The whole lines that hold some places of one file.
struct Excerpt<'a> {
    file: &'a Place,
    lines: Range<usize>,
    first_line: u32,
}

impl<'a> Excerpt<'a> {
    fn new(file: &'a Place, places: impl Iterator<Item = &'a Place>) -> Self {
        let bounds = (file.start, file.end, file.line);
        let (start, end, first_line) = places.fold(bounds, |(start, end, line), place| {
            (start.min(place.start), end.max(place.end), line.min(place.line))
        });
        let (before, after) = (&file.text[..start as usize], &file.text[end as usize..]);
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let end = after.find('\n').map_or(file.text.len(), |at| end as usize + at);
        Excerpt { file, lines: start..end, first_line }
    }

    fn range(&self, place: &Place) -> Range<usize> {
        place.start as usize - self.lines.start..place.end as usize - self.lines.start
    }

    /// A control character gives way to a mark of as many bytes, so that ranges hold.
    fn snippet<T: Clone>(&self) -> Snippet<'a, T> {
        let mark =
            |c: char| if is_hazard(c) { ['?', '¿', '\u{fffd}'][c.len_utf8() - 1] } else { c };
        let text: String = self.file.text[self.lines.clone()].chars().map(mark).collect();
        let part = if self.file.in_code { " (code)" } else { "" };
        let path = format!("{}{part}", clean(&self.file.file));
        Snippet::source(text).line_start(self.first_line as usize).path(path)
    }
}

/// Breaks prose at spaces outside backticks. Text that has lines of its own keeps them.
fn wrapped(hint: &str) -> String {
    if hint.contains('\n') {
        return hint.trim_end().into();
    }
    let (mut text, mut column, mut in_code) = (String::new(), 0, false);
    let breaks = |letter| {
        in_code ^= letter == '`';
        letter == ' ' && !in_code
    };
    for word in hint.split(breaks) {
        let width = word.chars().count() + 1;
        let is_full = column + width > HINT_WIDTH;
        text.extend((column > 0).then_some(if is_full { '\n' } else { ' ' }));
        column = if is_full { width } else { column + width };
        text += word;
    }
    text
}
