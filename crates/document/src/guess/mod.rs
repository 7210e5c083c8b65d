//! Guessing all of a launch that nobody has chosen.

mod fill;
mod handover;

use crate::Document;
use crate::marks::{Due, Origin, Path};
use crate::part::Part;
use clport_ir::{Kernel, Module, ParameterKind};
use clport_job::{Bundle, edit};
use serde::{Deserialize, Serialize};

/// The kernel that the job last fitted. It names the arguments that the job only lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Known {
    pub kernel: String,
    pub parameters: Vec<String>,
}

/// The document with its guesses made again. `None` if nothing awaits a guess, or the source or the
/// job is too broken for one: the guess then waits until they are mended.
pub fn guess(document: &Document, known: &Known) -> Option<Document> {
    let due = Some(&document.marks.due).filter(|_| document.awaits_guess())?;
    let entries = edit::entries(document.job())?;
    let mut next = document.clone();
    next.marks.due = Due::Nothing;
    let string = |path: &[&str]| edit::get_string(document.job(), path);
    let file = string(&["source"]);
    let Some(source) = file.clone().map_or(Part::Code(None), Part::File).read(&document.bundle)
    else {
        return file.is_none().then_some(next);
    };
    let module = compile(&document.bundle, file.as_ref(), &source)?;

    let old_name = string(&["launch", "0", "kernel"]).unwrap_or_else(|| known.kernel.clone());
    let name = if let Due::Kernel(name) = due { name } else { &old_name };
    let kernel = module.kernel(name).or(module.first_supported()).or(module.kernels.first())?;
    let is_asked = matches!(due, Due::Kernel(_) | Due::Everything);
    let is_plain = entries.iter().all(|(at, _)| {
        at[0] == "buffers" || at[1] == "0" && !["source", "code", "options"].contains(&&*at[2])
    });
    if !is_plain && !is_asked {
        // Several launches are somebody's work, while any of them has its kernel.
        let mut named = entries.iter().filter(|(at, _)| at[0] == "launch" && at[2] == "kernel");
        let exists = |name: String| module.kernel(&name).is_some();
        if *due == Due::Edited || named.any(|(_, it)| edit::unquoted(it).is_some_and(exists)) {
            return Some(next);
        }
    }
    let arguments = named_arguments(&entries, known);
    let parameters = || kernel.params.iter().map(|param| &param.name);
    let is_renamed = *due == Due::Edited && arguments.iter().map(|it| &it.0).eq(parameters());
    let is_same = kernel.name == old_name || is_renamed;

    if document.origin() == Origin::Guessed && is_plain {
        if !is_same {
            next.shelve_sizes(&old_name, &kernel.name);
        }
    } else if is_same && !is_asked && is_plain && fits(document, kernel, &arguments, known) {
        if kernel.name != old_name {
            let name = edit::quoted(&kernel.name);
            next.bundle.text = edit::set(next.job(), &["launch", "0", "kernel"], &name).ok()?;
        }
        return Some(next);
    } else {
        next.take_over(&entries, &arguments, is_same && is_plain && !is_asked, known).ok()?;
    }
    if *due == Due::Everything {
        next.marks.settings.retain(|it| it.path[0] == "buffers" && it.path[2] == "file");
    } else if !is_same && document.origin() != Origin::Guessed {
        next.shelve_sizes(&old_name, &kernel.name);
    }
    if !is_same {
        next.name_after(&kernel.name, &old_name, document.origin()).ok()?;
    }
    next.hand_out_data(&module, kernel);
    next.fill_in(kernel, &source).ok()?;
    Some(next)
}

fn compile(bundle: &Bundle, file: Option<&String>, source: &str) -> Option<Module> {
    let options = edit::get_string(&bundle.text, &["options"]).unwrap_or_default();
    clport_tasks::compile(file.unwrap_or(&bundle.name), source, bundle, &options).ok()
}

/// The first launch's arguments with their parameters' names, as far as those are known.
fn named_arguments(entries: &[(Path, String)], known: &Known) -> Vec<(String, String)> {
    let arguments = entries.iter().filter(|(at, _)| at.len() == 4 && at[1] == "0");
    arguments.map(|(at, value)| (parameter_name(&at[3], known), value.clone())).collect()
}

fn parameter_name(key: &str, known: &Known) -> String {
    key.parse().ok().and_then(|at: usize| known.parameters.get(at)).map_or(key, |it| it).into()
}

/// Whether the job has an argument of the right kind for each parameter, and no more.
fn fits(
    document: &Document,
    kernel: &Kernel,
    arguments: &[(String, String)],
    known: &Known,
) -> bool {
    let buffers = edit::keys(document.job(), &["buffers"]);
    let is_listed = edit::keys(document.job(), &["launch", "0", "args"]).is_empty();
    let suits = |(at, param): (usize, &clport_ir::Parameter)| {
        let has_moved =
            known.parameters.iter().position(|it| *it == param.name).is_some_and(|old| old != at);
        let given = match is_listed {
            true => arguments.get(at).filter(|_| !has_moved),
            false => arguments.iter().find(|(name, _)| *name == param.name),
        };
        given.is_some_and(|(_, value)| suits(param.kind, value, &buffers))
    };
    arguments.len() == kernel.params.len() && kernel.params.iter().enumerate().all(suits)
}

fn suits(kind: ParameterKind, value: &str, buffers: &[String]) -> bool {
    let is_buffer = edit::unquoted(value).is_some_and(|it| it == "NULL" || buffers.contains(&it));
    let is_local = value.starts_with('{') && value.contains("local");
    match kind {
        ParameterKind::Buffer { .. } | ParameterKind::Image { .. } => is_buffer,
        ParameterKind::Local { .. } => is_local,
        _ => !is_buffer && !is_local,
    }
}

fn takes_buffer(kind: ParameterKind) -> bool {
    matches!(kind, ParameterKind::Buffer { .. } | ParameterKind::Image { .. })
}
