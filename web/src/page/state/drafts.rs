//! Work in progress, kept in the browser's `localStorage` as JSON under `clport.draft.ID`.

use crate::page::browser::storage;
use crate::part::is_data;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use clport_job::Bundle;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const PREFIX: &str = "clport.draft.";
const VERSION: u32 = 1;
/// Browsers keep about 5 MB, and this is written at each keystroke.
const MAX_DATA_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Draft {
    version: u32,
    /// Milliseconds since 1970.
    saved: u64,
    title: String,
    inferred: bool,
    name: String,
    job: String,
    /// In base64.
    files: BTreeMap<String, String>,
}

/// A draft as this tab last saw it.
#[derive(Clone)]
pub struct Handle {
    pub id: String,
    saved: u64,
}

#[derive(Clone)]
pub struct Summary {
    pub id: String,
    pub title: String,
    pub saved: u64,
}

fn read(id: &str) -> Option<Draft> {
    let json = storage()?.get_item(&format!("{PREFIX}{id}")).ok()??;
    serde_json::from_slice(json.as_bytes()).ok().filter(|draft: &Draft| draft.version == VERSION)
}

/// The latest first.
pub fn list() -> Vec<Summary> {
    let keys = (0..).map_while(|index| storage()?.key(index).ok()?);
    let summary = |key: String| {
        let id = key.strip_prefix(PREFIX)?;
        read(id).map(|draft| Summary { id: id.into(), title: draft.title, saved: draft.saved })
    };
    let by_time: BTreeMap<_, _> = keys
        .filter_map(summary)
        .map(|draft| (format!("{:020}{}", draft.saved, draft.id), draft))
        .collect();
    by_time.into_values().rev().collect()
}

/// The job, and whether its launch is inferred.
pub fn load(id: &str) -> Option<(Handle, Bundle, bool)> {
    let draft = read(id)?;
    let decoded = |(name, content)| Some((name, BASE64_STANDARD.decode::<String>(content).ok()?));
    let files = draft.files.into_iter().filter_map(decoded).collect();
    let handle = Handle { id: id.into(), saved: draft.saved };
    Some((handle, Bundle { name: draft.name, text: draft.job, files }, draft.inferred))
}

/// Writes over `before`, unless another tab has changed it: then both are kept. Says whether the
/// data files were saved too.
pub fn save(
    before: Option<&Handle>,
    bundle: &Bundle,
    title: String,
    inferred: bool,
) -> Result<(Handle, bool), ()> {
    let saved = js_sys::Date::now() as u64;
    let is_ours =
        |before: &&Handle| read(&before.id).is_some_and(|draft| draft.saved == before.saved);
    let new_id = || format!("{:08x}", (js_sys::Math::random() * f64::from(u32::MAX)) as u32);
    let id = before.filter(is_ours).map_or_else(new_id, |before| before.id.clone());

    let (name, job) = (bundle.name.clone(), bundle.text.clone());
    let mut draft =
        Draft { version: VERSION, saved, title, inferred, name, job, files: BTreeMap::new() };
    let mut write = |with_data: bool| {
        let files = bundle.files.iter().filter(|(name, _)| with_data || !is_data(name));
        draft.files =
            files.map(|(name, bytes)| (name.clone(), BASE64_STANDARD.encode(bytes))).collect();
        storage()?.set_item(&format!("{PREFIX}{id}"), &serde_json::to_string(&draft).ok()?).ok()?;
        Some(draft.files.len() == bundle.files.len())
    };
    let is_small = bundle.files.values().map(Vec::len).sum::<usize>() <= MAX_DATA_BYTES;
    let is_whole = write(is_small).or_else(|| write(false)).ok_or(())?;
    Ok((Handle { id, saved }, is_whole))
}

pub fn delete(id: &str) {
    let _ = storage().map(|storage| storage.remove_item(&format!("{PREFIX}{id}")));
}
