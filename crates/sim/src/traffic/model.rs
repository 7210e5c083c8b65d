//! What an access would cost the device of [`super::Traffic::MODEL`].

use super::Flow;
use crate::memory::Spot;

const WARP_LANES: u32 = 32;
const SECTOR_BYTES: u32 = 32;
const BANKS: usize = 32;
const BANK_BYTES: u32 = 4;

/// Only its storage is kept between accesses.
#[derive(Default)]
pub struct Model {
    offsets: Vec<u32>,
}

impl Model {
    pub fn measure(&mut self, spots: &[Spot], size: u32, is_local: bool) -> Flow {
        let count = spots.len() as u64;
        let mut flow = Flow { count, bytes: count * u64::from(size), ..Flow::default() };
        for warp in spots.chunk_by(|a, b| a.lane / WARP_LANES == b.lane / WARP_LANES) {
            self.offsets.clear();
            self.offsets.extend(warp.iter().map(|spot| spot.offset));
            self.offsets.sort();
            let (transactions, ideal) =
                if is_local { self.passes(size) } else { self.sectors(size) };
            flow.transactions += transactions;
            flow.ideal += ideal;
        }
        flow
    }

    /// The distinct units of `unit` bytes that the warp touches, in runs.
    fn units(&self, size: u32, unit: u32) -> impl Iterator<Item = std::ops::Range<u32>> {
        self.offsets.iter().scan(0, move |seen, &offset| {
            let end = (offset + size).div_ceil(unit);
            Some(std::mem::replace(seen, end).max(offset / unit)..end)
        })
    }

    fn sectors(&self, size: u32) -> (u64, u64) {
        let count = |unit| self.units(size, unit).map(|run| run.len() as u64).sum::<u64>();
        (count(SECTOR_BYTES), count(1).div_ceil(SECTOR_BYTES.into()))
    }

    /// A bank gives one word a pass, to any number of work-items.
    fn passes(&self, size: u32) -> (u64, u64) {
        let mut words = [0; BANKS];
        self.units(size, BANK_BYTES).flatten().for_each(|word| words[word as usize % BANKS] += 1);
        let all: u64 = words.iter().sum();
        (words.into_iter().max().unwrap_or(0), all.div_ceil(BANKS as u64))
    }
}
