//! A document as a browser keeps it: a record of JSON, which is small enough to be written at each
//! keystroke, and beside it the *pieces* that are too large for that.

use crate::Document;
use crate::marks::{Marks, Origin};
use crate::part::is_data;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use clport_job::Bundle;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Version 1 has no pieces and no marks.
const VERSION: u32 = 2;
const MOST_TEXT_BYTES: usize = 128 << 10;
const MOST_DATA_BYTES: usize = 8 << 10;
/// The piece that is the job's text. No file has this name.
const JOB: &str = "";

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// Milliseconds since 1970.
    pub saved: u64,
    pub title: String,
    #[serde(default, skip_serializing)]
    inferred: bool,
    marks: Option<Marks>,
    name: String,
    job: String,
    /// In base64.
    files: BTreeMap<String, String>,
    #[serde(default)]
    pub pieces: Vec<String>,
}

/// A piece's name and its bytes, or `None` to remove it.
pub type Write<'a> = (&'a str, Option<&'a [u8]>);

fn pieces(document: &Document) -> BTreeMap<&str, &[u8]> {
    let files = document.bundle.files.iter().map(|(name, bytes)| (&**name, &**bytes));
    let most = |name| if is_data(name) { MOST_DATA_BYTES } else { MOST_TEXT_BYTES };
    let all = files.chain([(JOB, document.job().as_bytes())]);
    all.filter(|(name, bytes)| bytes.len() > most(name)).collect()
}

/// What turns the pieces of `before` into those of `after`.
pub fn writes<'a>(before: Option<&'a Document>, after: &'a Document) -> Vec<Write<'a>> {
    let (old, new) = (before.map(pieces).unwrap_or_default(), pieces(after));
    let removed = old.keys().filter(|name| !new.contains_key(*name)).map(|&name| (name, None));
    let changed = new.iter().filter(|(name, bytes)| old.get(*name) != Some(bytes));
    removed.chain(changed.map(|(&name, &bytes)| (name, Some(bytes)))).collect()
}

impl Record {
    pub fn new(document: &Document, saved: u64) -> Record {
        let (bundle, pieces) = (&document.bundle, pieces(document));
        let small = bundle.files.iter().filter(|(name, _)| !pieces.contains_key(name.as_str()));
        Record {
            version: VERSION,
            saved,
            title: document.title(),
            inferred: false,
            marks: Some(document.marks.clone()),
            name: bundle.name.clone(),
            job: if pieces.contains_key(JOB) { String::new() } else { bundle.text.clone() },
            files: small.map(|(name, it)| (name.clone(), BASE64_STANDARD.encode(it))).collect(),
            pieces: pieces.into_keys().map(String::from).collect(),
        }
    }

    pub fn parse(json: &str) -> Option<Record> {
        serde_json::from_slice(json.as_bytes()).ok().filter(|it: &Record| it.version <= VERSION)
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("a record is plain data")
    }

    /// The document, and the names of any files that are not among `pieces`.
    pub fn open(self, mut pieces: BTreeMap<String, Vec<u8>>) -> (Document, Vec<String>) {
        let decoded =
            |(name, content)| Some((name, BASE64_STANDARD.decode::<String>(content).ok()?));
        let files = self.files.into_iter().filter_map(decoded).collect();
        let (mut bundle, mut lost) =
            (Bundle { name: self.name, text: self.job, files }, Vec::new());
        for name in self.pieces {
            match (pieces.remove(&name), name == JOB) {
                (Some(bytes), true) => bundle.text = String::from_utf8_lossy(&bytes).into(),
                (Some(bytes), false) => drop(bundle.files.insert(name, bytes)),
                (None, true) => lost.push(bundle.name.clone()),
                (None, false) => lost.push(name),
            }
        }
        let origin = if self.inferred { Origin::Guessed } else { Origin::Written };
        let marks = self.marks.unwrap_or(Marks { origin, ..Marks::default() });
        (Document { bundle, marks }, lost)
    }
}
