//! Changes to a job file that keep its comments and layout.
//!
//! A path is keys and list positions: `["launch", "0", "global"]`. Values are TOML text.

use crate::file::{check_size, job_error, not_toml};
use clport_source::{Diagnostic, Span};
use toml_edit::visit_mut::VisitMut;
use toml_edit::{DocumentMut, InlineTable, Item, Key, KeyMut, Table, Value};

/// The value at `path`, as it is written. `None` if it is absent, or `job` is not TOML.
pub fn get(job: &str, path: &[&str]) -> Option<String> {
    let mut value = find(parse(job).ok()?.as_item_mut(), path)?.clone().into_value().ok()?;
    value.decor_mut().clear();
    Some(value.to_string())
}

/// The string at `path`, without its quotes and escapes.
pub fn get_string(job: &str, path: &[&str]) -> Option<String> {
    find(parse(job).ok()?.as_item_mut(), path)?.as_str().map(String::from)
}

/// The keys of the table at `path`, in order.
pub fn keys(job: &str, path: &[&str]) -> Vec<String> {
    let keys =
        |table: &mut Item| Some(table.as_table_like()?.iter().map(|(k, _)| k.into()).collect());
    parse(job).ok().and_then(|mut job| keys(find(job.as_item_mut(), path)?)).unwrap_or_default()
}

/// Sets the value at `path`, and makes the tables on the way. A list grows by one at its end.
pub fn set(job: &str, path: &[&str], value: &str) -> Result<String, Diagnostic> {
    check_size(value)?;
    let mut value: Value = value.trim().parse().map_err(|error: toml_edit::TomlError| {
        job_error(Span::NONE, format!("`{value}` is not a TOML value: {}", error.message()))
    })?;
    let mut document = parse(job)?;
    let mut item = document.as_item_mut();
    for (depth, key) in path.iter().enumerate() {
        let absent = || job_error(Span::NONE, format!("the job has no `{}`", path.join(".")));
        item = enter(item, key, depth == 0 && path.len() > 1).ok_or_else(absent)?;
    }
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
    if let Some(parent) = path.split_last().and_then(|(_, rest)| find(document.as_item_mut(), rest))
    {
        parent.as_inline_table_mut().map(InlineTable::fmt);
    }
    Ok(document.to_string())
}

/// Removes what is at `path`, if anything is.
pub fn remove(job: &str, path: &[&str]) -> Result<String, Diagnostic> {
    let mut document = parse(job)?;
    if let Some((last, rest)) = path.split_last()
        && let Some(parent) = find(document.as_item_mut(), rest)
    {
        match (parent, last.parse::<usize>()) {
            (Item::ArrayOfTables(list), Ok(at)) if at < list.len() => drop(list.remove(at)),
            (Item::Value(Value::Array(list)), Ok(at)) if at < list.len() => drop(list.remove(at)),
            (Item::Value(Value::InlineTable(table)), _) => {
                table.remove(last);
                table.fmt();
            }
            (Item::Table(table), _) => drop(table.remove(last)),
            _ => {}
        }
    }
    Ok(document.to_string())
}

/// Gives the key at `path` another name, where it stands.
pub fn rename(job: &str, path: &[&str], name: &str) -> Result<String, Diagnostic> {
    let mut document = parse(job)?;
    if let Some((last, rest)) = path.split_last()
        && let Some(table) = find(document.as_item_mut(), rest).and_then(Item::as_table_like_mut)
    {
        let keys = table.iter().filter_map(|(key, _)| table.key(key).cloned());
        for key in keys.skip_while(|key| key.get() != *last).collect::<Vec<_>>() {
            let item = table.remove(&key).unwrap_or_default();
            let renamed = || Key::new(name).with_leaf_decor(key.leaf_decor().clone());
            let key = if key.get() == *last { renamed() } else { key.clone() };
            table.entry_format(&key).or_insert(item);
        }
    }
    Ok(document.to_string())
}

/// Each key of each buffer and of each launch, and each argument, with its path and its value as
/// it is written. `None` if `job` is not TOML.
pub fn entries(job: &str) -> Option<Vec<(Vec<String>, String)>> {
    fn visit(item: &Item, path: Vec<String>, found: &mut Vec<(Vec<String>, String)>) {
        let is_args = path.len() == 3 && path[0] == "launch" && path[2] == "args";
        if path.len() < 3 || is_args {
            let named = item.as_table_like().into_iter().flat_map(|table| table.iter());
            let listed = (0..).map_while(|at: usize| Some((at.to_string(), item.get(at)?)));
            for (key, child) in named.map(|(key, child)| (key.to_owned(), child)).chain(listed) {
                visit(child, [&path[..], &[key]].concat(), found);
            }
        } else if let Ok(mut value) = item.clone().into_value() {
            value.decor_mut().clear();
            found.push((path, value.to_string()));
        }
    }
    let (document, mut found) = (parse(job).ok()?, Vec::new());
    for section in ["buffers", "launch"] {
        if let Some(item) = document.get(section) {
            visit(item, vec![section.into()], &mut found);
        }
    }
    Some(found)
}

/// The text of a TOML string: the reverse of [`quoted`].
pub fn unquoted(value: &str) -> Option<String> {
    value.parse::<Value>().ok()?.as_str().map(String::from)
}

/// Gives `change` each string with its key, at any depth but in `args`, and sets what it returns.
pub fn map_strings(
    job: &str,
    change: &mut dyn FnMut(&str, &str) -> Option<String>,
) -> Result<String, Diagnostic> {
    struct Mapper<'a>(&'a mut dyn FnMut(&str, &str) -> Option<String>, bool);
    impl VisitMut for Mapper<'_> {
        fn visit_table_like_kv_mut(&mut self, key: KeyMut, item: &mut Item) {
            let new = item.as_str().and_then(|old| self.0(&key, old));
            if let Some((Ok(mut new), old)) =
                new.map(|it| quoted(&it).parse::<Value>()).zip(item.as_value_mut())
            {
                *new.decor_mut() = old.decor().clone();
                (*old, self.1) = (new, true);
            } else if key.get() != "args" {
                self.visit_item_mut(item);
            }
        }
    }
    let (mut document, mut mapper) = (parse(job)?, Mapper(change, false));
    mapper.visit_document_mut(&mut document);
    Ok(if mapper.1 { document.to_string() } else { job.into() })
}

/// The job's inline source.
pub fn code(job: &str) -> Option<String> {
    get_string(job, &["code"])
}

/// For each launch, whether it has inline source of its own.
pub fn launches_have_code(job: &str) -> Vec<bool> {
    let Ok(mut job) = parse(job) else { return Vec::new() };
    let has_code = |at: usize| {
        let launch = find(job.as_item_mut(), &["launch", &at.to_string()])?;
        Some(launch.get("code").is_some_and(Item::is_str))
    };
    (0..).map_while(has_code).collect()
}

/// Makes `code` the job's source, in place of any other.
pub fn set_code(job: &str, code: &str) -> Result<String, Diagnostic> {
    let mut document = parse(job)?;
    let replaced = document.remove_entry("source");
    if let Some((old, item)) = replaced.filter(|_| !document.contains_key("code")) {
        document
            .insert_formatted(&Key::new("code").with_leaf_decor(old.leaf_decor().clone()), item);
    }
    set(&document.to_string(), &["code"], &quoted(code))
}

/// `text` as a TOML string: between `'''` if it has several lines and can stand there.
pub fn quoted(text: &str) -> String {
    let needs_escape = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    if text.contains('\n') && !text.contains("'''") && !text.contains(needs_escape) {
        return format!("'''\n{text}'''");
    }
    Value::from(text).to_string()
}

fn parse(job: &str) -> Result<DocumentMut, Diagnostic> {
    check_size(job)?;
    job.parse().map_err(|error| not_toml(job, &error))
}

fn find<'a>(root: &'a mut Item, path: &[&str]) -> Option<&'a mut Item> {
    path.iter().try_fold(root, |item, key| match item.is_table_like() {
        true => item.as_table_like_mut()?.get_mut(key),
        false => item.get_mut(key.parse::<usize>().ok()?),
    })
}

/// The item under `key`, made if need be: a `[section]` if `is_section`, else an inline table.
fn enter<'a>(item: &'a mut Item, key: &str, is_section: bool) -> Option<&'a mut Item> {
    if item.is_table_like() {
        let new = if is_section { Item::Table(Table::new()) } else { InlineTable::new().into() };
        return Some(item.as_table_like_mut()?.entry(key).or_insert(new));
    }
    let at: usize = key.parse().ok()?;
    match item {
        Item::ArrayOfTables(list) if at == list.len() => list.push(Table::new()),
        Item::Value(Value::Array(list)) if at == list.len() => list.push(InlineTable::new()),
        _ => {}
    }
    item.get_mut(at)
}
