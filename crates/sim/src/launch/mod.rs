//! Runs the groups of one launch.
//!
//! It starts from the cheapest guesses: that buffers with content are only read, that memory is
//! accessed in whole elements, that groups do not meet, and that barriers order all that needs it. When
//! one fails, the launch starts again without it. Buffers change only at the end, so nothing needs undoing.

mod parallel;
mod wave;

use crate::Group;
use crate::code::Executable;
use crate::machine::Stop;
use crate::memory::{Contents, Pages, Shared};
use crate::object::{Home, Object};
use crate::parts::finest_size;
use crate::tally::Tally;
use clport_source::Sources;
use std::ops::Range;
use wave::{Pulse, Runner, Wave};

/// With fewer groups than this, running the first again costs more than watching every buffer.
const MANY_GROUPS: u64 = 16;
/// Each wave is this many times as large as all before it, whose cost foretells its own.
const WAVE_GROWTH: u64 = 7;
/// A sample takes one part in this many of the remaining budget.
const SAMPLE_SHARE: u64 = 4;

/// What to do in one round of a launch.
pub struct Task<'a> {
    pub sources: &'a Sources,
    pub groups: Range<u64>,
    /// If there are any, `groups` indexes these, and they are a sample.
    pub chosen: &'a [u64],
    pub step_limit: u64,
    /// What is left of it.
    pub budget: Option<u64>,
    /// By buffer: a sample has left it, or a part of it, without its values.
    pub uncomputed: Vec<bool>,
    pub threads: usize,
    pub printf_room: usize,
    pub is_first_round: bool,
    pub traffic: bool,
    pub traced: Option<Traced>,
}

#[derive(Clone, Copy)]
pub struct Traced {
    pub group: Group,
    pub index: u64,
    pub moment: u64,
}

pub struct Round {
    pub tally: Tally,
    pub ending: Ending,
    /// By object, how many distinct bytes the first group read, and all groups.
    pub read_by_first: Vec<u64>,
    pub read_by_all: Vec<u64>,
    /// What a sample wrote, by the plan's buffer. It has not reached the buffers.
    pub sampled: Vec<(usize, Pages)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Complete,
    Sampled,
    Stopped(Stop),
}

/// The guesses in force. They carry over to the next round.
pub struct Strategy {
    /// By object: the size of its granules, if it is watched.
    granules: Vec<Option<u32>>,
    /// By object: releases and acquires may order its accesses.
    followed: Vec<bool>,
    is_serial: bool,
}

impl Strategy {
    pub fn new(exe: &Executable, buffers: &[Contents]) -> Self {
        let is_watched = |object: &Object| match object.home {
            Home::Buffer { is_const: true, .. } => false,
            Home::Buffer { index, .. } => {
                exe.group_count() < MANY_GROUPS || !buffers[index].is_all_set()
            }
            _ => object.home == Home::Local,
        };
        let granule = |object: &Object| is_watched(object).then(|| finest_granule(exe, object));
        let is_serial = exe.features.global_atomics || exe.features.printf;
        let followed = vec![false; exe.objects.len()];
        Strategy { granules: exe.objects.iter().map(granule).collect(), followed, is_serial }
    }
}

fn finest_granule(exe: &Executable, object: &Object) -> u32 {
    finest_size(&exe.module.types, object.ty).clamp(1, 4)
}

pub fn run(
    exe: &Executable,
    task: &Task,
    strategy: &mut Strategy,
    buffers: &mut [Contents],
    pulse: Pulse,
) -> Round {
    loop {
        let shared = Shared::new(exe, task, buffers, &strategy.granules, &strategy.followed);
        let round = attempt(&shared, strategy.is_serial, pulse);
        match round.ending {
            Ending::Stopped(Stop::Serialize) => strategy.is_serial = true,
            Ending::Stopped(Stop::Follow { object }) => strategy.followed[object] = true,
            Ending::Stopped(Stop::Watch { object, granule }) => {
                strategy.granules[object] =
                    Some(granule.min(finest_granule(exe, &exe.objects[object])));
            }
            Ending::Complete if task.chosen.is_empty() => {
                let changes = shared.into_changes().into_iter();
                changes.for_each(|(buffer, pages)| pages.commit(&mut buffers[buffer], false));
                return round;
            }
            Ending::Complete | Ending::Sampled => {
                return Round { sampled: shared.into_changes(), ..round };
            }
            _ => return round,
        }
    }
}

fn attempt<'a>(shared: &'a Shared<'a>, is_serial: bool, pulse: Pulse) -> Round {
    let count_read = || shared.read_bytes.iter().map(|bytes| bytes.count()).collect::<Vec<_>>();
    let (task, mut read_by_first) = (shared.task, Vec::new());
    let mut runner = Runner::new(shared, if is_serial { 1 } else { task.threads }, pulse);
    let mut left = task.groups.clone();
    let ending = loop {
        if left.is_empty() {
            break Ending::Complete;
        }
        let Tally { groups, steps, .. } = runner.tally;
        let (remaining, each) = (left.end - left.start, steps / groups.max(1));
        let spare = task.budget.map_or(u64::MAX, |budget| budget.saturating_sub(steps));
        let is_sample = remaining.saturating_mul(each) > spare;
        let wave = match is_sample {
            true => Wave::sample(left.clone(), spare / SAMPLE_SHARE / each),
            false => Wave::run(left.start, remaining.min((groups * WAVE_GROWTH).max(1))),
        };
        match runner.run(&wave, each) {
            Err(stop) => break Ending::Stopped(stop),
            Ok(()) if is_sample => break Ending::Sampled,
            Ok(()) if groups == 0 => read_by_first = count_read(),
            Ok(()) => {}
        }
        left.start += wave.len;
    };
    Round {
        tally: runner.tally,
        ending,
        read_by_first,
        read_by_all: count_read(),
        sampled: Vec::new(),
    }
}
