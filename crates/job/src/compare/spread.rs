//! How far one number moved over the runs in which `sim` rounded differently.

use super::closeness::Pair;
use clport_ir::Scalar;

/// Two engines may each be as far off as `sim` was, on either side.
const MARGIN: f64 = 2.0;
/// A move's size is its exponent and the two bits after it.
const SIZE_SHIFT: u32 = 50;

/// The four largest sizes that its moves had, the largest first.
///
/// Rounding errors come in all sizes. A comparison that goes the other way makes the same jump each
/// time, which says nothing of the numbers between, so a large move counts only among others.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spread([u16; 4]);

impl Spread {
    pub fn add(&mut self, moved: f64) {
        let (sizes, size) = (&mut self.0, size_of(moved));
        let place = sizes.partition_point(|&known| known > size);
        if sizes.get(place).is_some_and(|&known| known != size) {
            sizes[place..].rotate_right(1);
            sizes[place] = size;
        }
    }

    /// For a flush, or another NaN: a move that a device may make as it stands.
    pub fn allow_flushing(&mut self, pair: Pair) {
        let moved = if pair.are_nans() { f64::from_bits(1) } else { pair.gap() };
        self.0 = self.0.map(|known| known.max(size_of(moved)));
    }

    pub fn has_moved(self) -> bool {
        self.0[0] != 0
    }

    pub fn has_all_sizes(self) -> bool {
        self.0[3] != 0
    }

    /// The gap that its largest move would explain.
    pub fn reach(self) -> f64 {
        MARGIN * greatest_of(self.0[0])
    }

    /// The gap that rounding explains, in a number of this magnitude.
    pub fn allowance(self, scalar: Scalar, magnitude: f64) -> f64 {
        self.reach().min(slight(scalar, magnitude)).max(MARGIN * greatest_of(self.0[3]))
    }
}

/// A gap so small beside the number that one move is evidence enough.
pub(super) fn slight(scalar: Scalar, magnitude: f64) -> f64 {
    let (share, least_normal) = match scalar {
        Scalar::F16 => (2f64.powi(-8), 2f64.powi(-14)),
        Scalar::F32 => (2f64.powi(-14), f32::MIN_POSITIVE.into()),
        _ => (2f64.powi(-36), f64::MIN_POSITIVE),
    };
    share * magnitude.max(least_normal)
}

/// 0 for no move, and for one to or from a NaN or an infinity, which has no size.
fn size_of(moved: f64) -> u16 {
    if moved > 0.0 && moved.is_finite() { (moved.to_bits() >> SIZE_SHIFT) as u16 + 1 } else { 0 }
}

fn greatest_of(size: u16) -> f64 {
    f64::from_bits(u64::from(size) << SIZE_SHIFT)
}
