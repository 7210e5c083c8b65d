//! Running the job, and stopping it.

use super::{App, Tab, channel, refresh};
use crate::part::Part;
use crate::protocol::{Checked, Infer, Place, Reply, Request};
use clport_job::Engine;
use clport_source::{Code, Diagnostic};
use leptos::prelude::*;
use std::sync::Arc;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Running {
    /// `None` while the job is being compiled.
    pub engine: Option<Engine>,
    pub fraction: Option<f64>,
}

impl App {
    pub fn run(self) {
        if self.infer.get_untracked() != Infer::Never && self.is_analysing.get_untracked() {
            self.set_running(Running::default());
            return self.run_after_analysis.set_value(true);
        }
        self.run_with(None);
    }

    /// `native` is what the desktop's OpenCL driver made of the job.
    pub(super) fn run_with(self, native: Option<String>) {
        self.set_running(Running::default());
        self.edited_since_run.set(false);
        self.ask_runner(&Request::Run { bundle: self.bundle.get_untracked(), native });
    }

    /// Gives up whatever the runner is doing.
    pub(super) fn set_running(self, running: Running) {
        if self.running.read_untracked().is_some() || self.tracing.read_value().is_some() {
            self.end_runner();
        }
        self.running.set(Some(running));
    }

    pub fn stop(self) {
        self.run_after_analysis.set_value(false);
        self.end_runner();
        self.finish(Checked::failed(Diagnostic::error(Code::Timeout, "the run was stopped")));
    }

    pub(super) fn ask_runner(self, request: &Request) {
        self.runner.send(request, self, App::hear_runner);
    }

    fn end_runner(self) {
        self.runner.end();
        self.tracing.set_value(None);
    }

    fn hear_runner(self, reply: Reply) {
        match reply {
            Reply::Progress(engine, fraction) => {
                self.running.set(Some(Running { engine: Some(engine), fraction }))
            }
            Reply::Checked(checked) => self.finish(checked),
            Reply::Traced(trace) => self.accept_trace(trace),
            Reply::Crashed(reason) => {
                self.end_runner();
                self.finish(Checked::failed(channel::crash(&reason)));
            }
            Reply::Builtins(_) | Reply::Analysed(_) | Reply::Exported(_) => {}
        }
    }

    pub(super) fn finish(self, checked: Checked) {
        if checked.runs.iter().any(|run| run.engine == Engine::Wgpu) {
            refresh(self.no_webgpu, None);
        } else if let Some((_, missing)) =
            checked.missing.iter().find(|(engine, _)| *engine == Engine::Wgpu)
        {
            refresh(self.no_webgpu, Some(missing.reason.clone()));
        }
        if !self.edited_since_run.get_untracked() || checked.runs.is_empty() {
            refresh(self.problems, checked.problems.clone());
        }
        // The fault of a host program lies in another tab than its kernel.
        let place = checked.problems.first().and_then(|problem| problem.place.as_ref());
        if let Some(Place { part: part @ Part::File(_), .. }) = place
            && self.chosen_tab.read_untracked().is_none()
            && !self.edited_since_run.get_untracked()
        {
            self.chosen_tab.set(Some(Tab::Text(part.clone())));
        }
        let checked = Arc::new(checked);
        self.running.set(None);
        self.checked.set(Some(checked.clone()));
        self.trace_after(&checked);
    }
}
