//! Hints are written for the command, whose flags the page lacks.

/// The hint without its clauses about flags; `None` if it is all about one.
pub fn for_page(hint: &str) -> Option<String> {
    if hint.contains("`-I FOLDER`") {
        return Some("drop that file on the page, or choose it under Open".into());
    }
    let names_flag = |words: &str| {
        words.split("`--").skip(1).any(|rest| rest.starts_with(char::is_alphabetic))
            || words.contains(" --json`")
    };
    if !names_flag(hint) {
        return Some(hint.into());
    }
    let joints = [", or ", ", and ", "; ", ": "].into_iter().flat_map(|it| hint.match_indices(it));
    let (at, joint) = joints.min()?;
    let (first, rest) = (&hint[..at], &hint[at + joint.len()..]);
    if names_flag(first) {
        return for_page(rest).filter(|_| joint == ", or ");
    }
    Some(for_page(rest).map_or(first.into(), |rest| format!("{first}{joint}{rest}")))
}
