//! Files that the user drops or opens. The compiler's worker finds their places.

use super::App;
use crate::page::browser;
use clport_document::{Arrival, Edit, Notice, Opened};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

impl App {
    /// A job or a kernel is opened. Data goes to `buffer`, or else to the job's inputs.
    pub fn open_files(self, files: Vec<web_sys::File>, buffer: Option<String>) {
        spawn_local(async move {
            let (files, faults) = browser::read(files).await;
            if files.is_empty() && !faults.is_empty() {
                return self.complain(faults.join(" "));
            }
            self.arrivals.write_value().push_back((Arrival { files, buffer }, faults));
            self.analyse();
        });
    }

    /// Takes what came of the first arrival.
    pub(super) fn accept_files(self, Opened { document, is_new, notice }: Opened) {
        self.is_opening.set_value(false);
        let faults = self.arrivals.write_value().pop_front().map(|(_, faults)| faults);
        let is_refused = !is_new && notice.as_ref().is_some_and(|notice| notice.is_error);
        let has_changed = self.attempt(Edit::Whole, |old| {
            *old = document;
            Ok(())
        });
        if has_changed {
            if is_new {
                self.draft.set_value(None);
                self.start_afresh();
            }
            self.keep();
        }
        self.set_notice(match faults.filter(|faults| !faults.is_empty()) {
            Some(mut sentences) => {
                sentences.extend(notice.map(|notice| notice.text));
                Some(Notice { is_error: true, text: sentences.join(" ") })
            }
            None => notice,
        });
        if has_changed || !is_refused {
            self.run();
        }
    }
}
