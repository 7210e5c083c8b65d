use crate::{ExpansionId, FileId, Span};
use std::num::NonZeroU32;

/// Every file that a compilation read, and the macro expansions made from them.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
    expansions: Vec<Expansion>,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: std::sync::Arc<str>,
    /// In order of position. The lexer fills it.
    pub comments: Vec<Comment>,
    line_starts: Vec<u32>,
}

/// The bytes of one comment, its delimiters included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comment {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug)]
pub struct Expansion {
    pub macro_name: std::sync::Arc<str>,
    /// Where the macro is defined.
    pub definition: Span,
    /// The expansion whose body used this macro.
    pub parent: Option<ExpansionId>,
}

/// A position as people count it: from 1, with columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
}

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: &str) -> FileId {
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        self.files.push(SourceFile {
            name: name.into(),
            text: text.into(),
            comments: Vec::new(),
            line_starts: std::iter::once(0).chain(breaks).collect(),
        });
        FileId(self.files.len() as u32 - 1)
    }

    /// `None` for the file of [`Span::NONE`].
    pub fn file(&self, id: FileId) -> Option<&SourceFile> {
        self.files.get(id.0 as usize)
    }

    pub fn file_mut(&mut self, id: FileId) -> Option<&mut SourceFile> {
        self.files.get_mut(id.0 as usize)
    }

    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(&self.files)
    }

    pub fn add_expansion(&mut self, expansion: Expansion) -> ExpansionId {
        let id = NonZeroU32::MIN.saturating_add(self.expansions.len() as u32);
        self.expansions.push(expansion);
        ExpansionId(id)
    }

    /// The macros that produced `span`, innermost first.
    pub fn origins(&self, span: Span) -> impl Iterator<Item = &Expansion> {
        let find = |id: Option<ExpansionId>| self.expansions.get(id?.0.get() as usize - 1);
        std::iter::successors(find(span.expansion), move |inner| find(inner.parent))
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        Some(self.file(span.file)?.locate(span.start))
    }

    pub fn text(&self, span: Span) -> Option<&str> {
        self.file(span.file)?.text.get(span.start as usize..span.end as usize)
    }
}

impl SourceFile {
    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn locate(&self, offset: u32) -> Location {
        let line = self.line_of(offset);
        let start = self.line_starts[line as usize - 1] as usize;
        let before = self.text.get(start..offset as usize).unwrap_or_default();
        Location { line, column: before.chars().count() as u32 + 1 }
    }
}
