//! A recorded source, compiled as the driver saw it, and written out with its includes.

use super::Folders;
use crate::status::Failure;
use clport_capture::{Included, Kernel, Program, Spool};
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
    includes: BTreeMap<PathBuf, Vec<u8>>,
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
    pub fn write(&mut self, kernel: &Kernel, folders: &Folders) -> Result<Written, Failure> {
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
        let (compiled, text) = (self.get(program), program.source.map(|blob| folders.load(blob)));
        let (text, (mut files, searched)) =
            (text.transpose()?.unwrap_or_default(), compiled.layout());
        files.push((".cl".into(), &text));
        let stem = folders.write(&stem, &files)?;
        let searched: Vec<_> =
            searched.iter().map(|it| normalize(&format!("{stem}{it}"))).collect();
        let make = |folder| std::fs::create_dir_all(folders.out.join(folder));
        searched.iter().try_for_each(make).map_err(|error| Failure::io("make a folder", &error))?;
        let source = format!("{stem}.cl");
        let words =
            without_folders(&program.options).chain(searched.iter().map(|it| format!("-I{it}")));
        let written = Written { source, options: clport_job::spell::options(words) };
        self.written.insert(program.clone(), written.clone());
        Ok(written)
    }
}

/// Stores the files that `program` includes, as they are now.
pub fn includes(program: &Program, spool: &Spool) -> Option<Included> {
    let files = Compiled::new(program, spool).includes.into_iter();
    files.map(|(path, bytes)| Some((path, spool.store(&bytes).ok()?.0))).collect()
}

impl Compiled {
    fn new(program: &Program, spool: &Spool) -> Self {
        let absolute =
            |path: &str| PathBuf::from(normalize(&program.folder.join(path).to_string_lossy()));
        let build = BuildOptions::parse(&program.options).unwrap_or_default();
        let named = build.include_dirs.iter().map(String::as_str);
        let searched = std::iter::once(".").chain(named).map(absolute).collect();
        let mut includes = BTreeMap::new();
        let mut read = |path: &str| {
            let path = absolute(path);
            let header = program.headers.iter().find(|(name, _)| absolute(name) == path);
            let content = match (header, &program.included) {
                (Some(&(_, header)), _) => spool.load(header),
                (None, Some(included)) => spool.load(included.iter().find(|it| it.0 == path)?.1),
                (None, None) => std::fs::read(&path),
            };
            Some(decode(includes.entry(path).insert_entry(content.ok()?).get()))
        };
        let source = decode(&program.source.and_then(|it| spool.load(it).ok()).unwrap_or_default());
        let (options, mut sources) =
            (clport_front::Options { build, address_bits: 64 }, Sources::default());
        let (module, diagnostics) =
            clport_front::compile(SOURCE_NAME, &source, &options, &mut read, &mut sources);
        let module = module
            .unwrap_or_else(|| clport_front::signatures(SOURCE_NAME, &source, &options, &mut read));
        Compiled { module, diagnostics, sources, includes, searched }
    }

    /// `None` if our front end does not understand it.
    /// Unless the source has errors, or the kernel is the layer's own.
    pub fn sound_kernel(&self, kernel: &Kernel) -> Option<&clport_ir::Kernel> {
        let is_sound = !self.diagnostics.iter().any(Diagnostic::is_error)
            && self.module.check_supported(&kernel.name).is_ok()
            && kernel.name != clport_job::COPY_KERNEL;
        self.module.kernel(&kernel.name).filter(|_| is_sound)
    }

    pub fn parameter(&self, kernel: &Kernel, index: usize) -> Option<(&Module, &Parameter)> {
        Some((&self.module, self.module.kernel(&kernel.name)?.params.get(index)?))
    }

    /// The included files and the folders to search, as they lie to one another below some root.
    fn layout(&self) -> (Vec<(String, &[u8])>, Vec<String>) {
        let files = || self.includes.keys();
        let holds_any = |folder: &Path| files().any(|file| file.starts_with(folder));
        // A file that is under none of them was reached through `..`, from any.
        let all_are_under = files().all(|file| self.searched.iter().any(|it| file.starts_with(it)));
        let used: Vec<_> =
            self.searched.iter().filter(|it| !all_are_under || holds_any(it)).collect();
        let Some(first) = files().next() else { return Default::default() };
        let is_common =
            |base: &&Path| files().chain(used.iter().copied()).all(|it| it.starts_with(base));
        let base = first.ancestors().skip(1).find(is_common).unwrap_or(Path::new("/"));
        let below = |path: &Path| format!("/{}", path.strip_prefix(base).unwrap_or(path).display());
        let files = self.includes.iter().map(|(path, bytes)| (below(path), bytes.as_slice()));
        (files.collect(), used.iter().map(|folder| below(folder)).collect())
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
