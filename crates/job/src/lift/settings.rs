//! What a host sets for its kernel outside the kernel's own text: `#define`s and build options.

use super::span;
use super::strings::Strings;
use super::tokens::{Token, parenthesized, tokens};
use clport_source::{Code, Diagnostic};
use std::collections::HashSet;

/// The build options, besides `-D`, without which a kernel gives other numbers.
const FLAGS: [&str; 2] =
    ["-cl-single-precision-constant", "-cl-fp32-correctly-rounded-divide-sqrt"];

/// Something that the host may set, and that the lifted source lacks.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The macro's name, or the flag. Whoever gives it in the build options has settled the matter.
    pub name: String,
    pub error: Diagnostic,
}

/// The definitions to put before `source`, from a `-D` that is written in the only call that builds
/// it, and the settings that stay in doubt. `taken` has the index of each literal in `source`.
pub(super) fn find(
    all: &[Token],
    strings: &Strings,
    taken: &HashSet<usize>,
    source: &str,
) -> (String, Vec<Setting>) {
    let words: HashSet<&str> = tokens(source).iter().map(|token| token.text).collect();
    let is_build = |at: &usize| matches!(all[*at].text, "clBuildProgram" | "build");
    let calls =
        (0..all.len()).filter(is_build).map(|at| at + 1..at + 1 + parenthesized(&all[at + 1..]));
    let calls: Vec<_> = calls
        .filter(|call| call.clone().take(64).any(|at| strings.literal(at).is_some()))
        .collect();
    let (mut prelude, mut settings) = (String::new(), Vec::new());
    for at in (0..all.len()).filter(|at| !taken.contains(at)) {
        let Some(text) = strings.literal(at) else { continue };
        let is_plain = matches!(&calls[..], [call] if call.contains(&at))
            && ["(", "[", ",", "="].contains(&strings.text(at - 1))
            && [")", "]", ","].contains(&strings.text(at + 1))
            && !text.contains(['%', '{', '"', '\'']);
        // `"-D", "N=4"` is one option in two strings.
        let follows_flag = at > 1 && strings.text(at - 2).trim_matches(['"', '\'']) == "-D";
        let mut doubt = |name: &str, hint: String| {
            let message = format!("cannot tell whether the host gives its kernel `{name}` here");
            let error = Diagnostic::error(Code::Undeclared, message).at(span(all[at].at.clone()));
            let error = error.hint(hint).hint(super::CAPTURE);
            settings.push(Setting { name: name.into(), error });
        };
        let mut parts = text.split_whitespace().peekable();
        let mut previous = if follows_flag { "-D" } else { "" };
        while let Some(part) = parts.next() {
            let is_option = previous == "-D" || part.starts_with("-D") && part != "-D";
            let is_directive = matches!(previous, "#define" | "#undef" | "define");
            let setting = part.strip_prefix("-D").unwrap_or(part);
            let name = setting.split(['=', '(']).next().unwrap_or_default();
            let is_named_later = name.starts_with(['%', '{']) && previous != "define";
            if is_option && is_plain && words.contains(name) {
                let (head, body) = setting.split_once('=').unwrap_or((setting, "1"));
                prelude += &format!("#ifndef {name}\n#define {head} {body}\n#endif\n");
            } else if (is_option || is_directive && text.contains('#'))
                && (words.contains(name) || is_named_later)
            {
                let hint =
                    format!("say in the build options: `-D{name}=…`, or `-U{name}` if it does not");
                doubt(name, hint);
            } else if FLAGS.contains(&part) {
                doubt(part, format!("if it does, add `{part}` to the build options"));
            } else if part == "#include" || part == "FP_CONTRACT" && parts.peek() == Some(&"OFF") {
                doubt(part, "put that line in the kernel's own text".into());
            }
            previous = part;
        }
    }
    (prelude, settings)
}
