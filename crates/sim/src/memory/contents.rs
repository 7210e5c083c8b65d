//! A buffer between launches.

use clport_ir::image;
use clport_runtime::Buffer;
use std::borrow::Cow;
use std::ops::Range;

pub struct Contents<'a> {
    /// An image's start with its header.
    pub bytes: Cow<'a, [u8]>,
    /// A bit for each byte; empty when all are set.
    unset: Vec<u8>,
    pub header: usize,
}

impl<'a> Contents<'a> {
    pub fn new(buffer: &'a Buffer) -> Self {
        let header = buffer.image.map(|it| image::header(it.size, it.order, it.channel));
        let bytes = match header {
            Some(header) => Cow::Owned([&header[..], &buffer.bytes].concat()),
            None => Cow::Borrowed(&buffer.bytes[..]),
        };
        let (size, header) = (bytes.len(), bytes.len() - buffer.bytes.len());
        let mut contents = Contents { bytes, unset: Vec::new(), header };
        if !buffer.has_content {
            contents.mark(header..size, false);
        }
        for gap in &buffer.unset {
            contents.mark(header + gap.start..header + gap.end, false);
        }
        contents
    }

    pub fn of(bytes: Vec<u8>) -> Self {
        Contents { bytes: bytes.into(), unset: Vec::new(), header: 0 }
    }

    /// Zeros that nobody has set, or `None` if there is no room for them.
    pub fn unset(header: &[u8], bytes: usize) -> Option<Contents<'static>> {
        Vec::<u8>::new().try_reserve_exact(header.len() + bytes).ok()?;
        let mut all = vec![0; header.len() + bytes];
        all[..header.len()].copy_from_slice(header);
        let mut contents = Contents { bytes: all.into(), unset: Vec::new(), header: header.len() };
        contents.forget();
        Some(contents)
    }

    pub fn into_owned(self) -> Contents<'static> {
        Contents { bytes: self.bytes.into_owned().into(), unset: self.unset, header: self.header }
    }

    /// The runs of `bytes` that are unset.
    pub fn gaps(&self, bytes: Range<usize>) -> Vec<Range<usize>> {
        let mut gaps: Vec<Range<usize>> = Vec::new();
        let view = self.view();
        for at in bytes.take_while(|_| !self.is_all_set()).filter(|&at| view.is_unset(at)) {
            match gaps.last_mut().filter(|gap| gap.end == at) {
                Some(gap) => gap.end += 1,
                None => gaps.push(at..at + 1),
            }
        }
        gaps
    }

    pub fn forget(&mut self) {
        self.mark(self.header..self.bytes.len(), false);
    }

    pub fn view(&self) -> Fixed<'_> {
        Fixed { bytes: &self.bytes, unset: &self.unset }
    }

    pub fn is_all_set(&self) -> bool {
        self.unset.is_empty()
    }

    pub fn mark(&mut self, bytes: Range<usize>, is_set: bool) {
        if self.unset.is_empty() && is_set {
            return;
        }
        self.unset.resize(self.bytes.len().div_ceil(8), 0);
        let mut at = bytes.start;
        while at < bytes.end {
            if at.is_multiple_of(8) && bytes.end - at >= 8 {
                self.unset[at / 8..bytes.end / 8].fill(if is_set { 0 } else { u8::MAX });
                at = bytes.end / 8 * 8;
                continue;
            }
            let count = (bytes.end - at).min(8 - at % 8);
            let (flags, bits) = (&mut self.unset[at / 8], u8::MAX >> (8 - count) << (at % 8));
            *flags = if is_set { *flags & !bits } else { *flags | bits };
            at += count;
        }
    }

    /// After [`Self::mark`]: spares later reads the look-up, if they can be spared it.
    pub fn settle(&mut self) {
        if self.unset.iter().all(|&flags| flags == 0) {
            self.unset = Vec::new();
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let mut bytes = self.bytes.into_owned();
        bytes.drain(..self.header);
        bytes
    }
}

/// Memory that does not change while it is looked at.
#[derive(Clone, Copy)]
pub struct Fixed<'a> {
    pub bytes: &'a [u8],
    pub unset: &'a [u8],
}

impl Fixed<'_> {
    #[inline]
    pub fn is_unset(&self, at: usize) -> bool {
        self.unset.get(at / 8).is_some_and(|flags| flags >> (at % 8) & 1 != 0)
    }

    pub fn unset_bits(&self, at: usize, size: usize) -> u64 {
        (at..at + size).rfold(0, |bits, at| bits << 8 | if self.is_unset(at) { 0xff } else { 0 })
    }
}
