//! A launch's global size, local size and offset.

use super::Call;
use super::local_size::choose;
use crate::file::Sizes;
use crate::hints::{GUARD_EXTRA_ITEMS, nearest_sizes};
use crate::number::{counted, grouped, product};
use crate::{Argument, limits};
use clport_source::{Code, Diagnostic};

pub(super) struct WorkSize {
    pub global: [u32; 3],
    pub local: [u32; 3],
    pub offset: [u32; 3],
}

pub(super) fn resolve(call: Call, arguments: &[Argument]) -> Result<WorkSize, Diagnostic> {
    let (entry, dimensions) = (call.entry, call.entry.global.values.len());
    if !(1..=3).contains(&dimensions) {
        return Err(error(&entry.global, format!("`global` takes 1 to 3 sizes, not {dimensions}")));
    }
    let global = padded("global", &entry.global, dimensions, 1)?;
    let offset = entry.offset.as_ref().map(|sizes| padded("offset", sizes, dimensions, 0));
    let offset = offset.transpose()?.unwrap_or_default();
    let last_id = (0..3).map(|d| u64::from(offset[d]) + u64::from(global[d]) - 1).fold(0, u64::max);
    limits::check("the launch", product(&entry.global.values), "work-items", limits::WORK_ITEMS)
        .and(limits::check("the launch", last_id, "as its last global id", u32::MAX.into()))
        .map_err(|error| error.at(entry.global.span))?;
    let local = stated_local(call, dimensions)?.unwrap_or_else(|| choose(call, global, arguments));
    match (0..3).find(|&d| !global[d].is_multiple_of(local[d])) {
        Some(dimension) => Err(not_a_multiple(call, global, local, dimension)),
        None => Ok(WorkSize { global, local, offset }),
    }
}

/// By the job, or else by the kernel.
fn stated_local(call: Call, dimensions: usize) -> Result<Option<[u32; 3]>, Diagnostic> {
    let required = call.kernel.and_then(|kernel| kernel.required_group_size);
    let Some(sizes) = &call.entry.local else { return Ok(required) };
    let local = padded("local", sizes, dimensions, 1)?;
    let Some(required) = required.filter(|&required| required != local) else {
        return Ok(Some(local));
    };
    let message = format!("the kernel's `reqd_work_group_size` is {required:?}, not {local:?}");
    Err(error(sizes, message).hint("leave `local` out, and that size is used"))
}

fn error(sizes: &Sizes, message: String) -> Diagnostic {
    Diagnostic::error(Code::WorkSize, message).at(sizes.span)
}

/// `least` is both the smallest value and that of an unused dimension.
fn padded(key: &str, sizes: &Sizes, dimensions: usize, least: u32) -> Result<[u32; 3], Diagnostic> {
    if sizes.values.len() != dimensions {
        let given = counted(sizes.values.len() as u64, "dimension");
        return Err(error(sizes, format!("`{key}` has {given}, but `global` has {dimensions}")));
    }
    let mut padded = [least; 3];
    for (place, &size) in padded.iter_mut().zip(&sizes.values) {
        if size < least.into() {
            return Err(error(sizes, format!("a {key} size may not be 0")));
        }
        limits::check(&format!("`{key}`"), size, "in one dimension", u32::MAX.into())
            .map_err(|error| error.at(sizes.span))?;
        *place = size as u32;
    }
    Ok(padded)
}

fn not_a_multiple(call: Call, global: [u32; 3], local: [u32; 3], at: usize) -> Diagnostic {
    let sizes = &call.entry.global;
    let dimensions = sizes.values.len().max(at + 1);
    let (whole, part) = (u64::from(global[at]), u64::from(local[at]));
    let place = if dimensions > 1 { format!("in dimension {at}, ") } else { String::new() };
    let message = format!(
        "{place}the global size {} is not a multiple of the local size {}",
        grouped(whole),
        grouped(part)
    );
    let diagnostic = error(sizes, message);
    let diagnostic = match &call.entry.local {
        Some(own) => diagnostic.label(own.span, "the local size").hint(nearest_sizes(whole, part)),
        None => diagnostic.hint("the local size is the kernel's `reqd_work_group_size`"),
    };
    let round_up = |d: usize| u64::from(global[d]).next_multiple_of(local[d].max(1).into());
    let rounded = format!("{:?}", (0..dimensions).map(round_up).collect::<Vec<_>>());
    diagnostic.hint(GUARD_EXTRA_ITEMS).fix("round the global size up", sizes.span, rounded)
}
