//! A line on standard error, if that is a terminal, while an engine works.

use clport_job::Engine;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::Duration;

#[derive(Default)]
pub struct Progress {
    pub subject: String,
}

/// The line goes when this is dropped.
pub struct Shown(ProgressBar);

impl Progress {
    pub fn show(&self, engine: Engine) -> Shown {
        let template = match engine {
            Engine::Sim => "{spinner:.cyan} {msg} {bar:24.cyan/dim} {percent}% {elapsed:.dim}",
            _ => "{spinner:.cyan} {msg} {elapsed:.dim}",
        };
        let style = ProgressStyle::with_template(template);
        let bar = ProgressBar::new(1)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
            .with_message(format!("{} on {engine}", self.subject))
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Shown(bar)
    }
}

impl Shown {
    pub fn advance(&self, done: u64, total: u64) {
        self.0.set_length(total);
        self.0.set_position(done);
    }
}
