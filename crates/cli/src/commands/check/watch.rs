//! Waiting for a file to be saved.

use crate::render::{DIM, paint};
use crate::{input, output};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

/// Polling works on every file system, and with editors that save by renaming.
const PERIOD: Duration = Duration::from_millis(150);

/// Returns once one of `files` has changed since `started`, or a folder of `jobs` has other jobs.
pub fn wait_for_change(jobs: &[String], files: BTreeSet<PathBuf>, started: SystemTime) {
    let stamp = |file: &PathBuf| file.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
    let look = || (files.iter().map(stamp).collect::<Vec<_>>(), input::expand(jobs));
    let before = look();
    let during_check = started..=SystemTime::now();
    let is_stale = before.0.iter().flatten().any(|(modified, _)| during_check.contains(modified));
    output::remark(&format!("\n{}\n", paint(DIM, "Watching for changes. Ctrl-C stops.")));
    while !is_stale && look() == before {
        sleep(PERIOD);
    }
    sleep(PERIOD);
    output::remark("\n");
}

/// The time after which saves count. Files are stamped by a clock that lags by up to a tick, so
/// this waits until a save that follows can no longer bear an earlier time.
pub fn start() -> SystemTime {
    const LONGEST_TICK: Duration = Duration::from_millis(20);
    let now = SystemTime::now();
    std::thread::sleep(LONGEST_TICK);
    now
}
