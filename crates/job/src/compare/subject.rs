//! The verdict on one buffer.

use super::tally::Tally;
use super::{Difference, Judgement, Rule};
use crate::text::listed;
use crate::{Buffer, Engine};
use clport_source::{Code, Diagnostic, Severity};

const CANCELLATION: &str = "one rounding of the inputs explains this, where nearly equal numbers \
    cancel and one engine fuses a multiply and an add";
const ROUNDING: &str = "none is off by more than 1, as when floats are rounded to integers";
const ADDRESS_BITS: &str = "if the kernel depends on the width of `size_t` or of pointers, try \
    `--address-bits 64`: they have 32 bits on wgpu and 64 on the other engines";

pub(super) struct Subject<'a> {
    pub index: usize,
    pub buffer: &'a Buffer,
    pub rule: &'a Rule,
    pub wanted: &'a [u8],
    pub against: Option<Engine>,
    /// The largest magnitude among the job's float inputs.
    pub input: f64,
    pub address_bits: u32,
    /// The first fault that `sim` found.
    pub cause: Option<Code>,
}

impl Subject<'_> {
    /// `engines` all gave `found`.
    pub fn judge(&self, engines: Vec<Engine>, found: &[u8], judgement: &mut Judgement) {
        if found.len() as u64 != self.buffer.size() || found.len() < self.wanted.len() {
            let (name, engines) = (&self.buffer.name, listed(&engines, "and"));
            let message = format!("`{name}` came back from {engines} with another size");
            return judgement.diagnostics.push(Diagnostic::error(Code::Engine, message));
        }
        if found.starts_with(self.wanted) {
            return;
        }
        let tally = Tally::new(self.rule, found, self.wanted, self.input);
        if !tally.elements.is_empty() {
            judgement.diagnostics.push(self.describe(&engines, &tally));
            let (buffer, against, elements) = (self.index, self.against, self.own_elements(&tally));
            judgement.differences.push(Difference { buffer, engines, against, elements });
        }
    }

    /// The rule may read the bytes as another type than the buffer's.
    fn own_elements(&self, tally: &Tally) -> Vec<u32> {
        let (size, own) = (u64::from(self.rule.element.size), u64::from(self.buffer.element.size));
        let covered = |&index: &u32| {
            let start = u64::from(index) * size;
            (start / own) as u32..(start + size).div_ceil(own) as u32
        };
        let in_order = tally.elements.iter().filter(|_| !self.rule.unordered);
        let mut elements: Vec<u32> = in_order.flat_map(covered).collect();
        elements.dedup();
        elements
    }

    fn describe(&self, engines: &[Engine], tally: &Tally) -> Diagnostic {
        let (name, examples) = (&self.buffer.name, tally.examples(self.rule, self.buffer));
        let message = format!(
            "`{name}` on {} differs from {} in {}: {}",
            listed(engines, "and"),
            self.against.map_or("[expect]", Engine::name),
            tally.extent(self.wanted.len() / self.rule.element.size as usize),
            examples[0],
        );
        let mut mismatch = Diagnostic::error(Code::Mismatch, message).at(self.rule.span);
        mismatch.hints.extend((examples.len() > 1).then(|| examples[1..].join("\n")));
        let allow =
            |why, keys| format!("{why}; allow it with `{name} = {{ {keys} }}` in `[compare]`");
        if !tally.is_beyond_cancellation {
            mismatch.severity = Severity::Warning;
            return mismatch.hint(allow(CANCELLATION, "abs = …"));
        }
        if let Some(cause) = self.cause {
            return mismatch.hint(format!("the `{}` that sim found may be why", cause.name()));
        }
        if self.against.is_some() && !tally.is_beyond_rounding {
            mismatch = mismatch.hint(allow(ROUNDING, "abs = 1"));
        }
        let is_narrow = engines == [Engine::Wgpu] && self.address_bits == 32;
        if is_narrow { mismatch.hint(ADDRESS_BITS) } else { mismatch }
    }
}
