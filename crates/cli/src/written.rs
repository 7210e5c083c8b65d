//! Writing into a folder where only what clport wrote before, and nobody changed, may be replaced.

use crate::disk::{self, Disk};
use crate::status::Failure;
use clport_job::text::listed;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// In the folder: the size and the checksum of each file that was written, by name.
const RECORD: &str = ".clport-files.json";
const MOST_NAMED: usize = 5;

type Record = BTreeMap<String, (usize, u32)>;

fn mark(bytes: &[u8]) -> (usize, u32) {
    (bytes.len(), crc32fast::hash(bytes))
}

/// Writes all of `files` or none. With `force`, it spares only the inputs.
pub fn write(
    folder: &Path,
    files: &[(&str, &[u8])],
    force: bool,
    inputs: &Disk,
) -> Result<(), Failure> {
    let read =
        |name: &str| folder.join(name).is_file().then(|| fs::read(folder.join(name)).ok())?;
    let is_there = |name: &str| folder.join(name).symlink_metadata().is_ok();
    inputs.spare_inputs(files.iter().map(|(name, _)| folder.join(name)))?;
    let record: Option<Record> = read(RECORD).and_then(|it| serde_json::from_slice(&it).ok());
    let is_ours = |name: &str, new: &[u8]| {
        let recorded = record.as_ref().and_then(|record| record.get(name));
        read(name).is_some_and(|old| old == new || recorded == Some(&mark(&old)))
    };
    let foreign = files.iter().filter(|(name, new)| is_there(name) && !is_ours(name, new));
    let mut foreign: Vec<&str> = foreign.map(|(name, _)| *name).collect();
    foreign.extend((record.is_none() && is_there(RECORD)).then_some(RECORD));
    if !foreign.is_empty() && !force {
        let named =
            foreign.iter().take(MOST_NAMED).map(|it| format!("`{}`", folder.join(it).display()));
        let others = (foreign.len() > MOST_NAMED).then(|| "others".into());
        let names = listed(named.chain(others), "and");
        return Err(Failure::wrong_call(
            format!(
                "this would replace {names}, which clport did not write, or which changed since"
            ),
            "choose another folder with `-o`, or replace them with `--force`",
        ));
    }
    let mut record = record.unwrap_or_default();
    record.extend(files.iter().map(|(name, bytes)| (name.to_string(), mark(bytes))));
    let record = serde_json::json!(record).to_string();
    let all = files.iter().copied().chain([(RECORD, record.as_bytes())]);
    disk::write_all(all.map(|(name, bytes)| (folder.join(name), bytes)))
}
