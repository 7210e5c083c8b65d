//! Noticing that memory is running out while there is still enough to say so. An allocation that
//! fails ends the process, and with it the jobs that were to follow.

use clport_job::number::grouped;
use clport_job::{Outcome, Plan};
use clport_source::{Code, Diagnostic};
use std::time::{Duration, Instant};

/// More than `sim` takes between two looks.
const MARGIN_BYTES: u64 = 128 << 20;
const PERIOD: Duration = Duration::from_millis(10);

/// Room for a plan's results.
pub struct Headroom {
    bytes: u64,
    last_look: Option<Instant>,
    is_gone: bool,
}

impl Headroom {
    pub fn new(plan: &Plan) -> Self {
        let buffers: u64 = plan.buffers.iter().map(|buffer| buffer.size()).sum();
        Headroom { bytes: buffers + buffers / 4 + MARGIN_BYTES, last_look: None, is_gone: false }
    }

    /// Cheap enough to ask at any rate.
    pub fn holds(&mut self) -> bool {
        if self.last_look.is_none_or(|then| then.elapsed() > PERIOD) {
            let mut room = Vec::<u8>::new();
            self.is_gone |= room.try_reserve_exact(self.bytes as usize).is_err();
            std::hint::black_box(room);
            self.last_look = Some(Instant::now());
        }
        !self.is_gone
    }

    /// The outcome of a run that was given up for want of it.
    pub fn refusal(&self) -> Option<Outcome> {
        let message = format!("there is no memory for {} more bytes", grouped(self.bytes));
        let error = Diagnostic::error(Code::Limit, message).hint("use smaller buffers");
        self.is_gone.then(|| Outcome::failed("", error))
    }
}
