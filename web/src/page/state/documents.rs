//! Opening and editing jobs. The address says which is open, so reloading and going back work:
//! `#example=NAME`, `#draft=ID`, `#job=N` in the desktop build, or a share link.

use super::{App, drafts, refresh};
use crate::page::browser;
use crate::part::{self, Part};
use crate::protocol::{Checked, Infer, Request};
use clport_gallery::Example;
use clport_job::{Bundle, edit, lift, link};
use clport_source::{Code, Diagnostic};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

impl App {
    pub(super) fn begin(self) {
        self.ask_compiler(&Request::Builtins);
        spawn_local(async move {
            self.find_desktop().await;
            self.follow_address();
        });
    }

    pub fn go(self, fragment: &str) {
        browser::push_fragment(fragment);
        self.follow_address();
    }

    pub fn follow_address(self) {
        self.gallery_is_open.set(false);
        self.notice.set(None);
        spawn_local(async move {
            if let Err(error) = self.open_fragment(&browser::fragment()).await {
                self.refuse(error);
            }
        });
    }

    async fn open_fragment(self, fragment: &str) -> Result<(), Diagnostic> {
        let absent = |message: &str| Diagnostic::error(Code::Job, message);
        let has_jobs = self.desktop.get_untracked().is_some_and(|desktop| !desktop.jobs.is_empty());
        match fragment.split_once('=').unwrap_or((fragment, "")) {
            ("", _) if has_jobs => self.open(self.served_job("0").await?, Infer::Never),
            ("", _) => self.open_usual(),
            ("job", number) => self.open(self.served_job(number).await?, Infer::Never),
            ("example", name) => self.open_example(
                clport_gallery::find(name).ok_or(absent("the gallery has no such example"))?,
            ),
            ("draft", id) => self.open_draft(id).ok_or(
                absent("this address names a draft that is not in this browser")
                    .hint("to send a job to someone else, use Share"),
            )?,
            _ => self.open(link::decode(fragment)?, Infer::Never),
        }
        self.run();
        Ok(())
    }

    /// Says why the address could not be opened, over whatever job there is.
    fn refuse(self, error: Diagnostic) {
        if self.opened.get_untracked() == 0 {
            self.open_usual();
        }
        self.stop();
        self.complain(format!(
            "Nothing was opened: {}. {}",
            error.message,
            sentence(&error.hints.join("; "))
        ));
        self.edited_since_run.set(false);
        self.finish(Checked::failed(error));
    }

    /// The latest draft, or else the first example.
    fn open_usual(self) {
        if drafts::list().first().and_then(|latest| self.open_draft(&latest.id)).is_none() {
            self.open_example(
                clport_gallery::find(clport_gallery::FIRST).expect("the gallery's tests find it"),
            );
        }
    }

    fn open_example(self, example: Example) {
        let files = example.files().map(|(name, bytes)| (name.into(), bytes.into())).collect();
        self.open(
            Bundle { name: format!("{}.toml", example.name), text: example.job.into(), files },
            Infer::Never,
        );
        self.example.set(Some(example));
    }

    fn open_draft(self, id: &str) -> Option<()> {
        let (handle, bundle, is_inferred) = drafts::load(id)?;
        self.open(bundle, if is_inferred { Infer::Always } else { Infer::Never });
        self.draft.set_value(Some(handle));
        Some(())
    }

    pub(super) fn open(self, bundle: Bundle, infer: Infer) {
        self.sources.set(Part::sources(&bundle));
        self.bundle.set(bundle);
        self.infer.set(infer);
        self.draft.set_value(None);
        self.opened.update(|count| *count += 1);
        self.shown_launch.set(0);
        self.step.set(0);
        self.shader_is_stale.set(false);
        clear(self.example);
        clear(self.chosen_tab);
        clear(self.pointer);
        clear(self.signatures);
        clear(self.shader);
        clear(self.problems);
        clear(self.checked);
        clear(self.group);
        clear(self.trace);
        self.analyse();
    }

    pub fn write(self, part: &Part, text: String) {
        if *part == Part::Job {
            self.infer.set(Infer::Never);
        }
        self.change(|bundle| part.write(bundle, text));
    }

    /// A whole new text, which runs at once. The draft that it replaces is kept.
    pub fn paste(self, part: &Part, text: String) {
        self.draft.set_value(None);
        self.example.set(None);
        let is_kernel = *part != Part::Job && text.contains("kernel");
        if is_kernel && !self.is_inferred() {
            self.infer.set(Infer::IfUnfit);
        }
        if is_kernel && lift::lift(&text).is_some() {
            self.chosen_tab.set(None);
            self.change(|bundle| {
                bundle.files.retain(|name, _| *part != Part::File(name.clone()));
                part::make_source(bundle, "host.c".into(), text)
            });
        } else {
            self.write(part, text);
        }
        self.run();
    }

    /// Rewrites the job file for the launch form, and runs the result.
    pub fn edit_job(self, rewrite: &dyn Fn(&str) -> Result<String, Diagnostic>) {
        self.infer.set(Infer::Never);
        self.change(|bundle| rewrite(&bundle.text).map(|text| bundle.text = text));
        self.run();
    }

    /// Replaces the job file. The draft that had the old one is kept.
    pub fn infer_launch(self) {
        if !self.is_inferred() {
            self.draft.set_value(None);
        }
        self.example.set(None);
        self.infer.set(Infer::Always);
        self.change(|_| Ok(()));
        self.run();
    }

    pub(super) fn change(self, edit: impl FnOnce(&mut Bundle) -> Result<(), Diagnostic>) {
        let edited = edit(&mut self.bundle.write());
        match edited {
            Ok(()) => self.changed(),
            Err(error) => self.complain(sentence(&error.message)),
        }
        self.analyse();
    }

    /// Takes over an inferred job.
    pub(super) fn adopt(self, bundle: Bundle) {
        if *self.bundle.read_untracked() != bundle {
            self.bundle.set(bundle);
            self.changed();
        }
    }

    fn changed(self) {
        refresh(self.sources, Part::sources(&self.bundle.read_untracked()));
        refresh(self.edited_since_run, true);
        refresh(self.pointer, None);
        let before = self.draft.get_value();
        match drafts::save(before.as_ref(), &self.bundle.read_untracked(), self.title(), self.is_inferred()) {
            Ok((handle, is_whole)) => {
                let fragment = format!("draft={}", handle.id);
                if browser::fragment() != fragment {
                    browser::push_fragment(&fragment);
                }
                self.draft.set_value(Some(handle));
                if !is_whole {
                    self.tell("The data files are too large to keep in this browser: a reload keeps only the text.");
                }
            }
            Err(()) => self.complain("This browser cannot keep your work. Delete some drafts in the Gallery, or use Share."),
        }
    }

    pub fn is_inferred(self) -> bool {
        self.infer.get() == Infer::Always
    }

    pub fn title(self) -> String {
        let bundle = self.bundle.read();
        let find = |path: &[&str]| edit::get_string(&bundle.text, path);
        find(&["title"])
            .or_else(|| find(&["launch", "0", "kernel"]))
            .unwrap_or_else(|| bundle.name.clone())
    }

    /// For the names of downloads.
    pub fn stem(self) -> String {
        part::stem(&self.bundle.read_untracked().name).into()
    }
}

fn clear<T: Default + Send + Sync + 'static>(signal: RwSignal<T>) {
    signal.set(T::default());
}

/// A diagnostic's words, with a capital and a full stop.
fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters
        .next()
        .map(|first| format!("{}{}.", first.to_uppercase(), letters.as_str()))
        .unwrap_or_default()
}
