//! The verdict on one buffer.

use super::evidence::{Shortfall, Topic, Witness};
use super::tally::{Numbers, Tally};
use super::{Difference, Judgement, Party, Rule};
use crate::number::counted;
use crate::{Buffer, Engine};
use clport_source::{Code, Diagnostic, Severity};

const ROUNDED: &str = "none is off by more than 1, as when floats are rounded to integers";
const JUMPS: &str = "a change of rounding can make such a jump, by tipping a comparison";
const NO_TIME: &str = "`sim` had too little time to measure what rounding explains: give it more \
    with `--timeout`, or use smaller sizes";
const TOO_LARGE: &str = "the job is too large to measure what rounding explains in every element: \
    to have that done, name `sim` in `--on` and give it time with `--timeout`, or use smaller sizes";
const NO_SIM: &str = "`sim` cannot run this job, so nothing shows what rounding explains";
const ADDRESS_BITS: &str = "if the kernel depends on the width of `size_t` or of pointers, leave \
    out `--address-bits 32`: they have 32 bits on wgpu and 64 on the other engines";

pub(super) struct Subject<'a> {
    pub topic: Topic,
    pub index: usize,
    pub buffer: &'a Buffer,
    pub rule: &'a Rule,
    pub wanted: &'a [u8],
    /// `None` for `[expect]`.
    pub against: Option<&'a Party>,
    pub witness: Witness<'a>,
    pub address_bits: u32,
    /// The first fault that `sim` found.
    pub cause: Option<Code>,
}

impl Subject<'_> {
    /// All of `party` gave `found`.
    pub fn judge(&self, party: Party, found: &[u8], judgement: &mut Judgement) {
        if found.len() as u64 != self.buffer.size() || found.len() < self.wanted.len() {
            let message =
                format!("`{}` came back from {} with another size", self.buffer.name, party.name);
            return judgement.diagnostics.push(Diagnostic::error(Code::Engine, message));
        }
        if found.starts_with(self.wanted) {
            return;
        }
        let tally = Tally::new(self.rule, found, self.wanted, self.witness);
        judgement.doubts.extend(tally.has_doubts.then_some(self.topic));
        judgement.doubts_flushing |= tally.doubts_flushing;
        if !tally.wrong.elements.is_empty() {
            judgement.diagnostics.push(self.mismatch(&party, &tally));
            judgement.differences.push(Difference {
                buffer: self.index,
                engines: party.engines,
                against: self.against.map(|it| it.engines[0]),
                elements: self.own_elements(&tally.wrong),
            });
        } else if !tally.presumed.elements.is_empty() && self.witness.sample.is_some() {
            judgement.diagnostics.push(self.in_line(&party, &tally.presumed));
        } else if !tally.presumed.elements.is_empty() {
            let mut warning = self.describe(Severity::Warning, &party, &tally.presumed);
            warning.hints.extend(self.shortfall().map(String::from));
            judgement.diagnostics.push(warning);
        } else if !tally.unreliable.elements.is_empty() {
            judgement.diagnostics.push(self.unreliable(&party, &tally.unreliable));
        }
    }

    fn in_line(&self, party: &Party, numbers: &Numbers) -> Diagnostic {
        let message = format!(
            "{}; that is in line with what rounding explains in a sample, but was not shown for each",
            self.headline(party, numbers)
        );
        Diagnostic::note(Code::Precision, message).at(self.rule.span).hint(TOO_LARGE)
    }

    fn unreliable(&self, party: &Party, numbers: &Numbers) -> Diagnostic {
        let message = format!(
            "rounding leaves no digit to rely on in {} of `{}`: on {}, {}",
            counted(numbers.elements.len() as u64, "element"),
            self.buffer.name,
            party.name,
            numbers.examples(self.rule, self.buffer, self.witness)[0],
        );
        Diagnostic::note(Code::Precision, message).at(self.rule.span)
    }

    /// The rule may read the bytes as another type than the buffer's.
    fn own_elements(&self, numbers: &Numbers) -> Vec<u32> {
        let (size, own) = (u64::from(self.rule.element.size), u64::from(self.buffer.element.size));
        let covered = |&index: &u32| {
            let start = u64::from(index) * size;
            (start / own) as u32..(start + size).div_ceil(own) as u32
        };
        let in_order = numbers.elements.iter().filter(|_| !self.rule.unordered);
        let mut elements: Vec<u32> = in_order.flat_map(covered).collect();
        elements.dedup();
        elements
    }

    fn headline(&self, party: &Party, numbers: &Numbers) -> String {
        let bytes = self.wanted.len().saturating_sub(self.rule.skipped);
        format!(
            "`{}` on {} differs from {} in {}",
            self.buffer.name,
            party.name,
            self.against.map_or("[expect]", |it| &it.name),
            numbers.extent(bytes.div_ceil(self.rule.element.size as usize)),
        )
    }

    fn describe(&self, severity: Severity, party: &Party, numbers: &Numbers) -> Diagnostic {
        let examples = numbers.examples(self.rule, self.buffer, self.witness);
        let message = format!("{}: {}", self.headline(party, numbers), examples[0]);
        let mut diagnostic = Diagnostic::new(severity, Code::Mismatch, message).at(self.rule.span);
        diagnostic.hints.extend((examples.len() > 1).then(|| examples[1..].join("\n")));
        diagnostic
    }

    fn shortfall(&self) -> Option<&'static str> {
        self.witness.evidence.shortfall.map(|shortfall| match shortfall {
            Shortfall::Time => NO_TIME,
            Shortfall::Size => TOO_LARGE,
            Shortfall::Refusal => NO_SIM,
        })
    }

    fn mismatch(&self, party: &Party, tally: &Tally) -> Diagnostic {
        let mut mismatch = self.describe(Severity::Error, party, &tally.wrong);
        if let Some(cause) = self.cause {
            return mismatch.hint(format!("the `{}` that sim found may be why", cause.name()));
        }
        let allow = |keys| match self.against {
            Some(_) => format!("`{} = {{ {keys} }}` in `[compare]`", self.buffer.name),
            None => format!("`{keys}` in its expectation"),
        };
        if tally.has_wrong_floats && self.rule.rounding {
            let why = self.shortfall().or(tally.has_jumps.then_some(JUMPS));
            mismatch.hints.extend(why.map(String::from));
            mismatch = mismatch.hint(format!("to allow more, write {}", allow("abs = …, rel = …")));
        } else if tally.has_wrong_floats && self.rule.tolerance.is_none() {
            let keys = allow("rounding = true");
            mismatch = mismatch.hint(format!("to allow what rounding explains, write {keys}"));
        } else if !tally.is_beyond_rounding && self.rule.rounding {
            mismatch = mismatch.hint(format!("{ROUNDED}; allow it with {}", allow("abs = 1")));
        }
        let is_narrow = party.engines == [Engine::Wgpu] && self.address_bits == 32;
        if is_narrow { mismatch.hint(ADDRESS_BITS) } else { mismatch }
    }
}
