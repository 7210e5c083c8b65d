use crate::Span;
use serde::{Deserialize, Serialize};

/// The kind of a diagnostic. Scripts depend on the names: add, but never rename.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Code {
    Syntax,
    Undeclared,
    Type,
    AddressSpace,
    TruncatedSource,
    Unsupported,
    Job,
    Argument,
    WorkSize,
    DeviceLimit,
    DataRace,
    Uninitialized,
    OutOfBounds,
    BarrierDivergence,
    NeverWritten,
    LocalNeverRead,
    SameElements,
    SameValue,
    Precision,
    AddressBits,
    Mismatch,
    Timeout,
    Limit,
    Engine,
    Layout,
    Suspicious,
    Misaligned,
    AsyncCopy,
    Access,
    Host,
    SubGroupSize,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Code::Syntax => "syntax",
            Code::Undeclared => "undeclared",
            Code::Type => "type",
            Code::AddressSpace => "address-space",
            Code::TruncatedSource => "truncated-source",
            Code::Unsupported => "unsupported",
            Code::Job => "job",
            Code::Argument => "argument",
            Code::WorkSize => "work-size",
            Code::DeviceLimit => "device-limit",
            Code::DataRace => "data-race",
            Code::Uninitialized => "uninitialized",
            Code::OutOfBounds => "out-of-bounds",
            Code::BarrierDivergence => "barrier-divergence",
            Code::NeverWritten => "never-written",
            Code::LocalNeverRead => "local-never-read",
            Code::SameElements => "same-elements",
            Code::SameValue => "same-value",
            Code::Precision => "precision",
            Code::AddressBits => "address-bits",
            Code::Mismatch => "mismatch",
            Code::Timeout => "timeout",
            Code::Limit => "limit",
            Code::Engine => "engine",
            Code::Layout => "layout",
            Code::Suspicious => "suspicious",
            Code::Misaligned => "misaligned",
            Code::AsyncCopy => "async-copy",
            Code::Access => "access",
            Code::Host => "host",
            Code::SubGroupSize => "sub-group-size",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    /// The first is the place of the fault; the others explain it.
    pub labels: Vec<Label>,
    /// What to do about it, and why.
    pub hints: Vec<String>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// An edit that mends the source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub span: Span,
    pub replacement: String,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Diagnostic { code, severity, message, labels: vec![], hints: vec![], fixes: vec![] }
    }

    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn note(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        if !span.is_none() {
            self.labels.push(Label { span, message: message.into() });
        }
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    pub fn fix(mut self, title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        self.fixes.push(Fix { title: title.into(), span, replacement: text.into() });
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.code.name(), self.message)
    }
}

impl std::error::Error for Diagnostic {}
