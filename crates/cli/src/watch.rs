//! Waiting for a file to be saved.

use crate::render::{DIM, paint};
use crate::status::Failure;
use crate::{input, output};
use clport_source::{Code, Diagnostic};
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// An editor's save is several changes, which are over within this.
const SETTLING: Duration = Duration::from_millis(150);

/// The files of one round of checks. Each is added before it is read, so no save is missed.
pub struct Watch {
    watcher: RefCell<RecommendedWatcher>,
    events: Receiver<notify::Result<Event>>,
    /// Below real paths of folders, as events name them.
    files: RefCell<BTreeSet<PathBuf>>,
    folders: RefCell<BTreeSet<PathBuf>>,
    failure: RefCell<Option<notify::Error>>,
    given: Vec<String>,
    jobs: Vec<String>,
}

impl Watch {
    /// `given` are the command's jobs, among which a folder may get new ones.
    pub fn new(given: &[String]) -> Result<Watch, Failure> {
        let (sender, events) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(sender).map_err(failed)?;
        let trees = given.iter().filter_map(|job| Path::new(job).canonicalize().ok());
        let trees: BTreeSet<_> = trees.filter(|path| path.is_dir()).collect();
        for tree in &trees {
            watcher.watch(tree, RecursiveMode::Recursive).map_err(failed)?;
        }
        let (files, failure) = Default::default();
        let (watcher, folders, jobs) = (watcher.into(), trees.into(), input::expand(given));
        Ok(Watch { watcher, events, files, folders, failure, given: given.into(), jobs })
    }

    /// It is the file's folder that is watched, since editors save by renaming, and the file or
    /// its folder may be yet to come.
    pub fn add_file(&self, path: &Path) {
        for file in [std::path::absolute(path), path.canonicalize()].into_iter().flatten() {
            let real =
                |above: &Path| Some((above.canonicalize().ok()?, file.strip_prefix(above).ok()?));
            let Some((folder, rest)) = file.ancestors().skip(1).find_map(real) else { continue };
            self.files.borrow_mut().insert(folder.join(rest));
            if self.folders.borrow_mut().insert(folder.clone())
                && let Err(error) =
                    self.watcher.borrow_mut().watch(&folder, RecursiveMode::NonRecursive)
            {
                self.failure.replace(Some(error));
            }
        }
    }

    /// Returns once a file has changed since it was added, or a folder has other jobs.
    pub fn wait(&self) -> Result<(), Failure> {
        self.failure.take().map_or(Ok(()), |error| Err(failed(error)))?;
        output::remark(&format!("\n{}\n", paint(DIM, "Watching for changes. Ctrl-C stops.")));
        for event in &self.events {
            if self.matters(&event.map_err(failed)?) {
                break;
            }
        }
        std::thread::sleep(SETTLING);
        output::remark("\n");
        Ok(())
    }

    fn matters(&self, event: &Event) -> bool {
        let files = self.files.borrow();
        match event.kind {
            _ if event.need_rescan() => true,
            EventKind::Access(_) => false,
            EventKind::Create(_)
            | EventKind::Remove(_)
            | EventKind::Modify(ModifyKind::Name(_)) => {
                event.paths.iter().any(|path| files.iter().any(|file| file.starts_with(path)))
                    || input::expand(&self.given) != self.jobs
            }
            _ => event.paths.iter().any(|path| files.contains(path)),
        }
    }
}

fn failed(error: notify::Error) -> Failure {
    Diagnostic::error(Code::Job, format!("cannot watch for changes: {error}")).into()
}
