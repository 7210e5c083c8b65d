//! Groups that are run in one go.

use crate::machine::{Machine, Stop};
use crate::memory::Shared;
use crate::tally::Tally;
use std::ops::Range;

/// Told how many groups of the launch are done; says whether to go on.
pub type Pulse<'a> = &'a mut dyn FnMut(u64) -> bool;

/// Less work than this is not worth starting threads for.
const PARALLEL_STEPS: u64 = 500_000;

pub struct Wave {
    pub len: u64,
    from: Range<u64>,
}

impl Wave {
    pub fn run(start: u64, len: u64) -> Wave {
        Wave { len, from: start..start + len }
    }

    /// At most `len` groups, evenly spread, in pairs so that races between neighbours show.
    pub fn sample(from: Range<u64>, len: u64) -> Wave {
        Wave { len: len.min(from.end - from.start) & !1, from }
    }

    pub fn group(&self, index: u64) -> u64 {
        let Range { start, end } = self.from;
        if self.len == end - start {
            return start + index;
        }
        // Counting back from the end takes in the last group, where bounds are overrun.
        let gaps = self.len / 2 - 1;
        let back =
            u128::from(end - start - 2) * u128::from(gaps - index / 2) / u128::from(gaps.max(1));
        end - 2 - back as u64 + index % 2
    }
}

pub struct Runner<'a, 'b> {
    pub tally: Tally,
    pub(super) threads: usize,
    pub(super) pulse: Pulse<'b>,
    pub(super) machine: Machine<'a>,
}

impl<'a, 'b> Runner<'a, 'b> {
    pub fn new(shared: &'a Shared<'a>, threads: usize, pulse: Pulse<'b>) -> Self {
        Runner {
            tally: Tally::new(shared.exe),
            threads,
            pulse,
            machine: Machine::new(shared, true),
        }
    }

    /// `each` is how many steps a group is likely to take.
    pub fn run(&mut self, wave: &Wave, each: u64) -> Result<(), Stop> {
        let is_long = wave.len > 1 && wave.len.saturating_mul(each) >= PARALLEL_STEPS;
        if !cfg!(target_family = "wasm") && self.threads > 1 && is_long {
            return self.run_in_parallel(wave);
        }
        let ending = (0..wave.len).try_for_each(|index| {
            let done = self.tally.groups + index;
            self.machine.run_group(wave.group(index), &mut || (self.pulse)(done))
        });
        self.tally.append(self.machine.take_tally());
        ending
    }
}
