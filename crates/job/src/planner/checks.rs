//! `[expect]` and `[compare]`, held against the buffers.

use super::{Pending, Planner, all};
use crate::compare::{Checks, Printing, Rule, Tolerance};
use crate::file::{Expectation, job_error};
use crate::formats::Wanted;
use crate::text::alternatives;
use crate::{Element, limits};
use clport_ir::Scalar;
use clport_source::Diagnostic;

impl Planner<'_> {
    pub(super) fn checks(&self, buffers: &[Pending]) -> Result<Checks, Vec<Diagnostic>> {
        let is_printf = |entry: &&Expectation| {
            entry.data.name == "printf" && buffers.iter().all(|it| it.buffer.name != "printf")
        };
        let comparisons = self.job.comparisons.iter().filter(|entry| !is_printf(entry));
        let entries = comparisons.chain(&self.job.expectations);
        let stated = all(entries.map(|entry| Ok((entry, self.rule(entry, buffers)?))))?;
        let mut rules: Vec<Rule> =
            buffers.iter().map(|pending| Rule::new(view(pending), pending.buffer.span)).collect();
        let (mut tails, mut is_compared) = (vec![None; rules.len()], vec![false; rules.len()]);
        for (entry, (index, rule)) in stated {
            let between = std::mem::replace(&mut rules[index], rule);
            let Rule { element, expected, tolerance, unordered, span, .. } = &rules[index];
            let Some(skipped) = expected.as_ref().map(Vec::len) else {
                is_compared[index] = true;
                continue;
            };
            // Unless `[compare]` speaks of it, the rest is given the room that the start has.
            let tail = match is_compared[index] {
                true => between,
                false => Rule {
                    element: entry
                        .data
                        .type_name
                        .as_ref()
                        .map_or(&between.element, |_| element)
                        .clone(),
                    tolerance: *tolerance,
                    unordered: *unordered,
                    span: *span,
                    ..between
                },
            };
            let has_tail = (skipped as u64) < buffers[index].buffer.size();
            tails[index] = has_tail.then_some(Rule { skipped, ..tail });
        }
        for (rule, pending) in rules.iter_mut().zip(buffers).filter(|(rule, _)| rule.rounding) {
            // OpenCL lets a device round to an image's `half` either to nearest or toward zero.
            if pending.buffer.image.is_some_and(|image| image.scalar() == Scalar::F16) {
                rule.tolerance.get_or_insert(Tolerance { ulp: 1.0, ..Tolerance::default() });
            }
        }
        let mut printing = Printing::new(self.given.modules);
        printing.expected.clone_from(&self.job.printf);
        printing.ignore = self.job.comparisons.iter().filter(is_printf).any(|entry| entry.ignore);
        Ok(Checks { rules, tails, printing })
    }

    fn rule(&self, entry: &Expectation, buffers: &[Pending]) -> Result<(usize, Rule), Diagnostic> {
        let (data, name) = (&entry.data, &entry.data.name);
        let names = || buffers.iter().map(|pending| pending.buffer.name.as_str());
        let index = names().position(|known| known == name).ok_or_else(|| {
            job_error(data.span, format!("there is no buffer `{name}`"))
                .hint(alternatives(name, names()))
        })?;
        let pending = &buffers[index];
        let named = data.type_name.as_ref().map(|(name, span)| self.named_type(name, *span));
        let typed = named.transpose()?.unwrap_or_else(|| pending.typed.clone());
        let (size, bytes) = (u64::from(typed.element.size), pending.buffer.size());
        let len = data.len.unwrap_or(bytes.div_ceil(size));
        if len > bytes / size {
            let ty = &typed.element.name;
            let message = format!("`{name}` has {bytes} bytes: too few for {len} of `{ty}`");
            return Err(job_error(data.span, message));
        }
        let is_stated = data.type_name.is_some() || data.content.is_some();
        let element = if is_stated { typed.element.clone() } else { view(pending) };
        let Expectation { tolerance, unordered, ignore, .. } = *entry;
        let rounding = entry.rounding.unwrap_or(data.content.is_none() && tolerance.is_none());
        let mut rule =
            Rule { tolerance, rounding, unordered, ignore, ..Rule::new(element, data.span) };
        if let Some((content, span)) = data.content.as_ref().filter(|_| self.given.fill) {
            let wanted = Wanted {
                len: Some(len),
                image: pending.buffer.image,
                room: self.most_bytes().min(limits::BUFFER_BYTES),
            };
            let loaded = content.load(*span, &typed, wanted, &|path: &str| self.read(path))?;
            loaded.fits(name, len)?;
            rule.expected = Some(loaded.into_bytes(len as usize)?);
        }
        Ok((index, rule))
    }
}

/// How to read a buffer between engines: as the kernel does, where that shows padding or floats
/// which the job's own type hides.
fn view(pending: &Pending) -> Element {
    let own = &pending.buffer.element;
    let knows_more = |seen: &&Element| {
        let shows_more = seen.dense_scalar().is_none() || seen.has_floats() && !own.has_floats();
        shows_more && pending.buffer.size().is_multiple_of(seen.size.into())
    };
    match pending.buffer.image.map(|image| image.scalar()) {
        Some(channel) if own.dense_scalar() != Some(channel) => Element::scalar(channel),
        _ => pending.seen_as.as_ref().filter(knows_more).unwrap_or(own).clone(),
    }
}
