//! Each buffer's length and shape.

use super::types::{Passed, passed_as};
use super::{Call, Planner};
use crate::content::{Loaded, Typed};
use crate::file::{BufferEntry, job_error};
use crate::formats::Wanted;
use crate::image::ImageEntry;
use crate::number::{grouped, product};
use crate::{Buffer, Element, Image, limits};
use clport_source::{Diagnostic, Span};
use std::ops::Range;

/// A buffer that has not taken its memory yet.
pub(super) struct Pending<'a> {
    pub buffer: Buffer,
    pub typed: Typed<'a>,
    /// What its kernel takes it for.
    pub seen_as: Option<Element>,
    content: Option<Loaded<'a>>,
}

impl Pending<'_> {
    pub fn finish(self, fill: bool) -> Result<Buffer, Diagnostic> {
        let bytes = match self.content {
            _ if !fill => Vec::new(),
            Some(content) => content.into_bytes(self.buffer.len)?,
            None => limits::allocate(self.buffer.size() as usize)?,
        };
        Ok(Buffer { bytes, ..self.buffer })
    }
}

impl<'a> Planner<'a> {
    /// Its content may take no more than `room` bytes.
    pub(super) fn measure(
        &self,
        entry: &'a BufferEntry,
        calls: &[Call<'a>],
        room: u64,
    ) -> Result<Pending<'a>, Diagnostic> {
        let data = &entry.data;
        let passed = passed_as(&data.name, calls);
        let typed = self.type_of(entry, passed.map(Passed::declared))?;
        let size = u64::from(typed.element.size);
        let wanted =
            Wanted { len: stated_len(entry, size), image: entry.image.map(|e| e.image), room };
        let files = |path: &str| self.read(path);
        let content = data.content.as_ref().map(|(c, span)| c.load(*span, &typed, wanted, &files));
        let content = content.transpose()?;
        let len = wanted.len.or(content.as_ref().and_then(|c| c.len)).ok_or_else(|| {
            job_error(data.span, format!("nothing says how long `{}` is", data.name))
                .hint("add `len = 1024`, counted in elements")
        })?;
        let (what, bytes) = (format!("`{}`", data.name), len.saturating_mul(size));
        limits::check(&what, bytes, "bytes", limits::BUFFER_BYTES).map_err(|e| e.at(data.span))?;
        content.as_ref().map_or(Ok(()), |content| content.fits(&data.name, len))?;
        let found = content.as_ref().map_or(&[][..], |content| &content.shape);
        let image = entry.image.map(|image| settle_image(image, found, bytes)).transpose()?;
        let implied = || image.map_or(found.into(), |image| image_shape(image, size));
        let buffer = Buffer {
            name: data.name.clone(),
            element: typed.element.clone(),
            len: len as usize,
            bytes: Vec::new(),
            has_content: content.is_some(),
            unset: unset_bytes(entry, bytes)?,
            shape: stated_shape(entry, len)?.unwrap_or_else(implied),
            image,
            span: data.span,
        };
        let seen_as = passed
            .map(Passed::seen_as)
            .and_then(|(types, ty)| Some(self.typed(types, ty).ok()?.element));
        Ok(Pending { buffer, typed, seen_as, content })
    }
}

/// From `len`, or else from the image or the shape.
fn stated_len(entry: &BufferEntry, element_size: u64) -> Option<u64> {
    let image = entry.image.map(|entry| entry.image.bytes().div_ceil(element_size));
    let has_own_len = entry.data.content.as_ref().is_some_and(|(content, _)| content.has_len());
    let shape = entry.shape.as_ref().filter(|_| !has_own_len).map(|(sizes, _)| product(sizes));
    entry.data.len.or(image.filter(|&len| len > 0)).or(shape)
}

fn unset_bytes(entry: &BufferEntry, bytes: u64) -> Result<Vec<Range<usize>>, Diagnostic> {
    let checked = |(gap, span): &(Range<u64>, Span)| {
        if gap.start > gap.end || gap.end > bytes {
            let (name, bytes) = (&entry.data.name, grouped(bytes));
            return Err(job_error(
                *span,
                format!("this is no range of the {bytes} bytes of `{name}`"),
            ));
        }
        Ok(gap.start as usize..gap.end as usize)
    };
    entry.unset.iter().map(checked).collect()
}

/// Takes the sizes that were left out from the file, and checks them against the buffer's.
fn settle_image(entry: ImageEntry, found: &[usize], bytes: u64) -> Result<Image, Diagnostic> {
    let mut image = entry.image;
    for (size, found) in image.size.iter_mut().zip(found).filter(|(size, _)| **size == 0) {
        *size = *found as u32;
    }
    if image.size.contains(&0) {
        return Err(job_error(entry.span, "the image needs a `width` and a `height`"));
    }
    if image.bytes() != bytes {
        let (needed, bytes) = (grouped(image.bytes()), grouped(bytes));
        let message = format!("this image has {needed} bytes, but its buffer has {bytes}");
        return Err(job_error(entry.span, message).hint("leave `len` out: the image gives it"));
    }
    Ok(image)
}

/// A shape may count pixels of several elements: they then widen its rows.
fn stated_shape(entry: &BufferEntry, len: u64) -> Result<Option<Vec<usize>>, Diagnostic> {
    let Some((sizes, span)) = &entry.shape else { return Ok(None) };
    let cells = product(sizes);
    if sizes.is_empty() || !(1..=len).contains(&cells) || !len.is_multiple_of(cells) {
        let (cells, len, name) = (grouped(cells), grouped(len), &entry.data.name);
        let message = format!("this shape has {cells} elements, but `{name}` has {len}");
        return Err(job_error(*span, message));
    }
    let mut sizes: Vec<usize> = sizes.iter().map(|&size| size as usize).collect();
    sizes[0] *= (len / cells) as usize;
    Ok(Some(sizes))
}

fn image_shape(image: Image, element_size: u64) -> Vec<usize> {
    let row_bytes = u64::from(image.size[0]) * u64::from(image.pixel_bytes());
    let mut sizes = vec![(row_bytes / element_size) as usize, image.size[1] as usize];
    sizes.extend(Some(image.size[2] as usize).filter(|&depth| depth > 1));
    if row_bytes.is_multiple_of(element_size) { sizes } else { Vec::new() }
}
