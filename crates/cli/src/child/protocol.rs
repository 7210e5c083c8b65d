//! What parent and child say to each other: JSON, with buffers beside it as raw bytes.

use clport_job::{Buffer, Engine, Outcome, Plan, Settings};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes first, with the text of `--device`. The answer is a `Result<String, Missing>`.
    Open(Engine, Option<String>),
    /// The answer is a [`Description`].
    Describe,
    /// The plan's buffers are empty: those with content come beside it. The answer is [`Finished`].
    Run(Plan, Settings),
}

/// What an engine has at hand.
#[derive(Serialize, Deserialize)]
pub struct Description {
    pub chosen: String,
    /// Of the chosen device, a phrase each.
    pub abilities: Vec<String>,
    pub devices: Vec<String>,
}

/// An outcome whose buffers are empty: those that changed come beside it.
#[derive(Serialize, Deserialize)]
pub struct Finished {
    outcome: Outcome,
    changed: Vec<usize>,
    pub device_is_lost: bool,
}

impl Request {
    pub fn run<'a>(plan: &'a Plan, settings: &Settings) -> (Request, Vec<&'a [u8]>) {
        let outline = Plan {
            buffers: plan.buffers.iter().map(Buffer::description).collect(),
            programs: plan.programs.clone(),
            launches: plan.launches.clone(),
            ..*plan
        };
        let filled = plan.buffers.iter().filter(|buffer| buffer.has_content);
        (Request::Run(outline, settings.clone()), filled.map(|it| it.bytes.as_slice()).collect())
    }
}

/// Puts back what [`Request::run`] took out.
pub fn refill(plan: &mut Plan, contents: Vec<Vec<u8>>) {
    let mut contents = contents.into_iter();
    for buffer in &mut plan.buffers {
        let content = if buffer.has_content { contents.next() } else { None };
        buffer.bytes = content.unwrap_or_else(|| vec![0; buffer.size() as usize]);
    }
}

impl Finished {
    pub fn new(plan: &Plan, mut outcome: Outcome, device_is_lost: bool) -> (Self, Vec<Vec<u8>>) {
        let results = outcome.buffers.iter_mut().flatten().map(std::mem::take).enumerate();
        let (changed, contents) = results.filter(|(at, it)| *it != plan.buffers[*at].bytes).unzip();
        (Finished { outcome, changed, device_is_lost }, contents)
    }

    pub fn into_outcome(mut self, plan: &Plan, contents: Vec<Vec<u8>>) -> Outcome {
        let mut changed = self.changed.into_iter().zip(contents).peekable();
        for (index, result) in self.outcome.buffers.iter_mut().flatten().enumerate() {
            let content = changed.next_if(|(at, _)| *at == index).map(|(_, content)| content);
            *result = content.unwrap_or_else(|| plan.buffers[index].bytes.clone());
        }
        self.outcome
    }
}

/// On the pipe: the number of parts, then each part after its length. The first is the JSON.
pub struct Message(Vec<Vec<u8>>);

impl Message {
    pub fn send(to: &mut impl Write, value: &impl Serialize, buffers: &[&[u8]]) -> io::Result<()> {
        let json = serde_json::to_vec(value)?;
        to.write_all(&(1 + buffers.len() as u64).to_le_bytes())?;
        for part in [json.as_slice()].iter().chain(buffers) {
            to.write_all(&(part.len() as u64).to_le_bytes())?;
            to.write_all(part)?;
        }
        to.flush()
    }

    /// Reads messages on a thread of its own, and calls `at_end` there when the pipe closes.
    pub fn listen(mut from: impl Read + Send + 'static, at_end: fn()) -> Receiver<Message> {
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            while Message::read(&mut from).is_ok_and(|message| sender.send(message).is_ok()) {}
            at_end();
        });
        messages
    }

    pub fn open<T: DeserializeOwned>(mut self) -> io::Result<(T, Vec<Vec<u8>>)> {
        let value = serde_json::from_slice(self.0.first().ok_or(io::ErrorKind::InvalidData)?)?;
        Ok((value, self.0.split_off(1)))
    }

    fn read(from: &mut impl Read) -> io::Result<Message> {
        let parts = (0..read_number(from)?).map(|_| {
            let (len, mut part) = (read_number(from)?, Vec::new());
            part.try_reserve_exact(len as usize)?;
            let is_whole = from.take(len).read_to_end(&mut part)? as u64 == len;
            if is_whole { Ok(part) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
        });
        parts.collect::<io::Result<_>>().map(Message)
    }
}

fn read_number(from: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    from.read_exact(&mut bytes)?;
    Ok(u64::from_le_bytes(bytes))
}
