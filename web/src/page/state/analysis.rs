//! Translating after each edit. One request is under way at a time, so fast typing builds no queue.

use super::{App, channel, refresh};
use crate::page::{browser, host};
use crate::protocol::{Analysis, Infer, Reply, Request};
use leptos::prelude::*;
use std::time::Duration;

/// For the analysis of a text that has changed since.
const PATIENCE: Duration = Duration::from_secs(10);

impl App {
    pub fn analyse(self) {
        if self.is_analysing.get_untracked() {
            let outdated = self.analyses.get_value();
            set_timeout(move || self.give_up(outdated), PATIENCE);
            return self.analysis_is_outdated.set_value(true);
        }
        self.is_analysing.set(true);
        self.analyses.update_value(|count| *count += 1);
        self.ask_compiler(&Request::Analyse {
            bundle: self.bundle.get_untracked(),
            infer: self.infer.get_untracked(),
            launch: self.shown_launch.get_untracked(),
            optimize: self.optimize.get_untracked(),
        });
    }

    /// One text that takes for ever to translate must not hold up those after it.
    fn give_up(self, analysis: u32) {
        if self.analyses.get_value() == analysis {
            self.compiler.end();
            self.ask_compiler(&Request::Builtins);
            self.accept(Analysis::default());
        }
    }

    pub fn export(self) {
        let (bundle, optimize) = (self.bundle.get_untracked(), self.optimize.get_untracked());
        self.ask_compiler(&Request::Export { bundle, optimize });
    }

    pub(super) fn ask_compiler(self, request: &Request) {
        self.compiler.send(request, self, App::hear_compiler);
    }

    fn hear_compiler(self, reply: Reply) {
        match reply {
            Reply::Builtins(json) => host::with(|host| host.set_builtins(&json)),
            Reply::Analysed(analysis) => self.accept(analysis),
            Reply::Exported(Ok(files)) => {
                let files = files.iter().map(|(name, bytes)| (&**name, &***bytes));
                browser::download_zip(&format!("{}-webgpu", self.stem()), files);
            }
            Reply::Exported(Err(reason)) => {
                self.complain(format!("The job cannot be exported: {reason}"))
            }
            Reply::Crashed(reason) => {
                self.compiler.end();
                let problems = vec![channel::crash(&reason).into()];
                self.accept(Analysis { problems, ..Analysis::default() });
            }
            Reply::Progress(..) | Reply::Checked(_) | Reply::Traced(_) => {}
        }
    }

    fn accept(self, analysis: Analysis) {
        self.is_analysing.set(false);
        if std::mem::take(&mut *self.analysis_is_outdated.write_value()) {
            return self.analyse();
        }
        if let Some(bundle) = analysis.inferred {
            self.infer.set(Infer::Always);
            self.adopt(bundle);
        }
        if let Some(signatures) = analysis.signatures {
            refresh(self.signatures, signatures);
            if self.infer.get_untracked() == Infer::IfUnfit {
                self.infer.set(Infer::Never);
            }
        }
        refresh(self.shader_is_stale, analysis.shader.is_none());
        if let Some(shader) = analysis.shader {
            refresh(self.shader, shader);
        }
        // A run of this very job knows all that the analysis does, and more.
        if self.edited_since_run.get_untracked() || self.checked.read_untracked().is_none() {
            refresh(self.problems, analysis.problems);
        }
        if std::mem::take(&mut *self.run_after_analysis.write_value()) {
            self.run();
        }
    }
}
