//! Small blocks come from mimalloc, which keeps the nodes of a tree together, so that a large source
//! is walked as fast as a small one. Large blocks come from the system, which leaves zeros untouched
//! and refuses what it could never back; mimalloc does neither.

use mimalloc::MiMalloc;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::LazyLock;

#[global_allocator]
static ALLOCATOR: BySize = BySize;

/// mimalloc would take 1 GiB of a limited address space, so there every block counts as large.
static LARGE_BYTES: LazyLock<usize> =
    LazyLock::new(|| if is_address_space_limited() { 0 } else { 8 << 20 });

struct BySize;

#[inline]
fn is_small(bytes: usize) -> bool {
    bytes < *LARGE_BYTES
}

// SAFETY: the callers' promises pass through, and a block's size always names the allocator that made it.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for BySize {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe {
            if is_small(layout.size()) { MiMalloc.alloc(layout) } else { System.alloc(layout) }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe {
            if is_small(layout.size()) {
                MiMalloc.alloc_zeroed(layout)
            } else {
                System.alloc_zeroed(layout)
            }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe {
            if is_small(layout.size()) {
                MiMalloc.dealloc(block, layout)
            } else {
                System.dealloc(block, layout)
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        unsafe {
            match (is_small(layout.size()), is_small(bytes)) {
                (true, true) => MiMalloc.realloc(block, layout, bytes),
                (false, false) => System.realloc(block, layout, bytes),
                _ => {
                    let moved =
                        self.alloc(Layout::from_size_align_unchecked(bytes, layout.align()));
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, layout.size().min(bytes));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}

#[expect(unsafe_code)]
fn is_address_space_limited() -> bool {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: it writes only to `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    limit.rlim_cur != libc::RLIM_INFINITY
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_block_keeps_its_content_from_one_allocator_to_the_other_and_back() {
        let mut words: Vec<u32> = (0..1000).collect();
        words.reserve_exact(16 << 20);
        assert!(words.iter().copied().eq(0..1000));
        words.shrink_to_fit();
        assert!(words.iter().copied().eq(0..1000));
    }
}
