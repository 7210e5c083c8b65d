//! Work that is shared among the machine's cores.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// As much as a main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;

/// `work` for each item, in order. Where no thread starts, as in a browser, the caller does it all.
pub(crate) fn map<T: Sync, R: Send + Sync>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < items.len());
    let drain = || std::iter::from_fn(take).for_each(|at| drop(results[at].set(work(&items[at]))));
    let cores =
        if items.len() > 1 { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    thread::scope(|scope| {
        for _ in 1..cores.min(items.len()) {
            let leave_this_core = leaving_this_core();
            let help = move || {
                leave_this_core();
                drain();
            };
            drop(thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help));
            thread::yield_now();
        }
        drain();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Linux may queue a new thread behind its parent, and move it only after some milliseconds, when
/// our work is over. So the parent yields, and a thread that finds itself on that core moves at once.
#[cfg(target_os = "linux")]
fn leaving_this_core() -> impl FnOnce() + Send {
    use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};
    let taken = sched_getcpu();
    move || {
        if sched_getcpu() == taken
            && let Ok(allowed) = sched_getaffinity(None)
            && taken < rustix::thread::CpuSet::MAX_CPU
        {
            let mut others = allowed;
            others.unset(taken);
            _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn leaving_this_core() -> impl FnOnce() + Send {
    || ()
}
