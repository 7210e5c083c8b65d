//! One buffer against another: which elements differ, and the words for it.

use super::Rule;
use super::closeness::Pair;
use super::evidence::{Verdict, Witness};
use crate::Buffer;
use crate::number::{counted, grouped, roughly, show};

/// How many differing numbers a diagnostic spells out.
const SHOWN: usize = 5;
/// With a gap of this share of their size, two numbers have hardly a digit in common.
const UNRELIABLE: f64 = 1.0 / 16.0;

#[derive(Default)]
pub(super) struct Tally {
    pub wrong: Numbers,
    /// See [`Verdict::Presumed`].
    pub presumed: Numbers,
    /// Rounding explains them, but leaves them no digit to rely on.
    pub unreliable: Numbers,
    /// Further evidence may yet explain some that are wrong.
    pub has_doubts: bool,
    pub doubts_flushing: bool,
    pub has_wrong_floats: bool,
    /// Some difference is more than an integer rounded the other way.
    pub is_beyond_rounding: bool,
    /// Rounding has made some wrong float jump as far.
    pub has_jumps: bool,
}

/// Numbers that differ.
#[derive(Default)]
pub(super) struct Numbers {
    /// Indexes the rule's elements.
    pub elements: Vec<u32>,
    /// An element, a lane and its two numbers.
    first: Vec<(usize, usize, Pair)>,
    worst_ulp: Option<u64>,
}

impl Tally {
    pub fn new(rule: &Rule, found: &[u8], wanted: &[u8], witness: Witness) -> Tally {
        let (mut tally, lanes) = (Tally::default(), rule.element.lanes.len());
        let has_floats = rule.element.has_floats();
        let [found, wanted] = [found, wanted].map(|bytes| rule.arranged(bytes));
        rule.each_difference(&found, &wanted, &mut |index, lane, pair| {
            let (at, is_float) = (index * lanes + lane, pair.scalar.is_float());
            // Beside floats, a tolerance is meant for those: an id in a struct must be right.
            let tolerance = rule.tolerance.filter(|_| is_float || !has_floats);
            let verdict = match () {
                () if rule.rounding && pair.may_hide_integers() => witness.weigh_bits(at),
                () if pair.is_within(tolerance.unwrap_or_default()) => return,
                () if rule.rounding && is_float => witness.weigh(at, lanes, pair),
                () if pair.may_be_flushed() => witness.weigh_bits(at),
                () => Verdict::Wrong,
            };
            match verdict {
                Verdict::Explained if pair.is_apart_by(UNRELIABLE) => {
                    tally.unreliable.add(index, lane, pair)
                }
                Verdict::Explained => {}
                Verdict::Presumed => tally.presumed.add(index, lane, pair),
                Verdict::Doubtful | Verdict::Wrong => {
                    tally.wrong.add(index, lane, pair);
                    tally.has_doubts |= verdict == Verdict::Doubtful;
                    tally.doubts_flushing |= pair.may_be_flushed() || pair.are_nans();
                    tally.has_wrong_floats |= is_float;
                    tally.is_beyond_rounding |= is_float || has_floats || pair.steps() != Some(1);
                    tally.has_jumps |= is_float && pair.gap() <= witness.spread(at).reach();
                }
            }
        });
        tally
    }
}

impl Numbers {
    fn add(&mut self, index: usize, lane: usize, pair: Pair) {
        if self.elements.last() != Some(&(index as u32)) {
            self.elements.push(index as u32);
        }
        if self.first.len() < SHOWN {
            self.first.push((index, lane, pair));
        }
        self.worst_ulp = self.worst_ulp.max(pair.ulp().filter(|&ulp| ulp > 0));
    }

    /// `3 of 1,024 elements, by up to 17 ULP`.
    pub fn extent(&self, len: usize) -> String {
        let (count, len) = (grouped(self.elements.len() as u64), counted(len as u64, "element"));
        let worst = self.worst_ulp.map(|ulp| format!(", by up to {} ULP", grouped(ulp)));
        format!("{count} of {len}{}", worst.unwrap_or_default())
    }

    /// `out[17] at (1, 2) is 3.0, not 4.0` and how far that is, for each of the first.
    pub fn examples(&self, rule: &Rule, buffer: &Buffer, witness: Witness) -> Vec<String> {
        let example = |&(index, lane, pair): &(usize, usize, Pair)| {
            let path = &rule.element.lanes[lane].path;
            let place = match rule.unordered {
                true => " of the sorted values".into(),
                false => coordinates(buffer, index * rule.element.size as usize),
            };
            let [found, wanted] = [pair.found, pair.wanted].map(|bits| match pair.are_nans() {
                true => format!("the NaN {bits:#x}"),
                false => show(pair.scalar, bits),
            });
            let at = index * rule.element.lanes.len() + lane;
            let why = if rule.rounding { explanation(witness, at, pair) } else { String::new() };
            let ulp = pair.ulp().filter(|_| why.is_empty() && !pair.are_nans());
            let ulp = ulp.map(|ulp| format!(" ({} ULP)", grouped(ulp))).unwrap_or_default();
            format!("{}[{index}]{path}{place} is {found}, not {wanted}{ulp}{why}", buffer.name)
        };
        self.first.iter().map(example).collect()
    }
}

/// `; it differs by 1,000 where rounding explains 0.0001`, if that was measured.
pub(super) fn explanation(witness: Witness, at: usize, pair: Pair) -> String {
    if witness.evidence.runs == 0 || !pair.scalar.is_float() || !pair.gap().is_finite() {
        return String::new();
    }
    let (allowance, whose) = match witness.sample.filter(|it| it.spread(at).is_none()) {
        Some(sample) => (sample.limit(pair), " in sampled elements of like size"),
        None => (witness.allowance(at, pair), ""),
    };
    let explained = if allowance == 0.0 { "nothing".into() } else { roughly(allowance) };
    format!("; it differs by {} where rounding explains {explained}{whose}", roughly(pair.gap()))
}

/// Where the byte at `offset` lies in the buffer's image or shape.
fn coordinates(buffer: &Buffer, offset: usize) -> String {
    let (cell, mut sizes) = match buffer.image {
        Some(image) => (image.pixel_bytes(), image.size.map(|size| size as usize).into()),
        None => (buffer.element.size, buffer.shape.clone()),
    };
    while sizes.pop_if(|size| *size == 1).is_some() {}
    let mut rest = offset / cell as usize;
    let next = |size: &usize| {
        let coordinate = rest % size;
        rest /= size;
        coordinate.to_string()
    };
    let coordinates: Vec<String> = sizes.iter().map(next).collect();
    if sizes.len() < 2 { String::new() } else { format!(" at ({})", coordinates.join(", ")) }
}
