//! The buffers and what they hold at the start.

use super::field::{Field, Spelling};
use super::{MOST_ENTRIES, aside, captioned, row};
use crate::page::browser;
use crate::page::state::{App, CONTENTS};
use crate::page::widgets::{file_button, menu};
use clport_job::edit;
use leptos::prelude::*;

pub fn buffers(app: App) -> AnyView {
    let names = Memo::new(move |_| Field::new(app, &["buffers"]).keys());
    let add = move |_| {
        let name = (1..).map(|n| format!("buffer{n}")).find(|name| !names.read().contains(name));
        Field::new(app, &["buffers", &name.unwrap_or_default()])
            .set(Spelling::Value, "{ type = \"float\", len = 256 }");
    };
    let rows = move || match names.get() {
        names if names.len() > MOST_ENTRIES => aside("So many are edited in the job file.".into()),
        names => names.into_iter().map(|name| buffer(app, name)).collect_view().into_any(),
    };
    view! {
        <fieldset>
            <legend>"Buffers"</legend>
            {rows}
            <div><button on:click=add>"Add a buffer"</button></div>
        </fieldset>
    }
    .into_any()
}

fn buffer(app: App, name: String) -> AnyView {
    let field = Field::new(app, &["buffers", &name]);
    let input = |key, what, spelling, placeholder| {
        field.child(key).input(&format!("{what} of {name}"), spelling, placeholder)
    };
    let fields = [
        input("type", "Type", Spelling::Text, "type"),
        captioned("length", input("len", "Length", Spelling::Value, "auto")),
        captioned("shape", input("shape", "Shape", Spelling::List, "w, h")),
        content(app, name.clone(), field.clone()),
    ];
    let target = name.clone();
    let drop = move |event| {
        browser::dropped(&event)
            .into_iter()
            .for_each(|files| app.open_files(files, Some(target.clone())))
    };
    view! { <div class="buffer" on:drop=drop>{row(name, fields.into_any())}</div> }.into_any()
}

fn content(app: App, name: String, field: Field) -> AnyView {
    let reader = field.clone();
    let kind = Memo::new(move |_| {
        let keys = reader.keys();
        CONTENTS.iter().position(|(key, _)| keys.iter().any(|given| given == key))
    });
    let kinds =
        std::iter::once("unset").chain(CONTENTS.map(|(key, _)| key)).map(String::from).collect();
    let writer = field.clone();
    let choose = Callback::new(move |at: usize| set_kind(app, &writer, at.checked_sub(1)));
    let chosen = Signal::derive(move || Some(kind.get().map_or(0, |at| at + 1)));
    let kinds = menu(format!("Content of {name}"), kinds, chosen, choose);
    let details = move || kind.get().map(|at| details(app, &name, &field, CONTENTS[at].0));
    view! { <div class="fields">{kinds}{details}</div> }.into_any()
}

fn details(app: App, name: &str, buffer: &Field, key: &'static str) -> AnyView {
    let (field, label) = (buffer.child(key), format!("{key} of {name}"));
    let part = |part: &'static str| {
        captioned(part, field.child(part).input(&format!("{part} of {name}"), Spelling::Value, ""))
    };
    match key {
        "range" => ["start", "step"].map(part).into_any(),
        "random" => ["min", "max", "seed"].map(part).into_any(),
        "values" | "fill" => field.input(&label, Spelling::Value, ""),
        "file" => {
            let name = name.to_owned();
            let take = Callback::new(move |files| app.open_files(files, Some(name.clone())));
            let current = move || aside(field.get(Spelling::Text).unwrap_or_default());
            (file_button("button", "Choose a file…".into_any(), take), current).into_any()
        }
        _ => field.input(&label, Spelling::Text, ""),
    }
}

/// Replaces the buffer's content with one of [`CONTENTS`], and keeps the length that it had.
fn set_kind(app: App, buffer: &Field, kind: Option<usize>) {
    let name = buffer.path()[1].to_owned();
    let checked = app.checked.get_untracked();
    let len = checked.and_then(|checked| {
        Some(checked.buffers.iter().find(|results| results.buffer.name == name)?.buffer.len)
    });
    app.edit_job(&|job| {
        let mut job = CONTENTS.iter().try_fold(job.to_owned(), |job, (key, _)| {
            edit::remove(&job, &buffer.child(key).path())
        })?;
        if let Some(len) = len {
            job = edit::set(&job, &buffer.child("len").path(), &len.to_string())?;
        }
        let Some((key, value)) = kind.map(|at| CONTENTS[at]) else { return Ok(job) };
        edit::set(&job, &buffer.child(key).path(), value)
    });
}
