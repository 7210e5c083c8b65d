//! Cutting long work into submissions that a system will not take for a hang.

use crate::timer::{self, Pass};
use crate::{BoundKernel, Gpu};
use clport_source::Diagnostic;
use std::ops::Range;

/// The time to aim for. Systems stop a submission after two seconds or more.
const PART_MS: f64 = 250.0;
/// A clock too coarse for one part says little about the next, so parts grow by this at most.
const GROWTH: u64 = 8;
/// These two bound the memory of one command buffer.
const STEPS_IN_A_PASS: u64 = 64;
const PASSES_AT_ONCE: usize = 256;

/// A launch that has run to its end.
pub(crate) struct Finished<'a> {
    kernel: &'a BoundKernel,
    steps: u64,
    pub ms: f64,
}

/// Runs a launch `repeat` times. The first part is one dispatch, and each part's time sizes the next.
pub(crate) async fn run<'a>(
    gpu: &Gpu,
    kernel: &'a BoundKernel,
    repeat: u32,
) -> Result<Finished<'a>, Diagnostic> {
    let mut finished = Finished { kernel, steps: kernel.steps(repeat), ms: 0.0 };
    let (mut part, mut parts) = (0..finished.steps.min(1), 0);
    while !part.is_empty() {
        let pass = Pass { kernel, steps: part.clone(), is_marked: true };
        let ms = timer::run(gpu, &[pass]).await?[0];
        (finished.ms, parts) = (finished.ms + ms, parts + 1);
        kernel.marker.check(gpu, parts).await?;
        part = next_part(part, ms, finished.steps);
    }
    Ok(finished)
}

fn next_part(last: Range<u64>, ms: f64, steps: u64) -> Range<u64> {
    let done = last.end - last.start;
    let most = (done * GROWTH).min(STEPS_IN_A_PASS * PASSES_AT_ONCE as u64);
    last.end..steps.min(last.end + fitting(done, ms).min(most))
}

/// How many steps a part may have, if `steps` took `ms`.
fn fitting(steps: u64, ms: f64) -> u64 {
    ((steps as f64 * PART_MS / ms) as u64).max(1)
}

/// Does all of `launches` again, `runs` times over, and gives the milliseconds of each run. The
/// results are not used, so no marker adds to the times.
pub(crate) async fn time(
    gpu: &Gpu,
    launches: &[Finished<'_>],
    runs: u32,
) -> Result<Vec<f64>, Diagnostic> {
    let mut batches = vec![Vec::new()];
    let mut batch_ms = 0.0;
    for &Finished { kernel, steps, ms } in (0..runs).flat_map(|_| launches) {
        let size = fitting(steps, ms).min(STEPS_IN_A_PASS);
        for start in (0..steps).step_by(size as usize) {
            let end = steps.min(start + size);
            let pass_ms = ms * (end - start) as f64 / steps as f64;
            let pass = Pass { kernel, steps: start..end, is_marked: false };
            batch_ms += pass_ms;
            match batches.last_mut() {
                Some(batch) if batch_ms <= PART_MS && batch.len() < PASSES_AT_ONCE => {
                    batch.push(pass);
                }
                _ => {
                    batches.push(vec![pass]);
                    batch_ms = pass_ms;
                }
            }
        }
    }
    let mut times = Vec::new();
    for batch in batches.iter().filter(|batch| !batch.is_empty()) {
        times.extend(timer::run(gpu, batch).await?);
    }
    let passes = times.len() / runs.max(1) as usize;
    Ok((0..runs as usize).map(|run| times[run * passes..][..passes].iter().sum()).collect())
}

#[cfg(test)]
mod tests {
    use super::next_part;

    #[test]
    fn parts_grow_while_they_are_quick_and_shrink_when_they_are_slow() {
        assert_eq!(next_part(0..1, 0.0, 1000), 1..9);
        assert_eq!(next_part(1..9, 100.0, 1000), 9..29);
        assert_eq!(next_part(9..29, 5000.0, 1000), 29..30);
        assert_eq!(next_part(1..9, 0.1, 12), 9..12);
        assert!(next_part(9..12, 0.1, 12).is_empty());
    }
}
