//! What a host sets for its kernel outside the kernel's own text: `#define`s and build options.

use super::span;
use super::strings::Strings;
use super::tokens::{Token, parenthesized, tokens};
use clport_source::{Code, Diagnostic};
use std::collections::HashSet;
use std::ops::Range;

/// The build options, besides `-D`, without which a kernel gives other numbers.
const FLAGS: [&str; 2] =
    ["-cl-single-precision-constant", "-cl-fp32-correctly-rounded-divide-sqrt"];

/// Something that the host may set, and that the lifted source lacks.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// The macro's name, or the flag. `None` for a macro that the host names as it runs.
    pub name: Option<String>,
    pub error: Diagnostic,
}

/// What a string would set, if it reached the driver.
enum Setting<'a> {
    /// What follows `-D`.
    Option(&'a str),
    /// What follows `#define` or `#undef`.
    Directive(&'a str),
    Flag(&'a str),
    /// The word that makes a line matter.
    Line(&'a str),
}

/// The definitions to put before `source`, from a `-D` that is written in the only call that builds
/// it, and the settings that stay in doubt. `taken` has the index of each literal in `source`.
pub(super) fn find(
    all: &[Token],
    strings: &Strings,
    taken: &HashSet<usize>,
    source: &str,
) -> (String, Vec<Doubt>) {
    let words: HashSet<&str> = tokens(source).iter().map(|token| token.text).collect();
    let has_includes = words.contains("include");
    let has_conditions = source.contains("#if") || has_includes;
    let (build, mut prelude, mut doubts) = (only_build(all), String::new(), Vec::new());
    for at in (0..all.len()).filter(|at| !taken.contains(at)) {
        let Some(text) = strings.literal(at) else { continue };
        let is_certain = build.contains(&at)
            && ["(", "[", ",", "="].contains(&strings.text(at - 1))
            && [")", "]", ","].contains(&strings.text(at + 1))
            && !text.contains(['%', '{', '"', '\'']);
        // `"-D", "N=4"` is one option in two strings.
        let is_pair = |first: usize| {
            strings.literal(first) == Some("-D")
                && strings.text(first + 1) == ","
                && strings.literal(first + 2).is_some()
        };
        let lead = if at > 1 && is_pair(at - 2) { "-D" } else { "" };
        for setting in settings(lead, text).filter(|_| !is_pair(at)) {
            let (name, hint) = match setting {
                Setting::Option(given) if is_certain && !given.is_empty() => {
                    let (head, body) = given.split_once('=').unwrap_or((given, "1"));
                    let name = macro_name(head).unwrap_or(head);
                    prelude += &format!("#ifndef {name}\n#define {head} {body}\n#endif\n");
                    continue;
                }
                Setting::Option(given) | Setting::Directive(given) => match macro_name(given) {
                    Some(name) if words.contains(name) || has_includes => {
                        (Some(name), format!("say which with `-D{name}=…` or `-U{name}`"))
                    }
                    None if has_conditions => (None, "say which with `-D` or `-U`".into()),
                    _ => continue,
                },
                Setting::Flag(flag) => (Some(flag), "if it does, give that option".into()),
                Setting::Line(word) => (Some(word), "put it in the kernel's own text".into()),
            };
            let what = name.map_or("a macro".into(), |name| format!("`{name}`"));
            let message = format!("cannot tell whether the host gives its kernel {what} here");
            let error = Diagnostic::error(Code::Undeclared, message).at(span(all[at].at.clone()));
            let error = error.hint(hint).hint(super::CAPTURE);
            doubts.push(Doubt { name: name.map(String::from), error });
        }
    }
    (prelude, doubts)
}

/// The tokens between the parentheses of the call that builds a program, if there is just one.
fn only_build(all: &[Token]) -> Range<usize> {
    let builds = |&at: &usize| {
        all[at].text == "clBuildProgram"
            || all[at].text == "build" && at > 0 && all[at - 1].text == "."
    };
    match (0..all.len()).filter(builds).collect::<Vec<_>>()[..] {
        [at] => at + 1..at + 1 + parenthesized(&all[at + 1..]),
        _ => 0..0,
    }
}

/// `lead` is the word before `text`. A setting that `text` leaves unfinished has an empty name.
fn settings<'a>(lead: &'a str, text: &'a str) -> impl Iterator<Item = Setting<'a>> {
    let previous = std::iter::once(lead).chain(text.split_whitespace());
    previous.zip(text.split_whitespace().chain([""])).filter_map(|pair| match pair {
        ("-D", given) => Some(Setting::Option(given)),
        ("#define" | "#undef", given) => Some(Setting::Directive(given)),
        (word @ "FP_CONTRACT", "OFF") | (_, word @ "#include") => Some(Setting::Line(word)),
        ("#pragma", word) if word.starts_with("pack") => Some(Setting::Line(word)),
        (_, flag) if FLAGS.contains(&flag) => Some(Setting::Flag(flag)),
        (_, word) => word.strip_prefix("-D").filter(|it| !it.is_empty()).map(Setting::Option),
    })
}

/// `None` if it is left to a format, or to another string.
fn macro_name(given: &str) -> Option<&str> {
    given.split(['=', '(']).next().filter(|name| !name.is_empty() && !name.contains(['%', '{']))
}
