//! What a JOB on the command line stands for: a job file, a bare kernel, a folder or a link.

use crate::disk::{self, Disk};
use crate::flags::BareFlags;
use crate::status::Failure;
use clport_core::{Options, Prepared};
use clport_job::files::extension;
use clport_job::{Bundle, Files, Report, Reported, link, text};
use clport_source::{Code, Diagnostic};
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Job,
    Kernel,
    Link,
}

/// One job's text, and where its files are.
pub struct Input<'a> {
    /// The path that the job's own paths start from.
    pub name: String,
    pub text: String,
    pub kind: Kind,
    /// A link's files. It may read no others.
    attached: Option<Bundle>,
    disk: &'a Disk,
}

impl Kind {
    pub fn of(given: &str) -> Kind {
        let is_url = given.contains("://") || given.contains("#v") || given.starts_with("v1.");
        match &*extension(given) {
            _ if is_url && !Path::new(given).exists() => Kind::Link,
            "toml" => Kind::Job,
            _ => Kind::Kernel,
        }
    }
}

/// Puts the job files of each folder in its place. A folder with none is kept, to be reported.
pub fn expand(given: &[String]) -> Vec<String> {
    let jobs = |given: &String| match disk::jobs_in(Path::new(given)) {
        Ok(jobs) if !jobs.is_empty() => jobs.iter().map(|job| job.display().to_string()).collect(),
        _ => vec![given.clone()],
    };
    given.iter().flat_map(jobs).collect()
}

/// The text of a file that the command line names.
pub fn read_text(path: &str, disk: &Disk) -> Result<String, Box<Report>> {
    let bytes = match Path::new(path).is_dir() {
        true => Err("it is a folder, and no one job".into()),
        false => disk.read(path),
    };
    bytes.map(|bytes| text::decode(&bytes)).map_err(|why| {
        unreadable(path, &Diagnostic::error(Code::Job, format!("cannot read `{path}`: {why}")))
    })
}

/// Flags for a bare kernel would do nothing to a job, and must not seem to.
pub fn check_flags(given: &[String], flags: &BareFlags) -> Result<(), Failure> {
    if *flags == BareFlags::default() || given.iter().all(|job| Kind::of(job) == Kind::Kernel) {
        return Ok(());
    }
    Err(Failure::wrong_call(
        "`-k`, `-D`, `-I`, `--global`, `--local` and `--arg` are for a bare kernel",
        "a job file says these itself, in `options` and `[[launch]]`",
    ))
}

fn unreadable(given: &str, error: &Diagnostic) -> Box<Report> {
    Report::unreadable(given, vec![Reported::unplaced(error)])
}

impl<'a> Input<'a> {
    pub fn open(given: &str, flags: &BareFlags, disk: &'a Disk) -> Result<Self, Box<Report>> {
        let kind = Kind::of(given);
        let (name, text, attached) = match kind {
            Kind::Job => (given.into(), read_text(given, disk)?, None),
            Kind::Kernel => {
                let mut inference = flags.inference();
                inference.inline = !Path::new(given).is_file();
                let job = clport_core::infer(given, &read_text(given, disk)?, disk, &inference)?;
                ("inferred.toml".into(), job, None)
            }
            Kind::Link => {
                let bundle = link::decode(given).map_err(|error| unreadable(given, &error))?;
                (bundle.name.clone(), bundle.text.clone(), Some(bundle))
            }
        };
        Ok(Input { name, text, kind, attached, disk })
    }

    pub fn prepare(&self, options: Options) -> Result<Prepared, Box<Report>> {
        let options = Options { untrusted: self.kind == Kind::Link, ..options };
        Prepared::new(&self.name, &self.text, self.files(), &options)
    }

    pub fn bundle(&self) -> Result<Bundle, Box<Report>> {
        clport_core::bundle(&self.name, &self.text, self.files())
    }

    fn files(&self) -> &dyn Files {
        self.attached.as_ref().map_or(self.disk, |bundle| bundle as &dyn Files)
    }
}
