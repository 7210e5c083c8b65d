//! Reading and writing the user's files.

use crate::status::Failure;
use clport_job::Files;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// The most that is read from a pipe or a device, which may never end.
const STREAM_BYTES: u64 = 64 << 20;
/// No buffer is larger, even as `double`s.
const FILE_BYTES: u64 = 8 << 30;

/// The file system. It remembers what was asked of it, for `--watch`.
#[derive(Default)]
pub struct Disk {
    asked: RefCell<BTreeSet<PathBuf>>,
}

impl Disk {
    pub fn take_asked(&self) -> BTreeSet<PathBuf> {
        self.asked.take()
    }
}

impl Files for Disk {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.asked.borrow_mut().insert(path.into());
        read(path).map_err(|error| reason(&error))
    }
}

/// `-` is standard input.
fn read(path: &str) -> io::Result<Vec<u8>> {
    let stream: Box<dyn Read> = match path {
        "-" => Box::new(io::stdin()),
        _ => match fs::metadata(path)? {
            file if file.len() > FILE_BYTES => return Err(io::ErrorKind::FileTooLarge.into()),
            file if file.is_file() => return fs::read(path),
            _ => Box::new(File::open(path)?),
        },
    };
    let mut bytes = Vec::new();
    let len = stream.take(STREAM_BYTES + 1).read_to_end(&mut bytes)? as u64;
    if len > STREAM_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

/// The system's words, without its number for them or a temporary file's path.
pub fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_lowercase()
}

/// Writes the whole file or leaves the old one, and makes the folders above it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    replace(path, bytes).map_err(|e| Failure::io(&format!("write `{}`", path.display()), &e))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::symlink_metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// The job files in `folder` and below it, in order of name.
pub fn jobs_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut jobs = Vec::new();
    for entry in entries {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || ["Cargo.toml", "pyproject.toml"].contains(&&*name) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            jobs.extend(jobs_in(&entry.path())?);
        } else if name.ends_with(".toml") {
            jobs.push(entry.path());
        }
    }
    Ok(jobs)
}
