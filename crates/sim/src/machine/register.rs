//! One scalar for each work-item of a group.

use super::lanes::{Lane, extent};
use super::unset::Unset;

/// A value that all lanes share is kept once, so loop counters and the like cost next to nothing.
#[derive(Clone, Default)]
pub struct Register {
    uniform: Option<u64>,
    /// `row` is out of date: only `uniform` has the value.
    stale: bool,
    row: Vec<u64>,
    /// Whether `unset` means anything.
    tainted: bool,
    unset: Vec<Unset>,
    /// How many lanes were active when its variable was declared. No others can read it.
    scope: usize,
    width: usize,
}

impl Register {
    pub fn new(width: usize) -> Self {
        Register { uniform: Some(0), stale: true, width, ..Register::default() }
    }

    #[inline]
    pub fn uniform(&self) -> Option<u64> {
        self.uniform
    }

    #[inline]
    pub fn get(&self, lane: Lane) -> u64 {
        self.uniform.unwrap_or_else(|| self.row[lane as usize])
    }

    /// Brings [`Self::row`] up to date.
    #[inline]
    pub fn spread(&mut self) {
        if let (true, Some(value)) = (self.stale, self.uniform) {
            self.row.clear();
            self.row.resize(self.width, value);
            self.stale = false;
        }
    }

    /// Of a register that varies, or that has been spread.
    #[inline]
    pub fn row(&self) -> &[u64] {
        &self.row
    }

    #[inline]
    pub fn set_uniform(&mut self, value: u64) {
        self.stale |= self.uniform != Some(value);
        (self.uniform, self.tainted) = (Some(value), false);
    }

    /// Forgets the value, for the caller to write a new one lane by lane.
    #[inline]
    pub fn overwrite(&mut self) -> &mut [u64] {
        (self.uniform, self.stale, self.tainted) = (None, false, false);
        self.row.resize(self.width, 0);
        &mut self.row
    }

    /// Between [`Self::overwrite`] and the first read.
    #[inline]
    pub fn row_mut(&mut self) -> &mut [u64] {
        &mut self.row
    }

    #[inline]
    pub fn set(&mut self, lane: Lane, value: u64) {
        self.row[lane as usize] = value;
    }

    #[inline]
    pub fn is_tainted(&self) -> bool {
        self.tainted
    }

    #[inline]
    pub fn unset(&self, lane: Lane) -> Unset {
        if self.tainted { self.unset[lane as usize] } else { Unset::NONE }
    }

    /// The lanes among these that have unset bits.
    pub fn unset_lanes(&self, lanes: &[Lane]) -> impl Iterator<Item = (Lane, Unset)> {
        let lanes = if self.tainted { lanes } else { &[] };
        lanes.iter().map(|&lane| (lane, self.unset(lane))).filter(|(_, unset)| unset.bits != 0)
    }

    pub fn mark(&mut self, lane: Lane, unset: Unset) {
        if !self.tainted {
            if unset.bits == 0 {
                return;
            }
            self.unset.clear();
            self.unset.resize(self.width, Unset::NONE);
            self.tainted = true;
        }
        self.unset[lane as usize] = unset;
    }

    /// Starts the life of a variable with no value.
    pub fn declare(&mut self, unset: Unset, lanes: &[Lane]) {
        self.set_uniform(0);
        self.scope = lanes.len();
        lanes.iter().for_each(|&lane| self.mark(lane, unset));
    }

    /// Starts the life of a variable.
    #[inline]
    pub fn define(&mut self, from: &Register, lanes: &[Lane]) {
        self.scope = lanes.len();
        match from.uniform {
            Some(value) => self.set_uniform(value),
            None => self.overwrite()[extent(lanes)].copy_from_slice(&from.row[extent(lanes)]),
        }
        from.unset_lanes(lanes).for_each(|(lane, unset)| self.mark(lane, unset));
    }

    #[inline]
    pub fn assign(&mut self, from: &Register, lanes: &[Lane]) {
        if lanes.len() == self.scope {
            return self.define(from, lanes);
        }
        if self.uniform.is_none() || self.uniform != from.uniform {
            self.spread();
            self.uniform = None;
            lanes.iter().for_each(|&lane| self.set(lane, from.get(lane)));
        }
        if self.tainted || from.tainted {
            lanes.iter().for_each(|&lane| self.mark(lane, from.unset(lane)));
            self.tainted = self.tainted && self.unset.iter().any(|unset| unset.bits != 0);
        }
    }
}

/// One register to write, beside all the others to read.
pub struct Others<'a> {
    below: &'a [Register],
    above: &'a [Register],
}

impl<'a> Others<'a> {
    #[inline]
    pub fn split(registers: &'a mut [Register], to: usize) -> (&'a mut Register, Self) {
        let (below, rest) = registers.split_at_mut(to);
        let (target, above) = rest.split_at_mut(1);
        (&mut target[0], Others { below, above })
    }

    #[inline]
    pub fn get(&self, index: usize) -> &'a Register {
        self.below.get(index).unwrap_or_else(|| &self.above[index - self.below.len() - 1])
    }
}
