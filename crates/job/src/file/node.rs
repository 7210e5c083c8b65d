//! A TOML document as a tree with spans, and the errors of reading it as something else.

use super::check_size;
use crate::JOB_FILE;
use crate::number::Number;
use crate::text::alternatives;
use clport_ir::Scalar;
use clport_source::{Code, Diagnostic, Span, closest};
use std::ops::Range;
use toml_edit::{Document, Item, TableLike, TomlError};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Number(Number),
    Text(String),
    Bool(bool),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub span: Span,
    pub node: Node,
}

impl Node {
    pub fn parse(text: &str) -> Result<Node, Diagnostic> {
        check_size(text)?;
        let document = Document::parse(text).map_err(|error| not_toml(text, &error))?;
        Ok(Node { span: Span::NONE, value: table(document.as_table()) })
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        job_error(self.span, message)
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match &self.value {
            Value::Number(number) => number.to_string(),
            Value::Text(_) => "a string".into(),
            Value::Bool(truth) => format!("`{truth}`"),
            Value::List(_) => "a list".into(),
            Value::Table(_) => "a table".into(),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    pub fn text(&self) -> Result<&str, Diagnostic> {
        let Value::Text(text) = &self.value else { return Err(self.expected("a string")) };
        Ok(text)
    }

    pub fn bool(&self) -> Result<bool, Diagnostic> {
        let Value::Bool(truth) = self.value else { return Err(self.expected("`true` or `false`")) };
        Ok(truth)
    }

    pub fn number(&self) -> Result<Number, Diagnostic> {
        match &self.value {
            Value::Number(number) => Ok(*number),
            Value::Bool(truth) => Ok(Number::Integer((*truth).into())),
            Value::Text(text) => Number::from_c(text)
                .ok_or_else(|| self.error(format!("expected a number, found `{text}`"))),
            _ => Err(self.expected("a number")),
        }
    }

    pub fn bits(&self, scalar: Scalar) -> Result<u64, Diagnostic> {
        self.number()?.bits(scalar).map_err(|why| self.error(why))
    }

    /// A whole number that is not negative.
    pub fn count(&self) -> Result<u64, Diagnostic> {
        let count = self.number()?.integer().filter(|&count| count >= 0);
        let count = count.ok_or_else(|| self.expected("a whole number, 0 or more"))?;
        Ok(count.try_into().unwrap_or(u64::MAX))
    }

    /// The entries of a list. Anything else stands for a list of itself.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn entries(&self) -> Result<&[Entry], Diagnostic> {
        let Value::Table(entries) = &self.value else { return Err(self.expected("a table")) };
        Ok(entries)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let Value::Table(entries) = &self.value else { return None };
        entries.iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    pub fn optional<'a, T>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        self.get(key).map(read).transpose()
    }

    pub fn required(&self, key: &str, example: &str) -> Result<&Node, Diagnostic> {
        self.get(key).ok_or_else(|| {
            self.error(format!("`{key}` is missing")).hint(format!("add `{key} = {example}`"))
        })
    }

    /// Checks that this is a table with no key but `known`.
    pub fn only(&self, owner: &str, known: &[&str]) -> Result<(), Diagnostic> {
        let Some(stray) = self.entries()?.iter().find(|entry| !known.contains(&&*entry.key)) else {
            return Ok(());
        };
        let error = job_error(stray.span, format!("{owner} has no key `{}`", stray.key));
        Err(match closest(&stray.key, known.iter().copied()) {
            Some(meant) => error.fix(format!("did you mean `{meant}`?"), stray.span, meant),
            None => error.hint(alternatives(&stray.key, known.iter().copied())),
        })
    }

    /// The value that goes with this name. Case and OpenCL's prefixes do not matter.
    pub fn choice<T: Copy>(&self, what: &str, names: &[(&str, T)]) -> Result<T, Diagnostic> {
        let given = self.text()?.to_ascii_uppercase();
        let prefixes = ["CLK_", "CL_", "ADDRESS_", "FILTER_"];
        let bare = prefixes.iter().fold(&*given, |name, prefix| name.trim_start_matches(prefix));
        let found = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(bare));
        found.map(|&(_, value)| value).ok_or_else(|| {
            let hint = alternatives(bare, names.iter().map(|&(name, _)| name));
            self.error(format!("`{given}` is not {what}")).hint(hint)
        })
    }
}

pub(crate) fn job_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Job, message).at(span)
}

pub(crate) fn not_toml(text: &str, error: &TomlError) -> Diagnostic {
    let message = error.message().trim();
    let diagnostic = job_error(span(error.span()), format!("the job is not valid TOML: {message}"));
    let (before, after) = text.split_at_checked(error.span().unwrap_or(0..0).start).unzip();
    let start = before.and_then(|before| before.rsplit('\n').next()).unwrap_or_default();
    let line = format!("{start}{}", after.and_then(|a| a.lines().next()).unwrap_or_default());
    diagnostic.hint(if line.contains([char::REPLACEMENT_CHARACTER, '\0']) {
        crate::text::SAVE_AS_UTF_8
    } else if line.contains(['“', '”', '‘', '’', '„']) {
        "this line has typographic quotes: type straight ones, `\"`"
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{200b}']) {
        "this line has a non-breaking or invisible space: type an ordinary one"
    } else if line.starts_with("```") {
        "this is a fence of Markdown: remove it, and the one at the end"
    } else if text.lines().take(3).all(|line| line.trim_start().starts_with(char::is_numeric)) {
        "the lines start with line numbers, as a page or an editor shows them: remove those"
    } else if message.contains("overflow") {
        "TOML's integers end at 2^63 - 1: put a larger one in quotes"
    } else if message.contains("escape") {
        "between single quotes, as in `code = '''…'''`, a backslash stands for itself"
    } else {
        "docs/jobs.md describes job files, and `clport new` writes one to start from"
    })
}

fn span(range: Option<Range<usize>>) -> Span {
    range.map_or(Span::NONE, |range| Span::new(JOB_FILE, range.start as u32, range.end as u32))
}

fn table(table: &dyn TableLike) -> Value {
    let entry = |(key, item): (&str, &Item)| {
        let span = span(table.key(key).and_then(|key| key.span()));
        let node = from_item(item);
        let node = Node { span: if node.span.is_none() { span } else { node.span }, ..node };
        Entry { key: key.into(), span, node }
    };
    Value::Table(table.iter().map(entry).collect())
}

fn from_item(item: &Item) -> Node {
    let section = |part: &toml_edit::Table| Node { span: span(part.span()), value: table(part) };
    let list = |items| Node { span: Span::NONE, value: Value::List(items) };
    match item {
        Item::Value(value) => from_value(value),
        Item::Table(part) => section(part),
        Item::ArrayOfTables(parts) => list(parts.iter().map(section).collect()),
        Item::None => list(Vec::new()),
    }
}

fn from_value(given: &toml_edit::Value) -> Node {
    use toml_edit::Value as Toml;
    let value = match given {
        Toml::String(text) => Value::Text(text.value().clone()),
        Toml::Integer(number) => Value::Number(Number::Integer((*number.value()).into())),
        Toml::Float(number) => Value::Number(Number::Float(*number.value())),
        Toml::Boolean(truth) => Value::Bool(*truth.value()),
        Toml::Datetime(date) => Value::Text(date.value().to_string()),
        Toml::Array(items) => Value::List(items.iter().map(from_value).collect()),
        Toml::InlineTable(entries) => table(entries),
    };
    Node { span: span(given.span()), value }
}
