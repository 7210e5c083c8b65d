//! What a buffer holds at the start, or is expected to hold at the end.

mod series;
mod value;

pub(crate) use value::{read_hex, write_value};

use crate::file::{Node, Value, job_error};
use crate::formats::{self, Wanted};
use crate::number::{counted, grouped};
use crate::{Element, Files, limits};
use clport_ir::{TypeId, Types};
use clport_source::{Diagnostic, Span};
use series::Series;

pub(crate) const KEYS: [&str; 7] = ["values", "fill", "range", "random", "text", "hex", "file"];

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Values(Node),
    Fill(Node),
    Range(Node),
    Random(Node),
    Bytes(Vec<u8>),
    File(String),
}

/// An element with the type that it came from.
#[derive(Clone)]
pub(crate) struct Typed<'a> {
    pub types: &'a Types,
    pub ty: TypeId,
    pub element: Element,
}

/// Content whose length is known, if it has one, but which has not taken its memory yet.
pub(crate) struct Loaded<'a> {
    /// The elements that the content itself has.
    pub len: Option<u64>,
    /// As its file has it, width first.
    pub shape: Vec<usize>,
    element: Element,
    span: Span,
    filler: Filler<'a>,
}

enum Filler<'a> {
    Repeated(Vec<u8>),
    ThenZeros(Vec<u8>),
    Whole(Vec<u8>),
    Range(&'a Node),
    Random(&'a Node),
}

impl Content {
    pub fn read(table: &Node) -> Result<Option<(Content, Span)>, Diagnostic> {
        let mut given = table.entries()?.iter().filter(|entry| KEYS.contains(&&*entry.key));
        let Some(entry) = given.next() else { return Ok(None) };
        if let Some(second) = given.next() {
            let message = format!("give `{}` or `{}`, not both", entry.key, second.key);
            return Err(job_error(second.span, message));
        }
        let node = &entry.node;
        let table = |keys| node.only(&format!("`{}`", entry.key), keys).map(|()| node.clone());
        let content = match &*entry.key {
            "values" => Content::Values(node.clone()),
            "fill" => Content::Fill(node.clone()),
            "range" => Content::Range(table(&["start", "step"])?),
            "random" => Content::Random(table(&["seed", "min", "max"])?),
            "text" | "file" if node.text()?.contains(char::REPLACEMENT_CHARACTER) => {
                let error = node.error("this holds a byte that is no character");
                return Err(error.hint(crate::text::SAVE_AS_UTF_8));
            }
            "text" => Content::Bytes(node.text()?.into()),
            "hex" => Content::Bytes(read_hex(node)?),
            _ => Content::File(node.text()?.into()),
        };
        Ok(Some((content, node.span)))
    }

    /// Whether it has a length of its own, unlike one value or a series.
    pub fn has_len(&self) -> bool {
        matches!(self, Content::Values(_) | Content::Bytes(_) | Content::File(_))
    }

    /// `files` takes paths as the job gives them.
    pub fn load(
        &self,
        span: Span,
        typed: &Typed,
        wanted: Wanted,
        files: &dyn Files,
    ) -> Result<Loaded<'_>, Diagnostic> {
        let element = typed.element.clone();
        let size = u64::from(element.size);
        let mut shape = Vec::new();
        let filler = match self {
            Content::Values(list) => Filler::Repeated(listed(typed, list, wanted.room)?),
            Content::Fill(value) => Filler::Repeated(one(typed, value)?),
            Content::Range(table) => Filler::Range(table),
            Content::Random(table) => Filler::Random(table),
            Content::Bytes(bytes) => Filler::ThenZeros(bytes.clone()),
            Content::File(path) => {
                let table = formats::read(path, &element, wanted, files).map_err(|e| e.at(span))?;
                shape = table.shape;
                Filler::Whole(table.bytes)
            }
        };
        let len = match &filler {
            Filler::Repeated(bytes) | Filler::ThenZeros(bytes) | Filler::Whole(bytes)
                if self.has_len() =>
            {
                let given = bytes.len() as u64;
                if !given.is_multiple_of(size) && wanted.len.is_none() {
                    let (given, name) = (counted(given, "byte"), &element.name);
                    let message = format!("{given} is not a whole number of `{name}`s of {size}");
                    return Err(job_error(span, message));
                }
                Some(given.div_ceil(size))
            }
            _ => None,
        };
        Ok(Loaded { len, shape, element, span, filler })
    }
}

impl Loaded<'_> {
    /// Checks that it can fill `len` elements.
    pub fn fits(&self, name: &str, len: u64) -> Result<(), Diagnostic> {
        let Some(own) = self.len else { return Ok(()) };
        let fits = match &self.filler {
            Filler::Whole(bytes) => bytes.len() as u64 == len * u64::from(self.element.size),
            Filler::Repeated(_) if own == 0 => len == 0,
            _ => own <= len,
        };
        let (own, len) = (counted(own, "element"), grouped(len));
        let error = || job_error(self.span, format!("this gives {own}, but `{name}` has {len}"));
        if fits { Ok(()) } else { Err(error()) }
    }

    /// `len` has passed [`Loaded::fits`] and the limits.
    pub fn into_bytes(self, len: usize) -> Result<Vec<u8>, Diagnostic> {
        let (element, size) = (&self.element, len * self.element.size as usize);
        if let Filler::Whole(bytes) = self.filler {
            return Ok(bytes);
        }
        let mut bytes = limits::allocate(size).map_err(|error| error.at(self.span))?;
        match self.filler {
            Filler::Repeated(pattern) => repeat(&pattern, &mut bytes),
            Filler::ThenZeros(start) | Filler::Whole(start) => {
                bytes[..start.len()].copy_from_slice(&start)
            }
            Filler::Range(table) => series::fill(element, &mut bytes, |s| Series::range(table, s))?,
            Filler::Random(table) => {
                series::fill(element, &mut bytes, |s| Series::random(table, s))?
            }
        }
        Ok(bytes)
    }
}

/// Doubles what is filled, so that a short pattern costs few copies.
fn repeat(pattern: &[u8], bytes: &mut [u8]) {
    if pattern.iter().all(|&byte| byte == 0) {
        return;
    }
    let mut filled = pattern.len().min(bytes.len());
    bytes[..filled].copy_from_slice(&pattern[..filled]);
    while filled < bytes.len() {
        let more = filled.min(bytes.len() - filled);
        bytes.copy_within(..more, filled);
        filled += more;
    }
}

fn is_compound(node: &Node) -> bool {
    matches!(node.value, Value::List(_) | Value::Table(_))
}

/// One element. A number goes into every lane.
fn one(typed: &Typed, value: &Node) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = limits::allocate(typed.element.size as usize)?;
    if is_compound(value) {
        write_value(typed.types, typed.ty, value, &mut bytes)?;
    } else {
        typed.element.write_numbers(&mut bytes, |scalar| value.bits(scalar))?;
    }
    Ok(bytes)
}

/// A table for each element, or all their numbers in order, in lists nested in any way.
fn listed(typed: &Typed, list: &Node, room: u64) -> Result<Vec<u8>, Diagnostic> {
    let (element, mut leaves) = (&typed.element, Vec::new());
    collect_leaves(list, &mut leaves);
    let by_element = leaves.iter().any(|leaf| is_compound(leaf));
    let lanes = element.lanes.len();
    if !by_element && !leaves.len().is_multiple_of(lanes) {
        let (name, given) = (&element.name, leaves.len());
        let message = format!("each `{name}` takes {lanes} numbers, and there are {given}");
        return Err(list.error(message));
    }
    let len = if by_element { list.items().len() } else { leaves.len() / lanes };
    let size = len as u64 * u64::from(element.size);
    let mut bytes = limits::allocate_within(size, room).map_err(|error| error.at(list.span))?;
    if by_element {
        let mut pairs = bytes.chunks_exact_mut(element.size as usize).zip(list.items());
        pairs.try_for_each(|(place, item)| write_value(typed.types, typed.ty, item, place))?;
    } else {
        let mut leaves = leaves.into_iter();
        element
            .write_numbers(&mut bytes, |scalar| leaves.next().map_or(Ok(0), |l| l.bits(scalar)))?;
    }
    Ok(bytes)
}

fn collect_leaves<'a>(node: &'a Node, leaves: &mut Vec<&'a Node>) {
    match &node.value {
        Value::List(items) => items.iter().for_each(|item| collect_leaves(item, leaves)),
        _ => leaves.push(node),
    }
}
