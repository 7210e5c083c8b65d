//! How to simulate, and what comes of it.

use crate::{Sighting, Trace, Traffic, Variation};
use clport_runtime::{Outcome, Patch, Reach, Settings};
use serde::{Deserialize, Serialize};

const STEP_LIMIT: u64 = 10_000_000_000;
/// By this much each second of a long timeout raises the step limit.
const STEPS_PER_SECOND: u64 = 100_000_000;
const BUDGET: u64 = 2_000_000_000;

/// A *step* is one instruction for one work-item. Counting them, not seconds, gives the same
/// verdict on every machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// A group that takes more steps is stopped, as `timeout`.
    pub step_limit: u64,
    /// A plan that needs more steps runs only a sample of its groups, and gives no buffers.
    pub budget: Option<u64>,
    /// 0 for one on each core. It changes nothing but the time taken; a browser uses one.
    pub threads: usize,
    /// Measure memory traffic.
    pub traffic: bool,
    /// Record this group's local memory.
    pub trace: Option<Group>,
    /// Where not all of its barriers fit in a trace, this [moment](Trace::at) is among those kept.
    pub trace_moment: u64,
    /// Run as another device might. The findings of such a run mean nothing.
    pub variation: Option<Variation>,
    /// For kernels that require none.
    pub sub_group_size: u32,
    /// A pointer of any address space may reach a buffer, as once a back end has moved objects there.
    pub mixes_spaces: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            step_limit: STEP_LIMIT,
            budget: None,
            threads: 0,
            traffic: false,
            trace: None,
            trace_moment: 0,
            variation: None,
            sub_group_size: clport_ir::sub_group::USUAL_SIZE,
            mixes_spaces: false,
        }
    }
}

/// Keeping to the timeout is left to the caller's [`Watcher`], which has a clock.
impl From<&Settings> for Options {
    fn from(settings: &Settings) -> Self {
        let seconds = settings.timeout.map_or(0, |timeout| timeout.as_secs());
        Options {
            step_limit: seconds.saturating_mul(STEPS_PER_SECOND).max(STEP_LIMIT),
            budget: settings.may_sample.then_some(BUDGET),
            ..Options::default()
        }
    }
}

/// One work-group of a plan. Of a repeated launch, the first round is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    /// Indexes the plan's launches.
    pub launch: usize,
    pub id: [u32; 3],
}

/// What some groups of a launch did.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// Each buffer's are in order.
    pub patches: Vec<Patch>,
    pub steps: u64,
    pub longest_group: u64,
}

/// Work-groups, over all launches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// Called on the caller's thread every few milliseconds of work. Returning `false` stops the run,
/// as `timeout`.
pub type Watcher<'a> = &'a mut dyn FnMut(Progress) -> bool;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Simulation {
    /// The findings are its diagnostics. It holds no time: there is no clock here.
    pub outcome: Outcome,
    /// For each of those diagnostics, the group that it tells of, if there is one.
    pub groups: Vec<Option<Group>>,
    /// Likewise, the element of local memory that shows it.
    pub sightings: Vec<Option<Sighting>>,
    /// One for each launch that ran to its end or was sampled, if asked for.
    pub traffic: Vec<Traffic>,
    pub trace: Option<Trace>,
    /// The steps of the group that took most.
    pub longest_group: u64,
    /// Those of all groups.
    pub steps: u64,
    /// It ran out of its budget.
    pub is_sample: bool,
    /// For each pointer parameter of the last launch, by its name.
    pub reaches: Vec<(String, Reach)>,
}
