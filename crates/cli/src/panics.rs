//! A panic becomes a diagnostic.

use clport_source::{Code, Diagnostic};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

/// The first panic's own words, on whichever thread: any others follow from it.
static WORDS: Mutex<Option<String>> = Mutex::new(None);

/// They may quote the input, so they must not go to the terminal as they are.
pub fn keep_quiet() {
    std::panic::set_hook(Box::new(|panic| {
        if let Ok(mut words) = WORDS.lock() {
            words.get_or_insert_with(|| panic.to_string());
        }
    }));
}

pub fn caught<T>(work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
        let mut error = Diagnostic::error(Code::Engine, "clport itself failed on this job");
        error.hints.extend(WORDS.lock().ok().and_then(|mut words| words.take()));
        error.hint("this is a fault in clport: please report it, with the job")
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_on_any_thread_is_quoted() {
        super::keep_quiet();
        let work = || std::thread::scope(|scope| drop(scope.spawn(|| panic!("no such thing"))));
        let error = super::caught(work).unwrap_err();
        drop(std::panic::take_hook());
        assert!(error.hints[0].contains("no such thing") && error.hints[0].contains("panics.rs"));
    }
}
