//! One document's history, and what was said of its present revision.

use crate::Document;
use crate::marks::Marks;
use crate::part::Part;
use clport_source::Diagnostic;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};
use std::mem::replace;

/// The oldest steps are forgotten once the history holds more than this.
const HISTORY_BYTES: usize = 512 << 20;

/// Names one state of the document. None is used twice, not even after an undo.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Revision(u64);

/// Where a transaction was made.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Text(Part),
    /// The path of a field of the form.
    Field(Vec<String>),
    /// A paste, a file or a click, which is always a step of its own.
    Whole,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub is_error: bool,
    pub text: String,
}

/// `R` is what a run gives.
pub struct Session<R> {
    document: Document,
    revision: Revision,
    undo: VecDeque<Step>,
    redo: VecDeque<Step>,
    /// More of the latest step's kind of edit joins that step.
    is_typing: bool,
    result: Option<R>,
    notice: Option<Notice>,
}

/// What turns the document into its neighbour in the history.
struct Step {
    edit: Edit,
    name: String,
    job: String,
    marks: Marks,
    /// Only those that differ; `None` for one that the neighbour lacks.
    files: BTreeMap<String, Option<Vec<u8>>>,
}

impl<R> Default for Session<R> {
    fn default() -> Self {
        let (document, revision, undo, redo, result, notice) = Default::default();
        Session { document, revision, undo, redo, is_typing: false, result, notice }
    }
}

impl<R> Session<R> {
    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// Turns to another document, which has no history.
    pub fn load(&mut self, document: Document) {
        *self = Session { document, revision: self.revision, ..Session::default() };
        self.advance();
    }

    /// Does all of `change` or nothing. Says whether the document is another now.
    pub fn transact(
        &mut self,
        edit: Edit,
        change: impl FnOnce(&mut Document) -> Result<(), Diagnostic>,
    ) -> Result<bool, Diagnostic> {
        let mut next = self.document.clone();
        change(&mut next)?;
        if next == self.document {
            return Ok(false);
        }
        let joins = self.typing() == Some(&edit);
        self.is_typing = edit != Edit::Whole;
        let step = self.move_to(next, edit);
        self.redo.clear();
        match self.undo.back_mut().filter(|_| joins) {
            Some(latest) => latest.cover(&step),
            None => self.undo.push_back(step),
        }
        let mut bytes: usize = self.undo.iter().map(Step::bytes).sum();
        while bytes > HISTORY_BYTES && self.undo.len() > 1 {
            bytes -= self.undo.pop_front().map_or(0, |step| step.bytes());
        }
        Ok(true)
    }

    /// Takes the guess that was made for `revision`, as a part of the step that called for it.
    pub fn amend(&mut self, revision: Revision, guessed: Document) -> bool {
        if revision != self.revision || guessed == self.document {
            return false;
        }
        let step = self.move_to(guessed, Edit::Whole);
        for neighbour in self.undo.back_mut().into_iter().chain(self.redo.back_mut()) {
            neighbour.cover(&step);
        }
        true
    }

    /// Where the user is typing, unless they have paused or undone it.
    pub fn typing(&self) -> Option<&Edit> {
        self.undo.back().filter(|_| self.is_typing).map(|step| &step.edit)
    }

    /// The next edit starts a step of its own.
    pub fn pause(&mut self) {
        self.is_typing = false;
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) -> Option<Edit> {
        let step = self.undo.pop_back()?;
        let back = self.take(step);
        self.redo.push_back(back);
        self.redo.back().map(|step| step.edit.clone())
    }

    pub fn redo(&mut self) -> Option<Edit> {
        let step = self.redo.pop_back()?;
        let back = self.take(step);
        self.undo.push_back(back);
        self.undo.back().map(|step| step.edit.clone())
    }

    pub fn result(&self) -> Option<&R> {
        self.result.as_ref()
    }

    /// Keeps the result of a run of `revision`, if that is still the present one.
    pub fn report(&mut self, revision: Revision, result: R) -> bool {
        if revision == self.revision {
            self.result = Some(result);
        }
        revision == self.revision
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    /// It lasts as long as the present revision.
    pub fn set_notice(&mut self, notice: Option<Notice>) {
        self.notice = notice;
    }

    fn advance(&mut self) {
        self.revision.0 += 1;
        (self.result, self.notice) = (None, None);
    }

    /// Gives the step back.
    fn move_to(&mut self, next: Document, edit: Edit) -> Step {
        self.advance();
        let Document { bundle: old, marks } = replace(&mut self.document, next);
        let new = &self.document.bundle.files;
        let added = new.keys().filter(|name| !old.files.contains_key(*name));
        let mut files: BTreeMap<_, _> = added.map(|name| (name.clone(), None)).collect();
        let changed = old.files.into_iter().filter(|(name, bytes)| new.get(name) != Some(bytes));
        files.extend(changed.map(|(name, bytes)| (name, Some(bytes))));
        Step { edit, name: old.name, job: old.text, marks, files }
    }

    fn take(&mut self, Step { edit, name, job, marks, files }: Step) -> Step {
        let mut next = self.document.clone();
        (next.bundle.name, next.bundle.text, next.marks) = (name, job, marks);
        for (name, bytes) in files {
            match bytes {
                Some(bytes) => next.bundle.files.insert(name, bytes),
                None => next.bundle.files.remove(&name),
            };
        }
        self.pause();
        self.move_to(next, edit)
    }
}

impl Step {
    /// Makes it lead to the same place from where `later` starts.
    fn cover(&mut self, later: &Step) {
        for (name, bytes) in &later.files {
            self.files.entry(name.clone()).or_insert_with(|| bytes.clone());
        }
    }

    fn bytes(&self) -> usize {
        self.job.len() + self.files.values().flatten().map(Vec::len).sum::<usize>()
    }
}
