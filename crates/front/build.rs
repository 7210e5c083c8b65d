//! Embeds `library/`, preprocessed and cut into definitions, so that a compilation parses only those
//! that it uses.

use clport_source::{Sources, Span};
use clport_syntax::ast::{Derived, Ident, Item, Storage};
use clport_syntax::{BuildOptions, Input};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

#[path = "src/builtins/macro_table.rs"]
mod macro_table;

/// Each range is a part of `text`.
#[derive(Default)]
struct Library {
    text: String,
    /// Each file's path, and its declarations of types.
    files: Vec<(String, Range<usize>)>,
    definitions: BTreeMap<String, Definition>,
}

struct Definition {
    file: usize,
    code: Range<usize>,
    place: String,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=library");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("library");
    let (mut texts, mut library) = (BTreeMap::new(), Library::default());
    read_folder(&root, "", &mut texts)?;
    texts
        .keys()
        .filter(|path| path.ends_with(".cl"))
        .for_each(|path| library.add_file(path, &texts));
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("library.rs"), library.into_rust()?)?)
}

fn read_folder(
    folder: &Path,
    prefix: &str,
    texts: &mut BTreeMap<String, String>,
) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            read_folder(&entry.path(), &format!("{name}/"), texts)?;
        } else if name.ends_with("_real.cl") {
            let text = fs::read_to_string(entry.path())?;
            for suffix in ["_f32", "_f64"] {
                texts.insert(name.replace("_real", suffix), text.replace("_real", suffix));
            }
        } else if name.ends_with(".cl") || name.ends_with(".h") {
            texts.insert(name, fs::read_to_string(entry.path())?);
        }
    }
    Ok(())
}

impl Library {
    fn add_text(&mut self, text: &str) -> Range<usize> {
        self.text += text;
        self.text.len() - text.len()..self.text.len()
    }

    fn add_file(&mut self, path: &str, texts: &BTreeMap<String, String>) {
        let (mut sources, mut types) = (Sources::default(), String::new());
        let (unit, diagnostics) =
            with_input(path, texts, |input| clport_syntax::parse(input, &mut sources));
        for diagnostic in diagnostics.iter().filter(|diagnostic| diagnostic.is_error()) {
            let place = diagnostic.span().map(|span| place(&sources, span));
            println!("cargo::error={}: {}", place.unwrap_or_default(), diagnostic.message);
        }
        let (tokens, _) = with_input(path, texts, |input| {
            clport_syntax::preprocess(input, &mut Sources::default())
        });
        let pieces = cut_into_items(&tokens);
        if pieces.len() != unit.items.len() {
            println!("cargo::error=library/{path}: cannot tell where each declaration ends");
        }
        for (item, piece) in unit.items.iter().zip(pieces) {
            if declares_types(item) {
                types += &piece;
            }
            defined_names(item)
                .for_each(|name| self.define(&name.name, &piece, place(&sources, name.span)));
        }
        let types = self.add_text(&types);
        self.files.push((path.into(), types));
    }

    fn define(&mut self, name: &str, code: &str, place: String) {
        match self.definitions.get(name) {
            // What a header defines comes with each file that includes it.
            Some(first) if first.place == place => {}
            Some(first) => {
                println!("cargo::error={place}: `{name}` is also defined at {}", first.place)
            }
            None => {
                let definition =
                    Definition { file: self.files.len(), code: self.add_text(code), place };
                self.definitions.insert(name.into(), definition);
            }
        }
    }

    fn into_rust(self) -> Result<String, std::fmt::Error> {
        let mut rust = format!("static TEXT: &str = {:?};\n", self.text);
        writeln!(rust, "static FILES: &[(&str, Range<u32>)] = &{:?};", self.files)?;
        writeln!(rust, "static DEFINITIONS: [Definition; {}] = [", self.definitions.len())?;
        for (name, Definition { file, code, .. }) in &self.definitions {
            let start = code.start + self.text[code.clone()].find(name).ok_or(std::fmt::Error)?;
            let name = start..start + name.len();
            writeln!(rust, "Definition {{ name: {name:?}, code: {code:?}, file: {file} }},")?;
        }
        Ok(rust + "];\n")
    }
}

fn with_input<T>(name: &str, texts: &BTreeMap<String, String>, read: impl FnOnce(Input) -> T) -> T {
    read(Input {
        name,
        text: &texts[name],
        options: &BuildOptions::default(),
        predefined: &|name| macro_table::find(name).map(|(value, _)| value),
        includes: &mut |path: &str| texts.get(&without_dots(path)).cloned(),
    })
}

/// The text of each declaration and function, from tokens with a space between each two.
fn cut_into_items(tokens: &str) -> Vec<String> {
    let is_mark = |token: &str| "()[]{},;".contains(token);
    let (mut items, mut item) = (Vec::new(), String::new());
    let (mut depth, mut is_function, mut previous) = (0, false, ";");
    for token in tokens.split(' ') {
        item.extend([if is_mark(previous) || is_mark(token) { "" } else { " " }, token]);
        match token {
            "{" if depth == 0 => (depth, is_function) = (1, previous == ")"),
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 && (token == ";" || token == "}" && is_function) {
            items.push(std::mem::take(&mut item));
        }
        previous = token;
    }
    items
}

fn declares_types(item: &Item) -> bool {
    matches!(item, Item::Declaration(list) if list.declarators.is_empty()
        || list.specifiers.storage == Some(Storage::Typedef))
}

/// The functions and variables that `item` defines.
fn defined_names(item: &Item) -> impl Iterator<Item = &Ident> {
    let (function, variables) = match item {
        Item::Function(function) => (Some(&function.declarator), &[][..]),
        Item::Declaration(list) if list.specifiers.storage != Some(Storage::Typedef) => {
            (None, &list.declarators[..])
        }
        _ => (None, &[][..]),
    };
    let variables = variables.iter().map(|variable| &variable.declarator);
    let variables =
        variables.filter(|it| !matches!(it.derived.last(), Some(Derived::Function { .. })));
    function.into_iter().chain(variables).filter_map(|declarator| declarator.name.as_ref())
}

/// As in `library/math/exp.cl:12`.
fn place(sources: &Sources, span: Span) -> String {
    let Some(file) = sources.file(span.file) else { return "library".into() };
    format!("library/{}:{}", without_dots(&file.name), file.line_of(span.start))
}

fn without_dots(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
