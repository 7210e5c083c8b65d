//! Other ways in which a correct device might run a plan. Where the results of such a run differ
//! from those of a plain one, they hang on something that OpenCL leaves open.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Variation {
    /// Each float that had to be rounded, or that OpenCL lets a device approximate, is moved by a
    /// few ULP. As on a device, an instruction always gives the same result for the same operands.
    Rounding {
        seed: u64,
        /// After this many steps a group computes plainly, so that a loop which waits for its
        /// values to settle can end.
        steps: u64,
    },
    /// Arithmetic takes subnormal `float`s for zero, and gives its NaNs another payload.
    Flushing,
    /// Groups, and the work-items of each, reach their atomics in another order.
    Order { seed: u64 },
}

impl Variation {
    /// Which of `count` has the turn at `position`: they go backwards for an even seed, and start
    /// somewhere in the middle for any but 0.
    pub(crate) fn turn(self, position: u64, count: u64) -> u64 {
        let Variation::Order { seed } = self else { return position };
        let skipped = if seed == 0 { 0 } else { 1 + mix(seed) % (count - 1).max(1) };
        let turn = (position + skipped) % count;
        if seed.is_multiple_of(2) { count - 1 - turn } else { turn }
    }
}

/// SplitMix64's last step: each bit of the result depends on every bit given.
#[inline(always)]
pub fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
