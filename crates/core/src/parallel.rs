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
            drop(thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, drain));
        }
        drain();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
