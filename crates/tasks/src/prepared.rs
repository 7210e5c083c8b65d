//! A job that is ready to run, and the report on its runs.

use crate::programs::Opened;
use crate::{Compiled, Translation};
use clport_job::{
    Checks, Engine, Files, Job, Judgement, Outcome, Plan, Planned, Planning, Report, Reported, Run,
    guesses,
};
use clport_runtime::layout::Disagreement;
use clport_source::{Code, Diagnostic, Severity, Sources};
use clport_wgsl::Translator;
use std::sync::OnceLock;

/// `sim` has addresses as wide as a native driver's, and arguments are laid out for those.
const NATIVE_BITS: u32 = 64;

/// How [`Prepared::new`] reads a job.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The width of `size_t` and of pointers in WGSL: 32 or 64.
    pub address_bits: u32,
    pub overlook: Overlook,
    /// It came from a link: keep every run-time check, and use `opencl` only if that is named.
    pub untrusted: bool,
    /// Without this the buffers get no bytes: enough to translate the job, but not to run it.
    pub fill: bool,
}

/// Which errors in a source leave the job to `opencl`, which has a compiler of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlook {
    Nothing,
    Unsupported,
    Everything,
}

impl Default for Options {
    fn default() -> Self {
        Options { address_bits: 64, overlook: Overlook::Nothing, untrusted: false, fill: true }
    }
}

/// A job that has been read, compiled, checked against its kernels and given its data.
#[derive(Debug)]
pub struct Prepared {
    pub job: Job,
    pub plan: Plan,
    pub checks: Checks,
    pub options: Options,
    job_file: Sources,
    /// About the host program that a kernel was lifted from, and about what we chose.
    remarks: Vec<Reported>,
    /// Where its buffers are not what their kernels take them for.
    disagreements: Vec<Disagreement>,
    /// It is an inferred job, so its data may be such as its kernel never gets.
    is_guessed: bool,
    /// What to ask for where a finding may come from a guess.
    doubt: Option<String>,
    native: Compiled,
    narrow: OnceLock<Compiled>,
}

impl Prepared {
    /// `name` is the path of the job file, `text`. The paths in it are taken from there.
    pub fn new(
        name: &str,
        text: &str,
        files: &dyn Files,
        options: &Options,
    ) -> Result<Prepared, Box<Report>> {
        let Opened { job, mut programs, lifted } = Opened::new(name, text, files)?;
        let native = Compiled::reading(&mut programs, files, NATIVE_BITS);
        Prepared::planned((name, text), Opened { job, programs, lifted }, native, files, options)
    }

    /// The same, for a job whose programs have been compiled with 64-bit addresses.
    pub(crate) fn planned(
        (name, text): (&str, &str),
        Opened { job, programs, lifted }: Opened,
        native: Compiled,
        files: &dyn Files,
        options: &Options,
    ) -> Result<Prepared, Box<Report>> {
        let mut job_file = Sources::default();
        job_file.add(name, text);
        let ((plan, checks, narrow), native) = (Default::default(), native.for_job(&job));
        let mut prepared = Prepared {
            job,
            plan,
            checks,
            options: *options,
            job_file,
            remarks: lifted,
            disagreements: Vec::new(),
            is_guessed: !guesses::notes(text).is_empty(),
            doubt: guesses::doubt(text),
            native,
            narrow,
        };
        let blocks = |code| match options.overlook {
            Overlook::Nothing => true,
            Overlook::Unsupported => code != Code::Unsupported,
            Overlook::Everything => false,
        };
        let of_host = prepared.remarks.iter().filter(|it| it.is_error()).map(|it| it.code);
        if of_host.chain(prepared.native.errors().map(|error| error.code)).any(blocks) {
            return Err(prepared.refusal(&[]));
        }
        let Options { fill, untrusted, .. } = *options;
        let (modules, is_partial) =
            (&prepared.native.modules, prepared.native.errors().count() > 0);
        let planned = prepared.job.plan(&Planning { modules, is_partial, files, fill, untrusted });
        let Planned { plan, checks, notes } =
            planned.map_err(|errors| prepared.refusal(&errors))?;
        for note in &notes {
            prepared.place(note, &prepared.native).add_to(&mut prepared.remarks);
        }
        prepared.disagreements = prepared.job.disagreements(&plan, &prepared.native.modules);
        (prepared.plan, prepared.checks) = (Plan { programs, ..plan }, checks);
        Ok(prepared)
    }

    /// The plan's programs with 32-bit or with 64-bit addresses.
    pub fn compiled(&self, address_bits: u32) -> &Compiled {
        match address_bits {
            NATIVE_BITS => &self.native,
            _ => self.narrow.get_or_init(|| {
                Compiled::new(&self.plan.programs, address_bits).for_job(&self.job)
            }),
        }
    }

    /// What `engine` runs, and what the spans in its outcome refer to.
    pub fn compiled_for(&self, engine: Engine) -> &Compiled {
        self.compiled(if engine == Engine::Wgpu { self.options.address_bits } else { NATIVE_BITS })
    }

    /// The outcome for an engine that must not be given this job, because of errors in its source.
    pub fn refused_by(&self, engine: Engine) -> Option<Outcome> {
        let diagnostics: Vec<Diagnostic> = self.compiled_for(engine).errors().cloned().collect();
        let is_refused = engine != Engine::Opencl && !diagnostics.is_empty();
        is_refused.then(|| Outcome { diagnostics, ..Outcome::default() })
    }

    /// The shader of each launch.
    pub fn translate(&self, translator: &Translator) -> Translation {
        let compiled = self.compiled_for(Engine::Wgpu);
        let mut said = compiled.diagnostics.clone();
        let shaders = match compiled.errors().next() {
            None => translator.shaders(&self.plan, &compiled.modules).map_err(|e| said.push(e)),
            Some(_) => Err(()),
        };
        let shaders: Vec<_> =
            shaders.into_iter().flatten().map(std::rc::Rc::unwrap_or_clone).collect();
        said.extend(shaders.iter().flat_map(|shader| shader.warnings.clone()));
        let mut diagnostics = self.remarks.clone();
        said.iter().for_each(|it| self.place(it, compiled).add_to(&mut diagnostics));
        Translation { shaders, diagnostics, sources: compiled.sources.clone() }
    }

    /// Holds the runs against `[expect]` and each other, and gathers every diagnostic.
    pub fn report(&self, runs: Vec<Run>) -> Report {
        let judgement = self.judge_briefly(&runs, None);
        self.report_of(runs, judgement)
    }

    pub(crate) fn report_of(&self, mut runs: Vec<Run>, judgement: Judgement) -> Report {
        let mut report = self.blank_report();
        report.diagnostics = self.remarks.iter().cloned().map(as_warning).collect();
        for mut cause in self.disagreements.clone() {
            runs.iter_mut().for_each(|run| cause.absorb(&mut run.outcome.diagnostics));
            if let Some(diagnostic) = cause.diagnostic() {
                self.place(&diagnostic, &self.native).add_to(&mut report.diagnostics);
            }
        }
        for mut run in runs {
            let (compiled, engine, ran) =
                (self.compiled_for(run.engine), Some(run.engine), run.ran());
            let of_source = compiled
                .diagnostics
                .iter()
                .filter(|it| it.code != Code::Unsupported || !it.is_error());
            of_source.for_each(|it| {
                as_warning(self.place(it, compiled)).add_to(&mut report.diagnostics)
            });
            for mut diagnostic in std::mem::take(&mut run.outcome.diagnostics) {
                if matches!(diagnostic.code, Code::OutOfBounds | Code::Timeout) {
                    diagnostic.hints.extend(self.doubt.clone());
                }
                if diagnostic.code == Code::Suspicious && self.is_guessed {
                    diagnostic.severity = Severity::Note;
                }
                Reported { engine, ..self.place(&diagnostic, compiled) }
                    .add_to(&mut report.diagnostics);
            }
            report.runs.extend(ran.then_some(run));
        }
        report
            .diagnostics
            .extend(judgement.diagnostics.iter().map(|it| self.place(it, &self.native)));
        Report { differences: judgement.differences, compared: judgement.compared, ..report }
    }

    fn place(&self, diagnostic: &Diagnostic, compiled: &Compiled) -> Reported {
        Reported::new(diagnostic, &self.job_file, &compiled.sources)
    }

    fn blank_report(&self) -> Report {
        Report {
            job: self.job.name.clone(),
            title: self.job.title.clone(),
            buffers: self.plan.buffers.iter().map(|buffer| buffer.description()).collect(),
            launches: self.plan.launches.clone(),
            ..Report::default()
        }
    }

    fn refusal(&self, errors: &[Diagnostic]) -> Box<Report> {
        let mut diagnostics = self.remarks.clone();
        for diagnostic in self.native.diagnostics.iter().chain(errors) {
            self.place(diagnostic, &self.native).add_to(&mut diagnostics);
        }
        Box::new(Report { diagnostics, ..self.blank_report() })
    }
}

/// An error that was overlooked is still worth a warning.
fn as_warning(reported: Reported) -> Reported {
    Reported { severity: reported.severity.max(Severity::Warning), ..reported }
}
