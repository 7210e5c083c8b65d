//! A private object, once for each work-item of a group.

use super::{Request, Spot};
use crate::bytes;
use crate::machine::{Lane, Origin, Register, Unset, extent};
use crate::object::pointer;
use rustc_hash::FxHashMap;

pub struct Private {
    object: usize,
    size: usize,
    bytes: Vec<u8>,
    /// Bit for bit with `bytes`.
    unset: Vec<u8>,
    /// Whether any of `unset` may be other than zero.
    is_tainted: bool,
    /// Where the unset values that were copied here came from.
    origins: FxHashMap<usize, Origin>,
}

impl Private {
    pub fn new(object: usize, size: u32, lanes: usize) -> Self {
        let (size, origins) = (size as usize, FxHashMap::default());
        let (bytes, unset) = (vec![0; size * lanes], vec![0; size * lanes]);
        Private { object, size, bytes, unset, is_tainted: false, origins }
    }

    pub fn clear(&mut self, zero: bool, lanes: &[Lane]) {
        let lanes = extent(lanes);
        let range = lanes.start * self.size..lanes.end * self.size;
        self.bytes[range.clone()].fill(0);
        self.unset[range].fill(if zero { 0 } else { u8::MAX });
        self.is_tainted |= !zero;
        self.origins.clear();
    }

    #[inline]
    fn range(&self, spot: Spot, request: Request) -> std::ops::Range<usize> {
        let start = spot.lane as usize * self.size + (spot.offset + request.offset) as usize;
        start..start + request.size as usize
    }

    pub fn load(&self, spots: &[Spot], request: Request, into: &mut Register) {
        for &spot in spots {
            let range = self.range(spot, request);
            into.set(spot.lane, bytes::get(&self.bytes[range.clone()]));
            let bits = if self.is_tainted { bytes::get(&self.unset[range.clone()]) } else { 0 };
            if bits != 0 {
                let address = pointer(self.object, spot.offset + request.offset);
                let here = Origin::new(address, request.site, spot.lane);
                let origin = *self.origins.get(&range.start).unwrap_or(&here);
                into.mark(spot.lane, Unset { bits, origin });
            }
        }
    }

    pub fn store(&mut self, spots: &[Spot], request: Request, from: &Register) {
        self.is_tainted |= from.is_tainted();
        for &spot in spots {
            let range = self.range(spot, request);
            bytes::put(&mut self.bytes[range.clone()], from.get(spot.lane));
            if self.is_tainted {
                let Unset { bits, origin } = from.unset(spot.lane);
                bytes::put(&mut self.unset[range.clone()], bits);
                if bits != 0 {
                    self.origins.insert(range.start, origin);
                }
            }
        }
    }
}
