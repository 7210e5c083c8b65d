//! Where a host program's source and its includes go beside a job, and the options that find them there.

use crate::files::normalize;
use std::path::{Path, PathBuf};

/// A job's `source` and `options`.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub path: String,
    pub options: String,
}

/// A source and its includes, which lie to one another as they did. Each path is what follows a stem.
pub struct Tree<'a> {
    pub files: Vec<(String, &'a [u8])>,
    /// Those to search.
    pub folders: Vec<String>,
    /// The options that name no folder.
    words: Vec<String>,
}

const ENDING: &str = ".cl";

impl<'a> Tree<'a> {
    /// The paths of `includes`, and those among the words of `options`, start from `working_folder`.
    pub fn new(
        source: &'a [u8],
        includes: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
        options: &[String],
        working_folder: &Path,
    ) -> Self {
        let absolute =
            |path: &Path| PathBuf::from(normalize(&working_folder.join(path).to_string_lossy()));
        let (mut given, mut words, mut searched) =
            (options.iter(), Vec::new(), vec![absolute(".".as_ref())]);
        while let Some(word) = given.next() {
            match if word == "-I" {
                given.next().map(String::as_str)
            } else {
                word.strip_prefix("-I")
            } {
                Some(folder) => searched.push(absolute(folder.as_ref())),
                None => words.push(word.clone()),
            }
        }
        let includes: Vec<_> =
            includes.into_iter().map(|(path, bytes)| (absolute(path), bytes)).collect();
        let paths = || includes.iter().map(|(path, _)| path);
        // A file that is under none of them was reached through `..`, from any.
        if paths().all(|path| searched.iter().any(|folder| path.starts_with(folder))) {
            searched.retain(|folder| paths().any(|path| path.starts_with(folder)));
        }
        let is_common = |base: &&Path| paths().chain(&searched).all(|it| it.starts_with(base));
        let base = paths().next().and_then(|first| first.ancestors().skip(1).find(is_common));
        let below = |path: &PathBuf| {
            format!(
                "/{}",
                path.strip_prefix(base.unwrap_or("/".as_ref())).unwrap_or(path).display()
            )
        };
        let files = includes.iter().map(|(path, bytes)| (below(path), *bytes));
        let files = files.chain([(ENDING.into(), source)]).collect();
        Tree { files, folders: searched.iter().map(below).collect(), words }
    }

    /// For a job beside which the files have been written after `stem`.
    pub fn source(&self, stem: &str) -> Source {
        let folders =
            self.folders.iter().map(|it| format!("-I{}", normalize(&format!("{stem}{it}"))));
        let quoted = |word: String| word.replace('"', "\\\"").replace(' ', "\\ ");
        let options =
            Vec::from_iter(self.words.iter().cloned().chain(folders).map(quoted)).join(" ");
        Source { path: format!("{stem}{ENDING}"), options }
    }
}
