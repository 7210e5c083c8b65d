//! A running program's builds.

use super::Session;
use crate::Compiled;
use crate::compiled::left_out;
use clport_api::mistakes::explain_cuts;
use clport_api::{Build, Built, Input};
use clport_front::{BuildOptions, Unit};
use clport_ir::Module;
use clport_ir::features::FEATURES;
use clport_job::files::normalize;
use clport_job::{Reported, text};
use clport_runtime::layout::Disagreement;
use clport_runtime::{Abilities, Device, Engine, Include, Loaded, Program, Signature};
use clport_source::{self as source, Diagnostic, Sources};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// The device has OpenCL 3.0, whatever the language's version.
const DEVICE_VERSION: (&str, &str) = ("__OPENCL_VERSION__", "300");

/// A program that has been built.
pub(super) struct Code {
    pub loaded: Loaded,
    pub kernels: Vec<Signature>,
    /// By kernel: what is wrong with its data, to be told in place of what `sim` finds of that.
    pub causes: RefCell<HashMap<String, Vec<Disagreement>>>,
}

impl Code {
    pub fn place(&self, diagnostic: &Diagnostic) -> Reported {
        Reported::new(diagnostic, &Sources::default(), &self.loaded.sources)
    }

    /// What has no place of its own is laid at the kernel's name.
    pub fn at_kernel(&self, kernel: &str, diagnostic: Diagnostic) -> Reported {
        let module = &self.loaded.module;
        match module.kernel(kernel).filter(|_| diagnostic.span().is_none()) {
            Some(kernel) => self.place(&diagnostic.at(module.functions[kernel.function].span)),
            None => self.place(&diagnostic),
        }
    }

    pub fn placed(
        &self,
        kernel: &str,
        engine: Engine,
        mut diagnostics: Vec<Diagnostic>,
    ) -> Vec<Reported> {
        if engine == Engine::Sim
            && let Some(causes) = self.causes.borrow_mut().get_mut(kernel)
        {
            causes.iter_mut().for_each(|cause| cause.absorb(&mut diagnostics));
            diagnostics.splice(..0, causes.iter().filter_map(Disagreement::diagnostic));
        }
        diagnostics
            .into_iter()
            .map(|it| Reported { engine: Some(engine), ..self.at_kernel(kernel, it) })
            .collect()
    }

    pub fn compiled(&self) -> Compiled {
        let Loaded { module, sources, .. } = &self.loaded;
        Compiled {
            modules: vec![Module::clone(module)],
            sources: Sources::clone(sources),
            diagnostics: Vec::new(),
        }
    }
}

pub(super) fn not_built() -> Diagnostic {
    Diagnostic::error(source::Code::Engine, "the kernel's program was not built")
}

impl Session {
    pub(super) fn compile(&mut self, Build { input, program }: Build) -> Built {
        let (mut units, headers) = match input {
            Input::Units(units) => (units, None),
            Input::Source { text, options, headers } => match self.unit(&text, &options) {
                Ok(unit) => (vec![unit], Some(headers)),
                Err(error) => {
                    return Built::WrongOptions { log: self.log(vec![Reported::unplaced(&error)]) };
                }
            },
        };
        let read_anew = |path: &str| {
            let header =
                headers.as_ref()?.iter().find(|(name, _)| normalize(name) == normalize(path));
            header.map(|(_, bytes)| bytes.clone()).or_else(|| self.files.read(path).ok())
        };
        let mut sources = Compiled::empty().sources;
        let (mut module, mut diagnostics) =
            link(&mut units, &self.abilities(), &read_anew, program.is_some(), &mut sources);
        explain_cuts(&mut diagnostics);
        // A native driver has what we lack.
        if self.engines.iter().any(|(engine, _)| *engine != Engine::Opencl) {
            match module.take_if(|module| module.is_all_refused()) {
                Some(module) => diagnostics.extend(module.refused.into_iter().map(|it| it.error)),
                None => diagnostics.extend(module.iter().flat_map(|it| &it.refused).map(left_out)),
            }
            diagnostics.dedup();
        }
        let log = self.log(
            diagnostics.iter().map(|it| Reported::new(it, &Sources::default(), &sources)).collect(),
        );
        let Some(module) = module else { return Built::Failed { log } };
        let sizes = module.variables.iter().map(|&id| module.types.size(module.globals[id].ty));
        let variable_bytes = sizes.map(u64::from).sum();
        let Some(program) = program else {
            return Built::Done { units, kernels: Vec::new(), variable_bytes };
        };

        let kernels: Vec<_> =
            module.kernels.iter().map(|kernel| Signature::of(&module, kernel)).collect();
        let loaded =
            Loaded { units: units[..].into(), module: module.into(), sources: sources.into() };
        self.engines.iter_mut().for_each(|(_, device)| device.load(program, &loaded));
        self.programs.insert(
            program,
            Rc::new(Code { loaded, kernels: kernels.clone(), causes: RefCell::default() }),
        );
        Built::Done { units, kernels, variable_bytes }
    }

    fn unit(&mut self, text: &[u8], options: &str) -> Result<Program, Diagnostic> {
        let options = BuildOptions::split(options)?;
        BuildOptions::from_words(&options)?;
        self.builds += 1;
        Ok(Program {
            name: format!("source {}", self.builds),
            source: text::decode(text),
            options,
            includes: Vec::new(),
        })
    }

    /// Tells them, and gives them as a build log.
    fn log(&mut self, diagnostics: Vec<Reported>) -> String {
        let log = diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect();
        self.teller.tell_all(diagnostics);
        log
    }
}

/// Keeps in each unit what it included.
fn link(
    units: &mut [Program],
    abilities: &Abilities,
    read_anew: &dyn Fn(&str) -> Option<Vec<u8>>,
    is_whole: bool,
    sources: &mut Sources,
) -> (Option<Module>, Vec<Diagnostic>) {
    let mut parts: Vec<_> = (units.iter_mut())
        .map(|Program { name, source, options, includes }| {
            let read = move |path: &str| {
                if includes.iter().all(|known| known.path != path) {
                    includes
                        .push(Include { path: path.into(), text: text::decode(&read_anew(path)?) });
                }
                includes.iter().find(|known| known.path == path).map(|known| known.text.clone())
            };
            let mut build = BuildOptions::from_words(options).unwrap_or_default();
            build.defines.insert(0, (DEVICE_VERSION.0.into(), Some(DEVICE_VERSION.1.into())));
            let lacking = FEATURES.iter().filter(|feature| abilities.lacks(feature.name));
            build.defines.splice(..0, lacking.map(|feature| (feature.name.into(), None)));
            (&*name, &*source, build, read)
        })
        .collect();
    let units = parts.iter_mut().map(|(name, text, build, includes)| Unit {
        name,
        text,
        build: build.clone(),
        includes,
    });
    clport_front::link(units.collect(), 64, is_whole, sources)
}
