//! Small objects come from mimalloc, since the compiler makes many and the system's allocator would
//! take a third of its time. Large ones come from the system, which backs only the pages that are
//! touched and takes them back at once: `sim` counts on that.

use mimalloc::MiMalloc;
use std::alloc::{GlobalAlloc, Layout, System};

/// The pages in which `sim` keeps its notes on memory are larger.
const LARGE_BYTES: usize = 2 << 10;

struct BySize;

#[global_allocator]
static ALLOCATOR: BySize = BySize;

macro_rules! by_size {
    ($layout:ident, $($call:tt)*) => {
        if $layout.size() < LARGE_BYTES { MiMalloc.$($call)* } else { System.$($call)* }
    };
}

// SAFETY: each call goes on with its caller's promises to an allocator. A block is always named with
// its size, so it goes back to the one that it came from.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for BySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { by_size!(layout, alloc(layout)) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { by_size!(layout, alloc_zeroed(layout)) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { by_size!(layout, dealloc(block, layout)) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            if (layout.size() < LARGE_BYTES) == (size < LARGE_BYTES) {
                return by_size!(layout, realloc(block, layout, size));
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn contents_survive_a_move_from_one_allocator_to_the_other() {
        let mut bytes = vec![7u8; 100];
        bytes.resize(4 * super::LARGE_BYTES, 9);
        bytes.truncate(101);
        bytes.shrink_to_fit();
        assert_eq!(bytes, [&[7; 100][..], &[9]].concat());
    }
}
