//! Programs through the front end.

use clport_front::{BuildOptions, Includes};
use clport_ir::{Module, Refused};
use clport_job::files::{check_sources, unreadable};
use clport_job::{Files, Include, Job, Program, text};
use clport_source::{Code, Diagnostic, Severity, Sources};

/// Some programs, compiled for one address width.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// One for each program. After an error, only the kernels' signatures can be trusted.
    pub modules: Vec<Module>,
    /// The first file is empty: it keeps the place of [`clport_job::JOB_FILE`].
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl Compiled {
    /// Reads no file, and gives the same spans each time, in any process.
    pub fn new(programs: &[Program], address_bits: u32) -> Compiled {
        let mut compiled = Compiled::empty();
        for program in programs {
            let mut recorded = |path: &str| {
                let include = program.includes.iter().find(|include| include.path == path)?;
                Some(include.text.clone())
            };
            compiled.add(program, address_bits, &mut recorded);
        }
        compiled
    }

    /// Reads the includes from `files`, and keeps them in each program.
    pub(crate) fn reading(programs: &mut [Program], files: &dyn Files, bits: u32) -> Compiled {
        let mut compiled = Compiled::empty();
        for program in programs {
            let (mut includes, mut refusal) = (Vec::<Include>::new(), None);
            let mut read = |path: &str| {
                if let Some(known) = includes.iter().find(|include| include.path == path) {
                    return Some(known.text.clone());
                }
                let bytes = files.read(path).map_err(|why| unreadable(path, &why));
                let note =
                    |error: Diagnostic| refusal = refusal.take().or(Some(error).filter(is_limit));
                let text = text::decode(&bytes.map_err(note).ok()?);
                includes.push(Include { path: path.into(), text: text.clone() });
                Some(text)
            };
            compiled.add(program, bits, &mut read);
            program.includes = includes;
            // To the preprocessor, a file that is too large is one that is missing.
            if let Some(refusal) = refusal {
                let missing = compiled.diagnostics.pop_if(|last| last.is_error());
                let labels = missing.map(|missing| missing.labels).unwrap_or_default();
                compiled.diagnostics.push(Diagnostic { labels, ..refusal });
            }
        }
        compiled
    }

    /// Makes an error of each refused kernel that `job` launches.
    pub(crate) fn for_job(mut self, job: &Job) -> Compiled {
        for launch in &job.launches {
            let module = self.modules.get(launch.program);
            if let Some(Err(error)) =
                module.zip(launch.kernel.as_ref()).map(|(it, name)| it.check_supported(name))
            {
                add_once(&mut self.diagnostics, error);
            }
        }
        self
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }

    pub(crate) fn empty() -> Compiled {
        let mut sources = Sources::default();
        sources.add("", "");
        Compiled { modules: Vec::new(), sources, diagnostics: Vec::new() }
    }

    fn add(&mut self, program: &Program, address_bits: u32, includes: &mut dyn Includes) {
        // Each of a thousand programs could take as long to meet a limit as the first did.
        if !self.errors().any(is_limit) {
            let bytes = self.sources.files().map(|(_, file)| file.text.len()).sum();
            self.diagnostics.extend(check_sources(bytes).err());
        }
        if self.errors().any(is_limit) {
            return self.modules.push(Module::new(address_bits));
        }
        let build = BuildOptions::from_words(&program.options);
        let build = build.map_err(|error| self.diagnostics.push(error)).unwrap_or_default();
        let options = clport_front::Options { build, address_bits };
        let Program { name, source, .. } = program;
        let (module, diagnostics) =
            clport_front::compile(name, source, &options, includes, &mut self.sources);
        self.diagnostics.extend(diagnostics);
        for module in module.iter().filter(|module| module.is_all_refused()) {
            module
                .refused
                .iter()
                .for_each(|refused| add_once(&mut self.diagnostics, refused.error.clone()));
        }
        self.modules.push(
            module.unwrap_or_else(|| clport_front::signatures(name, source, &options, includes)),
        );
    }
}

pub(crate) fn check_address_bits(bits: u32) -> Result<(), Diagnostic> {
    match bits {
        32 | 64 => Ok(()),
        _ => Err(Diagnostic::error(Code::Job, format!("addresses have 32 or 64 bits, not {bits}"))),
    }
}

fn add_once(diagnostics: &mut Vec<Diagnostic>, new: Diagnostic) {
    if !diagnostics.contains(&new) {
        diagnostics.push(new);
    }
}

/// The warning for a kernel that is refused while others are not.
pub(crate) fn left_out(Refused { kernel, error }: &Refused) -> Diagnostic {
    let message = format!("`{kernel}` is left out: {}", error.message);
    Diagnostic { severity: Severity::Warning, message, ..error.clone() }
}

fn is_limit(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == Code::Limit
}
