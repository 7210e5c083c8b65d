//! The comments with which an inferred job says what in it is guessed, and what came of that.

const NOTE: &str = "# guess: ";
pub(super) const GUESSED: &str = "These are guesses: ";
pub(super) const UNFIT: &str =
    "No launch that clport tried runs without an error. If the kernel is right, give its sizes.";

pub(super) fn comments(notes: &[String]) -> String {
    let lines: String = notes.iter().map(|note| format!("{NOTE}{note}\n")).collect();
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}

/// What the job says of its guesses, in sentences.
pub fn notes(job: &str) -> Vec<String> {
    job.lines().filter_map(|line| line.strip_prefix(NOTE)).map(String::from).collect()
}

/// The notes that do more than name the guesses.
pub fn cautions(job: &str) -> Vec<String> {
    notes(job).into_iter().filter(|note| !note.starts_with(GUESSED)).collect()
}

/// `job` with the notes of `inferred` in place of its own.
pub fn with_notes_of(job: &str, inferred: &str) -> String {
    let rest: String = job.split_inclusive('\n').filter(|line| !line.starts_with(NOTE)).collect();
    format!("{}\n{}", rest.trim_end(), comments(&notes(inferred)))
}

/// A hint for a finding that a guess may have caused, where no guess avoided it.
pub fn doubt(job: &str) -> Option<String> {
    let notes = notes(job);
    let guessed = notes.iter().find_map(|note| note.strip_prefix(GUESSED)?.strip_suffix('.'))?;
    notes.iter().any(|note| note == UNFIT).then(|| {
        format!("no guessed launch avoids this; if the kernel is right, give its sizes in place of these guesses: {guessed}")
    })
}
