//! How one buffer, or the end of one, is judged.

use super::closeness::{Pair, Tolerance, rank};
use crate::Element;
use clport_source::Span;
use std::borrow::Cow;

#[derive(Clone, Debug)]
pub struct Rule {
    /// What to read the bytes as.
    pub element: Element,
    /// It may be shorter than the buffer.
    pub expected: Option<Vec<u8>>,
    /// So many bytes at the start are left to another rule.
    pub(crate) skipped: usize,
    pub tolerance: Option<Tolerance>,
    /// A float may also be as far off as rounding explains.
    pub rounding: bool,
    pub unordered: bool,
    pub ignore: bool,
    pub span: Span,
}

impl Rule {
    /// The rule between engines.
    pub(crate) fn new(element: Element, span: Span) -> Rule {
        Rule {
            element,
            expected: None,
            skipped: 0,
            tolerance: None,
            rounding: true,
            unordered: false,
            ignore: false,
            span,
        }
    }

    /// The bytes of a buffer that it covers, from the start, and sorted if their order is free.
    pub(super) fn arranged<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let len = self.expected.as_ref().map_or(bytes.len(), Vec::len).min(bytes.len());
        if !self.unordered {
            return bytes[..len].into();
        }
        let size = self.element.size as usize;
        let ranks = |bytes| self.element.numbers(bytes).map(|(scalar, bits)| rank(scalar, bits));
        let mut elements: Vec<&[u8]> = bytes[..len].chunks_exact(size).collect();
        let first = self.skipped.div_ceil(size).min(elements.len());
        elements[first..].sort_unstable_by(|a, b| ranks(*a).cmp(ranks(*b)));
        elements.concat().into()
    }

    /// Visits each number whose bits differ, with its element's index and its lane.
    pub(super) fn each_difference(
        &self,
        found: &[u8],
        wanted: &[u8],
        visit: &mut dyn FnMut(usize, usize, Pair),
    ) {
        let size = self.element.size as usize;
        let pairs = found.chunks_exact(size).zip(wanted.chunks_exact(size)).enumerate();
        for (index, (found, wanted)) in pairs.filter(|(_, (found, wanted))| found != wanted) {
            for (at, lane) in self.element.lanes.iter().enumerate() {
                let (found, wanted) = (lane.read(found), lane.read(wanted));
                if found != wanted && index * size + lane.offset as usize >= self.skipped {
                    visit(index, at, Pair { scalar: lane.scalar, found, wanted });
                }
            }
        }
    }

    /// Whether it takes evidence to say how far a result may be from the expectation.
    pub fn needs_allowances(&self) -> bool {
        let is_subnormal = |(scalar, wanted)| {
            let flushed = Pair { scalar, found: 0, wanted };
            flushed.may_be_flushed() && flushed.gap() > 0.0
        };
        self.expected.as_ref().filter(|_| self.element.has_floats()).is_some_and(|expected| {
            self.rounding || self.element.numbers(expected).any(is_subnormal)
        })
    }

    /// Whether two results of the buffer hold the same numbers, bit for bit.
    pub fn finds_same(&self, first: &[u8], second: &[u8]) -> bool {
        let mut is_same = true;
        let [first, second] = [first, second].map(|bytes| self.arranged(bytes));
        self.each_difference(&first, &second, &mut |_, _, _| is_same = false);
        is_same
    }
}
