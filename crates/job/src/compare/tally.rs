//! One buffer against another: which elements differ, and the words for it.

use super::Rule;
use super::closeness::{Pair, magnitudes, rank};
use crate::number::{counted, grouped, show};
use crate::{Buffer, Element};

/// How many differing numbers a diagnostic spells out.
const SHOWN: usize = 5;

#[derive(Default)]
pub(super) struct Tally {
    /// Indexes the rule's elements.
    pub elements: Vec<u32>,
    /// An element, a lane and its two numbers.
    first: Vec<(usize, usize, Pair)>,
    worst_ulp: Option<u64>,
    /// Some difference is more than cancellation explains.
    pub is_beyond_cancellation: bool,
    /// Some difference is more than an integer rounded the other way.
    pub is_beyond_rounding: bool,
}

impl Tally {
    /// `input` is the largest magnitude among the job's float inputs.
    pub fn new(rule: &Rule, found: &[u8], wanted: &[u8], input: f64) -> Tally {
        let (element, found) = (&rule.element, &found[..wanted.len()]);
        if rule.unordered {
            Tally::in_order(rule, &sorted(element, found), &sorted(element, wanted), input)
        } else {
            Tally::in_order(rule, found, wanted, input)
        }
    }

    fn in_order(rule: &Rule, found: &[u8], wanted: &[u8], input: f64) -> Tally {
        let (element, mut tally) = (&rule.element, Tally::default());
        let tolerance = rule.tolerance.or(rule.expected.as_ref().map(|_| Default::default()));
        let median = |lane| {
            let magnitudes = magnitudes(element, lane, wanted);
            magnitudes.get(magnitudes.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
        };
        let typical: Vec<f64> = (0..element.lanes.len()).map(median).collect();
        let size = element.size as usize;
        let pairs = found.chunks_exact(size).zip(wanted.chunks_exact(size)).enumerate();
        for (index, (found, wanted)) in pairs.filter(|(_, (found, wanted))| found != wanted) {
            for (at, lane) in element.lanes.iter().enumerate() {
                let (found, wanted) = (lane.read(found), lane.read(wanted));
                let pair = Pair { scalar: lane.scalar, found, wanted };
                if !tolerance.map_or_else(|| pair.is_close(typical[at]), |t| pair.is_within(t)) {
                    tally.add(index, at, pair);
                    tally.is_beyond_cancellation |=
                        tolerance.is_some() || !pair.may_be_cancellation(input);
                }
            }
        }
        tally
    }

    fn add(&mut self, index: usize, lane: usize, pair: Pair) {
        if self.elements.last() != Some(&(index as u32)) {
            self.elements.push(index as u32);
        }
        if self.first.len() < SHOWN {
            self.first.push((index, lane, pair));
        }
        self.worst_ulp = self.worst_ulp.max(pair.ulp());
        self.is_beyond_rounding |= pair.scalar.is_float() || pair.steps() != Some(1);
    }

    /// `3 of 1,024 elements, by up to 17 ULP`.
    pub fn extent(&self, len: usize) -> String {
        let (count, len) = (grouped(self.elements.len() as u64), counted(len as u64, "element"));
        let worst = self.worst_ulp.map(|ulp| format!(", by up to {} ULP", grouped(ulp)));
        format!("{count} of {len}{}", worst.unwrap_or_default())
    }

    /// `out[17] at (1, 2) is 3.0, not 4.0 (4,194,304 ULP)`, for each of the first.
    pub fn examples(&self, rule: &Rule, buffer: &Buffer) -> Vec<String> {
        let example = |&(index, lane, pair): &(usize, usize, Pair)| {
            let path = &rule.element.lanes[lane].path;
            let place = match rule.unordered {
                true => " of the sorted values".into(),
                false => coordinates(buffer, index * rule.element.size as usize),
            };
            let [found, wanted] = [pair.found, pair.wanted].map(|bits| show(pair.scalar, bits));
            let ulp = pair.ulp().map(|ulp| format!(" ({} ULP)", grouped(ulp))).unwrap_or_default();
            format!("{}[{index}]{path}{place} is {found}, not {wanted}{ulp}", buffer.name)
        };
        self.first.iter().map(example).collect()
    }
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

fn sorted(element: &Element, bytes: &[u8]) -> Vec<u8> {
    let ranks = |bytes| element.numbers(bytes).map(|(scalar, bits)| rank(scalar, bits));
    let mut elements: Vec<&[u8]> = bytes.chunks_exact(element.size as usize).collect();
    elements.sort_unstable_by(|a, b| ranks(*a).cmp(ranks(*b)));
    elements.concat()
}
