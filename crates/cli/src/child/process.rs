//! The parent's end: one child process, asked with a time limit.

use super::protocol::{Message, Request};
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Set it to see what drivers write, such as Oclgrind's findings, on standard error.
const SHOW_OUTPUT: &str = "CLPORT_DRIVER_OUTPUT";
const LAST_WORDS_BYTES: u64 = 2000;
const POLL: Duration = Duration::from_millis(100);

pub struct Process {
    child: Child,
    requests: ChildStdin,
    answers: Receiver<Message>,
    /// All that the child and its driver print, if there is a temporary folder to keep it in.
    log: Option<File>,
}

pub enum Failure {
    TimedOut(Duration),
    Crashed { cause: String, last_words: String },
}

impl Process {
    pub fn start() -> Result<Self, Failure> {
        Self::spawn()
            .map_err(|error| Failure::Crashed { cause: error.to_string(), last_words: "".into() })
    }

    fn spawn() -> io::Result<Self> {
        let log = tempfile::tempfile().ok();
        let logged =
            log.as_ref().map(File::try_clone).transpose()?.map_or(Stdio::null(), Into::into);
        let is_shown = std::env::var_os(SHOW_OUTPUT).is_some();
        let mut child = Command::new(std::env::current_exe()?)
            .arg(super::worker::FLAG)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(if is_shown { Stdio::inherit() } else { logged })
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (requests, answers) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Process { child, requests, answers: Message::listen(answers, || ()), log })
    }

    /// The answer, and the buffers that came with it.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        buffers: &[&[u8]],
        limit: Option<Duration>,
    ) -> Result<(T, Vec<Vec<u8>>), Failure> {
        self.ask_while(request, buffers, limit, &|| true)
    }

    /// Its time also runs out as soon as the answer is no longer wanted.
    pub fn ask_while<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        buffers: &[&[u8]],
        limit: Option<Duration>,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<(T, Vec<Vec<u8>>), Failure> {
        let log_start = self.log_len();
        // If the child is gone, waiting for its answer finds that out.
        drop(Message::send(&mut self.requests, request, buffers));
        let limit = limit.unwrap_or(Duration::MAX);
        let started = Instant::now();
        let answer = loop {
            match self.answers.recv_timeout(limit.saturating_sub(started.elapsed()).min(POLL)) {
                Err(RecvTimeoutError::Timeout) if started.elapsed() < limit && is_wanted() => {}
                answer => break answer,
            }
        };
        match answer.map(Message::open) {
            Ok(Ok(answer)) => Ok(answer),
            Err(RecvTimeoutError::Timeout) => Err(Failure::TimedOut(limit)),
            _ => {
                drop(self.child.kill());
                let cause = self.child.wait().map_or_else(|it| it.to_string(), |it| it.to_string());
                let last_words = self.log_since(log_start).unwrap_or_default();
                Err(Failure::Crashed { cause, last_words })
            }
        }
    }

    fn log_len(&self) -> u64 {
        self.log.as_ref().and_then(|log| log.metadata().ok()).map_or(0, |file| file.len())
    }

    fn log_since(&mut self, start: u64) -> io::Result<String> {
        let start = start.max(self.log_len().saturating_sub(LAST_WORDS_BYTES));
        let mut bytes = Vec::new();
        let log = self.log.as_mut().ok_or(io::ErrorKind::NotFound)?;
        log.seek(SeekFrom::Start(start))?;
        log.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).trim().into())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}
