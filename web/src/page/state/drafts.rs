//! Work in progress. A draft's record is in `localStorage` under `clport.draft.ID`, where a write
//! cannot be lost to a reload, and its large pieces are in IndexedDB.

use super::App;
use crate::page::browser::{self, describe, storage};
use crate::page::host;
use clport_document::Document;
use clport_document::draft::{self, Record};
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};

const PREFIX: &str = "clport.draft.";

/// A draft as this tab last saw it.
pub struct Handle {
    id: String,
    saved: u64,
    /// The document whose pieces are stored.
    stored: Option<Document>,
}

pub struct Loaded {
    pub handle: Handle,
    pub document: Document,
    /// The files that the browser has cleared away.
    pub lost: Vec<String>,
}

#[derive(Clone)]
pub struct Summary {
    pub id: String,
    pub title: String,
    pub saved: u64,
}

fn read(id: &str) -> Option<Record> {
    Record::parse(&storage()?.get_item(&format!("{PREFIX}{id}")).ok()??)
}

/// The latest first.
pub fn list() -> Vec<Summary> {
    let keys = (0..).map_while(|index| storage()?.key(index).ok()?);
    let summary = |key: String| {
        let id = key.strip_prefix(PREFIX)?;
        read(id).map(|draft| Summary { id: id.into(), title: draft.title, saved: draft.saved })
    };
    let mut drafts: Vec<Summary> = keys.filter_map(summary).collect();
    drafts.sort_by_key(|draft| std::cmp::Reverse(draft.saved));
    drafts
}

pub async fn load(id: &str) -> Option<Box<Loaded>> {
    let record = read(id)?;
    let mut pieces = Vec::new();
    if !record.pieces.is_empty() {
        let stored = JsFuture::from(host::with(|host| host.read_pieces(id))).await;
        pieces = stored.map(|pairs| browser::named_bytes(&pairs.into())).unwrap_or_default();
    }
    let saved = record.saved;
    let (document, lost) = record.open(pieces.into_iter().collect());
    let handle = Handle { id: id.into(), saved, stored: Some(document.clone()) };
    Some(Box::new(Loaded { handle, document, lost }))
}

pub fn delete(id: &str) {
    let _ = storage().map(|storage| storage.remove_item(&format!("{PREFIX}{id}")));
    host::with(|host| host.delete_pieces(id));
}

impl App {
    /// Writes over the open draft, unless another tab has changed it: then both are kept.
    pub(super) fn save(self) {
        let session = self.session.read_value();
        let (document, saved) = (session.document(), js_sys::Date::now() as u64);
        let is_ours = |it: &&Handle| read(&it.id).is_some_and(|draft| draft.saved == it.saved);
        let mut draft = self.draft.write_value();
        let before = draft.as_ref().filter(is_ours);
        let new_id = || format!("{:08x}", (js_sys::Math::random() * f64::from(u32::MAX)) as u32);
        let id = before.map_or_else(new_id, |before| before.id.clone());

        let json = Record::new(document, saved).json();
        let storage = storage().ok_or("its settings allow this page no storage".into());
        if let Err(error) = storage.and_then(|it| it.set_item(&format!("{PREFIX}{id}"), &json)) {
            return self.unsaved.set(Some(why_unsaved("your latest changes", error)));
        }
        super::refresh(self.unsaved, None);
        let writes = draft::writes(before.and_then(|it| it.stored.as_ref()), document);
        if !writes.is_empty() {
            self.write_pieces(id.clone(), &writes);
        }
        let fragment = format!("draft={id}");
        if browser::fragment() != fragment {
            browser::push_fragment(&fragment);
        }
        *draft = Some(Handle { id, saved, stored: Some(document.clone()) });
    }

    fn write_pieces(self, id: String, writes: &[draft::Write]) {
        let pairs = writes.iter().map(|&(name, bytes)| {
            Array::of2(&name.into(), &bytes.map_or(JsValue::NULL, |it| Uint8Array::from(it).into()))
        });
        let written = JsFuture::from(host::with(|host| host.write_pieces(&id, pairs.collect())));
        spawn_local(async move {
            let Err(error) = written.await else { return };
            // So that the next save writes them all again.
            if let Some(draft) = self.draft.write_value().as_mut().filter(|draft| draft.id == id) {
                draft.stored = None;
                self.unsaved.set(Some(why_unsaved("this job's large files", error)));
            }
        });
    }
}

fn why_unsaved(what: &str, error: JsValue) -> String {
    let name = js_sys::Reflect::get(&error, &"name".into()).ok().and_then(|name| name.as_string());
    let why = match name.as_deref() {
        Some("QuotaExceededError") => {
            "its storage is full. Delete some drafts in the Gallery, or".into()
        }
        _ => format!("{}. You can", describe(error).trim_end_matches('.')),
    };
    format!("This browser has not kept {what}: {why} download the job under Share.")
}
