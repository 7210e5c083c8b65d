use crate::limits;
use clport_source::{Code, Diagnostic, Span};

/// The diagnostics so far, and whether going on would only add noise.
#[derive(Default)]
pub(crate) struct Report {
    pub diagnostics: Vec<Diagnostic>,
    pub halted: bool,
    errors: usize,
}

impl Report {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        let warnings = self.diagnostics.len() - self.errors;
        if self.halted || (!diagnostic.is_error() && warnings >= limits::DIAGNOSTICS) {
            return;
        }
        // A reader takes in one complaint about a place; a macro's body would repeat it.
        let same = |old: &Diagnostic| {
            let start = |it: &Diagnostic| it.span().map(|span| (span.file, span.start));
            start(old) == start(&diagnostic) && old.message == diagnostic.message
        };
        if self.diagnostics.iter().any(same) {
            return;
        }
        self.errors += usize::from(diagnostic.is_error());
        self.diagnostics.push(diagnostic);
        if self.errors == limits::DIAGNOSTICS {
            let message = format!("stopped after {} errors", limits::DIAGNOSTICS);
            self.limit(Span::NONE, message, "check that this file is OpenCL C");
        }
    }

    /// If one of the diagnostics after the first `kept` is `unsupported`, gives it, and forgets them all.
    pub fn withdraw_unsupported(&mut self, kept: usize) -> Option<Diagnostic> {
        let is_it = |it: &Diagnostic| it.is_error() && it.code == Code::Unsupported;
        let at = self.diagnostics[kept..].iter().position(is_it).filter(|_| !self.halted)?;
        let mut withdrawn = self.diagnostics.split_off(kept);
        self.errors -= withdrawn.iter().filter(|it| it.is_error()).count();
        Some(withdrawn.swap_remove(at))
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0 || self.halted
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.add(syntax_error(span, message));
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.add(Diagnostic::warning(Code::Syntax, message).at(span));
    }

    pub fn limit(&mut self, span: Span, message: String, hint: &str) {
        if !std::mem::replace(&mut self.halted, true) {
            self.diagnostics.push(Diagnostic::error(Code::Limit, message).at(span).hint(hint));
        }
    }
}

pub(crate) fn syntax_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Syntax, message).at(span)
}

pub(crate) fn truncated(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::TruncatedSource, message).at(span)
}
