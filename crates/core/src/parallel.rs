//! Work that is shared among the machine's cores.

use std::cmp::Reverse;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// As much as a main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;
/// The least work that repays starting a thread, in microseconds.
const WORTH_A_THREAD: usize = 500;

/// `work` for each item, in order; it may ask whether other items still wait. `micros` guesses how long
/// it takes. Where no thread starts, as in a browser, the caller does it all.
pub(crate) fn map<T: Sync, R: Send + Sync>(
    items: &[T],
    micros: impl Fn(&T) -> usize,
    work: impl Fn(&T, &dyn Fn() -> bool) -> R + Sync,
) -> Vec<R> {
    let threads = items.len().min(items.iter().map(&micros).sum::<usize>() / WORTH_A_THREAD);
    if threads < 2 || cfg!(target_arch = "wasm32") {
        return (1..).zip(items).map(|(taken, item)| work(item, &|| taken < items.len())).collect();
    }
    let mut longest_first: Vec<usize> = (0..items.len()).collect();
    longest_first.sort_by_key(|&at| Reverse(micros(&items[at])));
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    let taken = AtomicUsize::new(0);
    let take = || longest_first.get(taken.fetch_add(1, Relaxed)).copied();
    let others_wait = || taken.load(Relaxed) < items.len();
    let finish = |at: usize| drop(results[at].set(work(&items[at], &others_wait)));
    let drain = || std::iter::from_fn(take).for_each(finish);
    thread::scope(|scope| {
        for _ in (1..threads.min(cores::count())).take_while(|_| others_wait()) {
            let parents = cores::current();
            let help = move || {
                cores::leave(parents);
                drain();
            };
            drop(thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help));
            thread::yield_now();
        }
        drain();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Linux may queue a new thread behind its parent, and move it only after some milliseconds, when our
/// work is over. So the parent yields, and a thread that finds itself on that core leaves at once.
#[cfg(target_os = "linux")]
mod cores {
    pub use rustix::thread::sched_getcpu as current;
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    /// `available_parallelism` also reads the control group's files, which takes as long as a kernel.
    pub fn count() -> usize {
        sched_getaffinity(None).map_or(1, |allowed| allowed.count() as usize)
    }

    pub fn leave(core: usize) {
        if current() == core
            && core < CpuSet::MAX_CPU
            && let Ok(allowed) = sched_getaffinity(None)
        {
            let mut others = allowed;
            others.unset(core);
            _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod cores {
    pub fn count() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    pub fn current() -> usize {
        0
    }

    pub fn leave(_: usize) {}
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_keep_the_order_of_the_items_whatever_they_cost() {
        let items: Vec<usize> = (0..100).collect();
        for scale in [0, 1000] {
            let doubled = super::map(&items, |item| item % 7 * scale, |item, _| 2 * item);
            assert_eq!(doubled, Vec::from_iter((0..200).step_by(2)));
        }
    }
}
