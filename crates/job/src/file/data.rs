//! The entries of `[buffers]`, `[expect]` and `[compare]`.

use super::{Entry, Node, job_error};
use crate::compare::Tolerance;
use crate::content::{self, Content};
use crate::image::ImageEntry;
use clport_source::{Diagnostic, Span};
use std::ops::Range;

const TOLERANCE_KEYS: [&str; 6] = ["type", "ulp", "abs", "rel", "rounding", "unordered"];

/// What a buffer and an expectation share.
#[derive(Clone, Debug)]
pub(crate) struct Data {
    pub name: String,
    pub span: Span,
    pub type_name: Option<(String, Span)>,
    pub len: Option<u64>,
    pub content: Option<(Content, Span)>,
}

#[derive(Clone, Debug)]
pub(crate) struct BufferEntry {
    pub data: Data,
    pub shape: Option<(Vec<u64>, Span)>,
    pub image: Option<ImageEntry>,
    /// In bytes.
    pub unset: Vec<(Range<u64>, Span)>,
}

/// How to judge a buffer: against its content if it has one, else between engines.
#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub data: Data,
    pub tolerance: Option<Tolerance>,
    pub rounding: Option<bool>,
    pub unordered: bool,
    pub ignore: bool,
}

impl Data {
    fn read(entry: &Entry) -> Result<Data, Diagnostic> {
        let node = &entry.node;
        Ok(Data {
            name: entry.key.clone(),
            span: entry.span,
            type_name: node.optional("type", |name| Ok((name.text()?.into(), name.span)))?,
            len: node.optional("len", Node::count)?,
            content: Content::read(node)?,
        })
    }
}

impl BufferEntry {
    pub fn read(entry: &Entry) -> Result<Self, Diagnostic> {
        let node = &entry.node;
        if entry.key == "NULL" {
            return Err(job_error(entry.span, "`NULL` stands for no buffer: choose another name"));
        }
        if node.entries().is_err() {
            let example = format!("write `{} = {{ type = \"float\", len = 1024 }}`", entry.key);
            return Err(node.expected("a table").hint(example));
        }
        let keys = ["type", "len", "shape", "image", "unset_bytes"];
        node.only("a buffer", &[&keys[..], &content::KEYS].concat())?;
        let gap = |gap: &Node| match gap.items() {
            [start, end] => Ok((start.count()?..end.count()?, gap.span)),
            _ => Err(gap.expected("a start and an end").hint("write `unset_bytes = [[16, 64]]`")),
        };
        let gaps = node.get("unset_bytes").map_or(&[][..], Node::items);
        let shape = |shape: &Node| {
            Ok((shape.items().iter().map(Node::count).collect::<Result<_, _>>()?, shape.span))
        };
        Ok(BufferEntry {
            data: Data::read(entry)?,
            shape: node.optional("shape", shape)?,
            image: node.optional("image", ImageEntry::read)?,
            unset: gaps.iter().map(gap).collect::<Result<_, _>>()?,
        })
    }
}

impl Expectation {
    pub fn read(entry: &Entry) -> Result<Self, Diagnostic> {
        let example = format!("write `{} = {{ values = [1, 2, 3] }}`", entry.key);
        entry.node.entries().map_err(|error| error.hint(&example))?;
        entry
            .node
            .only("an expectation", &[&TOLERANCE_KEYS[..], &content::KEYS, &["len"]].concat())?;
        let expectation = Self::read_keys(entry)?;
        if expectation.data.content.is_none() {
            return Err(job_error(entry.span, format!("nothing is expected of `{}`", entry.key))
                .hint(example)
                .hint("a tolerance between engines goes in `[compare]`"));
        }
        Ok(expectation)
    }

    pub fn read_comparison(entry: &Entry) -> Result<Self, Diagnostic> {
        entry.node.only("a comparison", &[&TOLERANCE_KEYS[..], &["ignore"]].concat())?;
        Self::read_keys(entry)
    }

    fn read_keys(entry: &Entry) -> Result<Self, Diagnostic> {
        let amount = |key| {
            entry.node.optional(key, |node| match node.number()?.float() {
                amount @ 0.0.. => Ok(amount),
                _ => Err(node.expected("a tolerance of 0 or more")),
            })
        };
        let amounts = [amount("ulp")?, amount("abs")?, amount("rel")?];
        let [ulp, abs, rel] = amounts.map(Option::unwrap_or_default);
        Ok(Expectation {
            data: Data::read(entry)?,
            tolerance: amounts.iter().any(Option::is_some).then_some(Tolerance { ulp, abs, rel }),
            rounding: entry.node.optional("rounding", Node::bool)?,
            unordered: entry.node.optional("unordered", Node::bool)?.unwrap_or(false),
            ignore: entry.node.optional("ignore", Node::bool)?.unwrap_or(false),
        })
    }
}
