//! Runs a wave on several threads, to the same result as one thread would come to.

use super::wave::{Runner, Wave};
use crate::code::IN_LIBRARY;
use crate::machine::{Machine, Stop};
use crate::memory::Shared;
use crate::tally::Tally;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

const CHUNKS_PER_THREAD: u64 = 32;
const PULSE_INTERVAL: Duration = Duration::from_millis(20);

struct Chunk {
    number: u64,
    tally: Tally,
    ending: Result<(), Stop>,
}

/// Deals out chunks of groups, in order.
struct Queue<'a> {
    wave: &'a Wave,
    chunk_len: u64,
    next: AtomicU64,
    /// Chunks from this one on no longer matter.
    end: AtomicU64,
}

impl Queue<'_> {
    fn work<'a>(&self, shared: &'a Shared<'a>, results: &Sender<Chunk>) {
        let mut machine = Machine::new(shared, false);
        loop {
            let number = self.next.fetch_add(1, Relaxed);
            let mut matters = || number < self.end.load(Relaxed);
            if !matters() {
                return;
            }
            let mut groups =
                number * self.chunk_len..self.wave.len.min((number + 1) * self.chunk_len);
            let ending = groups
                .try_for_each(|index| machine.run_group(self.wave.group(index), &mut matters));
            if let Err(stop) = ending {
                self.end.fetch_min(if is_restart(stop) { 0 } else { number }, Relaxed);
            }
            if results.send(Chunk { number, tally: machine.take_tally(), ending }).is_err() {
                return;
            }
        }
    }
}

fn is_restart(stop: Stop) -> bool {
    matches!(stop, Stop::Watch { .. } | Stop::Follow { .. } | Stop::Serialize)
}

impl Runner<'_, '_> {
    pub(super) fn run_in_parallel(&mut self, wave: &Wave) -> Result<(), Stop> {
        let threads = wave.len.min(self.threads as u64);
        let chunk_len = wave.len.div_ceil(threads * CHUNKS_PER_THREAD);
        let [next, end] = [0, wave.len.div_ceil(chunk_len)].map(AtomicU64::new);
        let (queue, shared) = (&Queue { wave, chunk_len, next, end }, self.machine.shared);
        let (mut chunks, mut done, mut is_cancelled) = (Vec::new(), self.tally.groups, false);
        std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for sender in vec![sender; threads as usize] {
                scope.spawn(move || queue.work(shared, &sender));
            }
            loop {
                match results.recv_timeout(PULSE_INTERVAL) {
                    Ok(chunk) => {
                        done += chunk.tally.groups;
                        chunks.push(chunk);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                if !is_cancelled && !(self.pulse)(done) {
                    is_cancelled = true;
                    queue.end.store(0, Relaxed);
                }
            }
        });
        let mut stops = chunks.iter().filter_map(|chunk| chunk.ending.err());
        if !is_cancelled && let Some(restart) = stops.find(|&stop| is_restart(stop)) {
            return Err(restart);
        }
        chunks.sort_unstable_by_key(|chunk| chunk.number);
        let ending = chunks.into_iter().try_for_each(|chunk| {
            self.tally.append(chunk.tally);
            chunk.ending
        });
        match ending {
            Err(Stop::Cancelled { .. }) => ending,
            _ if is_cancelled => Err(Stop::Cancelled { site: IN_LIBRARY }),
            _ => ending,
        }
    }
}
