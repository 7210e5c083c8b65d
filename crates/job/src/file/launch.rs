//! `[[launch]]`, and the source that it runs.

use super::{Job, Node};
use crate::{files, limits};
use clport_source::{Diagnostic, Span};

const KEYS: [&str; 9] =
    ["kernel", "global", "local", "offset", "args", "repeat", "source", "code", "options"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A path, relative to the job file.
    File(String),
    Code(String),
}

#[derive(Clone, Debug)]
pub struct ProgramEntry {
    pub source: Source,
    pub source_span: Span,
    pub options: String,
    pub options_span: Span,
}

#[derive(Clone, Debug)]
pub struct LaunchEntry {
    /// Indexes [`Job::programs`].
    pub program: usize,
    /// It may be left out where the source has one kernel.
    pub kernel: Option<String>,
    pub(crate) kernel_span: Span,
    pub(crate) global: Sizes,
    pub(crate) local: Option<Sizes>,
    pub(crate) offset: Option<Sizes>,
    pub(crate) repeat: u32,
    pub(crate) args: Option<Node>,
}

/// A number for each dimension.
#[derive(Clone, Debug)]
pub(crate) struct Sizes {
    pub values: Vec<u64>,
    pub span: Span,
}

impl Job {
    pub(super) fn read_launch(&mut self, root: &Node, node: &Node) -> Result<(), Diagnostic> {
        node.only("a launch", &KEYS)?;
        let repeat = node.optional("repeat", read_repeat)?.unwrap_or(1);
        let launch = LaunchEntry {
            program: self.read_program(root, node)?,
            kernel: node.optional("kernel", Node::text)?.map(String::from),
            kernel_span: node.get("kernel").unwrap_or(node).span,
            global: read_sizes(node.required("global", "[1024]")?)?,
            local: node.optional("local", read_sizes)?,
            offset: node.optional("offset", read_sizes)?,
            repeat,
            args: node.get("args").cloned(),
        };
        self.launches.push(launch);
        Ok(())
    }

    fn read_program(&mut self, root: &Node, launch: &Node) -> Result<usize, Diagnostic> {
        let (kind, source) = find_source(launch)?.or(find_source(root)?).ok_or_else(|| {
            root.error("the job has no source")
                .hint("add `source = \"kernel.cl\"` or `code = '''…'''` above the first `[table]`")
        })?;
        let options = launch.get("options").or(root.get("options"));
        let (source_span, options_span) = (source.span, options.map_or(Span::NONE, |it| it.span));
        let is_same_entry =
            |it: &ProgramEntry| (it.source_span, it.options_span) == (source_span, options_span);
        if let Some(known) = self.programs.iter().position(is_same_entry) {
            return Ok(known);
        }
        let source = kind(source.text()?.into());
        let options = options.map(Node::text).transpose()?.unwrap_or_default().to_owned();
        let is_equal = |it: &ProgramEntry| it.options == options && it.source == source;
        if let Some(known) = self.programs.iter().position(is_equal) {
            return Ok(known);
        }
        limits::check(
            "the job",
            self.programs.len() as u64 + 1,
            "or more sources",
            limits::PROGRAMS,
        )?;
        let entry = ProgramEntry { source, source_span, options, options_span };
        let bytes = |it: &ProgramEntry| match &it.source {
            Source::File(text) | Source::Code(text) => text.len() + it.options.len(),
        };
        files::check_sources(self.programs.iter().chain([&entry]).map(bytes).sum())?;
        self.programs.push(entry);
        Ok(self.programs.len() - 1)
    }
}

type SourceKind = fn(String) -> Source;

fn find_source(table: &Node) -> Result<Option<(SourceKind, &Node)>, Diagnostic> {
    match (table.get("source"), table.get("code")) {
        (Some(path), Some(_)) => Err(path.error("give `source` or `code`, not both")),
        (Some(path), None) => Ok(Some((Source::File, path))),
        (None, Some(code)) => Ok(Some((Source::Code, code))),
        (None, None) => Ok(None),
    }
}

fn read_sizes(node: &Node) -> Result<Sizes, Diagnostic> {
    let values = node.items().iter().map(Node::count).collect::<Result<_, _>>()?;
    Ok(Sizes { values, span: node.span })
}

fn read_repeat(node: &Node) -> Result<u32, Diagnostic> {
    let repeat = node.count()?;
    limits::check("the launch", repeat, "repeats", limits::REPEATS).map_err(|e| e.at(node.span))?;
    if repeat == 0 { Err(node.expected("1 or more")) } else { Ok(repeat as u32) }
}
