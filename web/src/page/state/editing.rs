//! Transactions on the document, and all that follows from one.

use super::{App, Tab, refresh, sentence};
use crate::part::{self, Part};
use clport_document::{Document, Edit, Notice, Origin};
use clport_job::Bundle;
use clport_source::Diagnostic;
use js_sys::Date;
use leptos::prelude::*;

/// After a pause this long, typing starts another step of the history.
const PAUSE_MS: f64 = 1000.0;

impl App {
    /// Reads the document, and has a view follow it.
    pub fn document<T>(self, read: impl FnOnce(&Document) -> T) -> T {
        self.revision.track();
        read(self.session.read_value().document())
    }

    pub fn bundle(self) -> Bundle {
        self.session.read_value().document().bundle().clone()
    }

    /// Says whether the document changed.
    pub fn transact(
        self,
        edit: Edit,
        change: impl FnOnce(&mut Document) -> Result<(), Diagnostic>,
    ) -> bool {
        let has_changed = self.attempt(edit, change);
        if has_changed {
            self.changed();
        }
        has_changed
    }

    /// Changes the document, but neither saves nor shows it yet.
    pub(super) fn attempt(
        self,
        edit: Edit,
        change: impl FnOnce(&mut Document) -> Result<(), Diagnostic>,
    ) -> bool {
        // Only the job that the user clicked for may run as native code.
        self.next_run_is_native.set_value(false);
        let mut session = self.session.write_value();
        if Date::now() - self.edited_at.get_value() > PAUSE_MS {
            session.pause();
        }
        self.edited_at.set_value(Date::now());
        let outcome = session.transact(edit, change);
        drop(session);
        outcome.inspect_err(|error| self.complain(sentence(&error.message))).unwrap_or(false)
    }

    /// A change that one click makes, and that runs at once.
    pub fn apply(self, change: impl FnOnce(&mut Document) -> Result<(), Diagnostic>) {
        if self.transact(Edit::Whole, change) {
            self.run();
        }
    }

    pub fn write(self, part: &Part, text: String) {
        self.guess_later();
        self.transact(Edit::Text(part.clone()), |document| document.write(part, text));
    }

    /// A whole new text, which runs at once. The draft that it replaces is kept.
    pub fn paste(self, part: &Part, text: String) {
        if self.attempt(Edit::Whole, |document| document.paste(part, text)) {
            self.draft.set_value(None);
            self.changed();
            if *part != Part::Job && !self.sources.read_untracked().contains(part) {
                self.chosen_tab.set(None);
            }
        }
        self.run();
    }

    /// Gives the job a launch of `kernel`, or else a new one of its own. The old draft is kept.
    pub fn guess_launch(self, kernel: Option<&str>) {
        if self.session.read_value().document().origin() == Origin::Written {
            self.draft.set_value(None);
        }
        self.apply(|document| {
            match kernel {
                Some(kernel) => document.choose_kernel(kernel),
                None => document.guess_anew(),
            }
            Ok(())
        });
    }

    pub fn undo(self) {
        let edit = self.session.write_value().undo();
        self.show_step(edit);
    }

    pub fn redo(self) {
        let edit = self.session.write_value().redo();
        self.show_step(edit);
    }

    pub fn can_undo(self) -> bool {
        self.revision.track();
        self.session.read_value().can_undo()
    }

    pub fn can_redo(self) -> bool {
        self.revision.track();
        self.session.read_value().can_redo()
    }

    pub fn is_typing_in(self, edit: &Edit) -> bool {
        self.session.read_value().typing() == Some(edit)
    }

    /// Goes to where a step was made, and runs if the step did.
    fn show_step(self, edit: Option<Edit>) {
        let Some(edit) = edit else { return };
        self.next_run_is_native.set_value(false);
        self.changed();
        match edit {
            Edit::Text(part) => return self.chosen_tab.set(Some(Tab::Text(part))),
            Edit::Field(_) => self.chosen_tab.set(Some(Tab::Launch)),
            Edit::Whole => {}
        }
        self.run_soon();
    }

    fn changed(self) {
        self.cancel_timed_run();
        self.keep();
        self.analyse();
    }

    /// Saves a new revision, and shows it.
    pub(super) fn keep(self) {
        self.save();
        self.publish();
    }

    /// Brings the signals that mirror the session up to date.
    pub(super) fn publish(self) {
        let session = self.session.read_value();
        let (revision, document) = (session.revision(), session.document());
        refresh(self.notice, session.notice().cloned());
        if revision == self.revision.get_untracked() {
            return;
        }
        self.revision.set(revision);
        refresh(self.sources, Part::sources(document.bundle()));
        refresh(self.edited_since_run, true);
        refresh(self.pointer, None);
        if self.checked.read_untracked().is_some() {
            self.checked.set(session.result().cloned());
            self.trace.set(None);
        }
    }

    pub fn set_notice(self, notice: Option<Notice>) {
        self.session.write_value().set_notice(notice);
        self.publish();
    }

    pub fn complain(self, text: impl Into<String>) {
        self.set_notice(Some(Notice { is_error: true, text: text.into() }));
    }

    /// For the names of downloads.
    pub fn stem(self) -> String {
        part::stem(&self.session.read_value().document().bundle().name).into()
    }
}
