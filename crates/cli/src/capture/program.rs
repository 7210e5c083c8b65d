//! A recorded source, compiled as the driver saw it, and written out with its includes.

use super::Folders;
use crate::status::Failure;
use clport_capture::{Kernel, Program, Spool};
use clport_front::BuildOptions;
use clport_ir::{Module, Parameter};
use clport_job::files::{Names, normalize};
use clport_job::text::decode;
use clport_source::{Diagnostic, Sources};
use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A source that came from memory has no name of its own.
const SOURCE_NAME: &str = "the program's source";

pub struct Programs<'a> {
    spool: &'a Spool,
    compiled: HashMap<Program, Rc<Compiled>>,
    written: HashMap<Program, Written>,
}

pub struct Compiled {
    /// After an error among `diagnostics`, only its signatures can be trusted.
    pub module: Module,
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
    /// By absolute path.
    includes: BTreeMap<PathBuf, String>,
    searched: Vec<PathBuf>,
}

/// A job's `source` and `options`.
#[derive(Clone, PartialEq)]
pub struct Written {
    pub source: String,
    pub options: String,
}

impl<'a> Programs<'a> {
    pub fn new(spool: &'a Spool) -> Self {
        Programs { spool, compiled: HashMap::new(), written: HashMap::new() }
    }

    pub fn get(&mut self, program: &Program) -> Rc<Compiled> {
        let compile = || Rc::new(Compiled::new(program, self.spool));
        Rc::clone(self.compiled.entry(program.clone()).or_insert_with(compile))
    }

    /// Writes the program of `kernel`, once, under the name of the first kernel to need it.
    pub fn write(&mut self, kernel: &Kernel, folders: Folders) -> Result<Written, Failure> {
        let program = &kernel.program;
        if let Some(written) = self.written.get(program) {
            return Ok(written.clone());
        }
        let mut hasher = DefaultHasher::new();
        program.hash(&mut hasher);
        let stem = format!(
            "sources/{}-{:06x}",
            Names::default().claim(&kernel.name),
            hasher.finish() >> 40
        );
        let source = format!("{stem}.cl");
        folders
            .write(&source, &program.source.map_or(Ok(Vec::new()), |blob| folders.load(blob))?)?;
        let searched = self.get(program).write_includes(&stem, folders)?;
        let words =
            without_folders(&program.options).chain(searched.iter().map(|it| format!("-I{it}")));
        let written = Written { source, options: words.map(quoted).collect::<Vec<_>>().join(" ") };
        self.written.insert(program.clone(), written.clone());
        Ok(written)
    }
}

impl Compiled {
    fn new(program: &Program, spool: &Spool) -> Self {
        let text = |blob| spool.load(blob).ok().map(|bytes| decode(&bytes));
        let absolute =
            |path: &str| PathBuf::from(normalize(&program.folder.join(path).to_string_lossy()));
        let build = BuildOptions::parse(&program.options).unwrap_or_default();
        let named = build.include_dirs.iter().map(String::as_str);
        let searched = std::iter::once(".").chain(named).map(absolute).collect();
        let mut includes = BTreeMap::new();
        let mut read = |path: &str| {
            let path = absolute(path);
            let content = match program.headers.iter().find(|(name, _)| absolute(name) == path) {
                Some(&(_, header)) => text(header)?,
                None => decode(&std::fs::read(&path).ok()?),
            };
            includes.insert(path, content.clone());
            Some(content)
        };
        let source = program.source.and_then(text).unwrap_or_default();
        let (options, mut sources) =
            (clport_front::Options { build, address_bits: 64 }, Sources::default());
        let (module, diagnostics) =
            clport_front::compile(SOURCE_NAME, &source, &options, &mut read, &mut sources);
        let module = module
            .unwrap_or_else(|| clport_front::signatures(SOURCE_NAME, &source, &options, &mut read));
        Compiled { module, diagnostics, sources, includes, searched }
    }

    /// `None` if our front end does not understand it.
    pub fn parameter(&self, kernel: &Kernel, index: usize) -> Option<(&Module, &Parameter)> {
        Some((&self.module, self.module.kernel(&kernel.name)?.params.get(index)?))
    }

    /// Copies the included files, as they lie to one another, and gives the folders to search.
    fn write_includes(&self, root: &str, folders: Folders) -> Result<Vec<String>, Failure> {
        let files = || self.includes.keys();
        let holds_any = |folder: &Path| files().any(|file| file.starts_with(folder));
        // A file that is under none of them was reached through `..`, from any.
        let all_are_under = files().all(|file| self.searched.iter().any(|it| file.starts_with(it)));
        let used: Vec<_> =
            self.searched.iter().filter(|it| !all_are_under || holds_any(it)).collect();
        let Some(first) = files().next() else { return Ok(Vec::new()) };
        let is_common =
            |base: &&Path| files().chain(used.iter().copied()).all(|it| it.starts_with(base));
        let base = first.ancestors().skip(1).find(is_common).unwrap_or(Path::new("/"));
        let copied = |path: &Path| {
            normalize(&format!("{root}/{}", path.strip_prefix(base).unwrap_or(path).display()))
        };
        for (path, text) in &self.includes {
            folders.write(&copied(path), text.as_bytes())?;
        }
        let searched: Vec<_> = used.iter().map(|folder| copied(folder)).collect();
        let make = |folder| std::fs::create_dir_all(folders.out.join(folder));
        searched.iter().try_for_each(make).map_err(|error| Failure::io("make a folder", &error))?;
        Ok(searched)
    }
}

fn without_folders(options: &str) -> impl Iterator<Item = String> {
    let mut words = BuildOptions::split(options).unwrap_or_default().into_iter();
    std::iter::from_fn(move || {
        loop {
            match words.next()? {
                word if word == "-I" => drop(words.next()),
                word if word.starts_with("-I") => {}
                word => return Some(word),
            }
        }
    })
}

fn quoted(word: String) -> String {
    word.replace('"', "\\\"").replace(' ', "\\ ")
}
