//! A recorded source, compiled as the driver saw it, and written out with its includes.

use super::Folders;
use crate::status::Failure;
use clport_capture::{Included, Kernel, Program, Spool};
use clport_front::BuildOptions;
use clport_ir::{Module, Parameter};
use clport_job::files::{Names, normalize};
use clport_job::spell::{Source, Tree};
use clport_job::text::decode;
use clport_source::{Diagnostic, Sources};
use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::rc::Rc;

/// A source that came from memory has no name of its own.
const SOURCE_NAME: &str = "the program's source";

pub struct Programs<'a> {
    spool: &'a Spool,
    compiled: HashMap<Program, Rc<Compiled>>,
    written: HashMap<Program, Source>,
}

pub struct Compiled {
    /// After an error among `diagnostics`, only its signatures can be trusted.
    pub module: Module,
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
    /// By absolute path.
    includes: BTreeMap<PathBuf, Vec<u8>>,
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
    pub fn write(&mut self, kernel: &Kernel, folders: &Folders) -> Result<Source, Failure> {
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
        let text = text.transpose()?.unwrap_or_default();
        let includes = compiled.includes.iter().map(|(path, bytes)| (&**path, &**bytes));
        let options = BuildOptions::split(&program.options).unwrap_or_default();
        let tree = Tree::new(&text, includes, &options, &program.folder);
        let stem = folders.write(&stem, &tree.files)?;
        let make = |folder| std::fs::create_dir_all(folders.out.join(format!("{stem}{folder}")));
        tree.folders
            .iter()
            .try_for_each(make)
            .map_err(|error| Failure::io("make a folder", &error))?;
        let written = tree.source(&stem);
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
        Compiled { module, diagnostics, sources, includes }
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
}
