//! Where recorded data comes from, and where jobs go. No file of the user's is replaced there:
//! ours takes another name.

use crate::commands::capture::Args;
use crate::status::Failure;
use crate::{disk, render};
use clport_capture::{Blob, Record, Spool};
use clport_job::Reported;
use clport_job::files::Names;
use clport_source::{Code, Diagnostic};
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

pub struct Folders<'a> {
    spool: &'a Spool,
    pub out: &'a Path,
    force: bool,
    /// The files that the command names and that its sources include, which not even `force` replaces.
    inputs: Vec<PathBuf>,
}

impl<'a> Folders<'a> {
    pub fn new(args: &'a Args, spool: &'a Spool, records: &[Record]) -> Self {
        let included = records.iter().filter_map(|record| match record {
            Record::Built { program, .. } => program.included.as_ref(),
            _ => None,
        });
        let included = included.flatten().map(|(path, _)| path.as_path());
        let named = args.command.iter().map(Path::new);
        let inputs = named.chain(included).flat_map(fs::canonicalize).collect();
        Folders { spool, out: &args.out, force: args.force, inputs }
    }

    pub fn load(&self, blob: Blob) -> Result<Vec<u8>, Failure> {
        self.spool.load(blob).map_err(|error| Failure::io("read the recorded data", &error))
    }

    /// Writes each of `files`, an ending and a content, after `stem` or else `stem_2` and so on.
    /// Gives the stem.
    pub fn write(&self, stem: &str, files: &[(String, &[u8])]) -> Result<String, Failure> {
        let others = (2..).map(|number| format!("{stem}_{number}"));
        self.write_under(std::iter::once(stem.into()).chain(others), files)
    }

    pub fn write_job(&self, stem: &str, names: &mut Names, text: &str) -> Result<(), Failure> {
        let (text, wanted) = (format!("{}\n{text}", seal(text)), names.claim(stem));
        let stems =
            std::iter::once(wanted.clone()).chain(std::iter::repeat_with(|| names.claim(stem)));
        let taken = self.write_under(stems, &[(".toml".into(), text.as_bytes())])?;
        if taken != wanted {
            let kept = self.out.join(format!("{wanted}.toml"));
            let message = format!("`{}` was kept, and the job is `{taken}.toml`", kept.display());
            let why = match self.is_input(&kept) {
                true => "the program takes that file",
                false => "that file is not as a capture left it; `--force` replaces it",
            };
            render::diagnostics(&[Reported::unplaced(
                &Diagnostic::warning(Code::Job, message).hint(why),
            )]);
        }
        Ok(())
    }

    fn write_under(
        &self,
        mut stems: impl Iterator<Item = String>,
        files: &[(String, &[u8])],
    ) -> Result<String, Failure> {
        loop {
            let stem = stems.next().unwrap_or_default();
            let placed =
                files.iter().map(|(ending, bytes)| (self.out.join(stem.clone() + ending), *bytes));
            let new: Vec<_> = placed.filter(|(path, bytes)| !holds(path, bytes)).collect();
            if new.iter().all(|(path, _)| self.may_replace(path)) {
                return disk::write_all(new).map(|()| stem);
            }
        }
    }

    fn may_replace(&self, path: &Path) -> bool {
        let is_sealed =
            |text: String| text.split_once('\n').is_some_and(|(first, rest)| first == seal(rest));
        fs::symlink_metadata(path).is_err()
            || path.is_file()
                && !self.is_input(path)
                && (self.force || fs::read_to_string(path).is_ok_and(is_sealed))
    }

    fn is_input(&self, path: &Path) -> bool {
        fs::canonicalize(path).is_ok_and(|path| self.inputs.contains(&path))
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    let may_hold =
        fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() == bytes.len() as u64);
    may_hold && fs::read(path).is_ok_and(|old| old == bytes)
}

/// A job's first line, which shows whether the rest is as we wrote it.
fn seal(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    format!(
        "# clport capture replaces this file until it is edited ({:08x}).",
        hasher.finish() >> 32
    )
}
