//! The buffers and what they hold at the start.

use super::field::{Field, Spelling, Typed, text_input};
use super::{MOST_ENTRIES, aside, captioned};
use crate::page::browser;
use crate::page::state::App;
use crate::page::widgets::{file_button, icon, icons, menu};
use clport_document::{CONTENTS, Edit};
use leptos::prelude::*;

pub fn buffers(app: App) -> AnyView {
    let names = Memo::new(move |_| Field::new(app, &["buffers"]).keys());
    let add = move |_| {
        let name = (1..).map(|n| format!("buffer{n}")).find(|name| !names.read().contains(name));
        Field::new(app, &["buffers", &name.unwrap_or_default()])
            .choose(Spelling::Value, "{ type = \"float\", len = 256 }");
    };
    // By position, so that a name keeps the focus while it is typed.
    let count = Memo::new(move |_| names.read().len());
    let name =
        move |at: usize| Memo::new(move |_| names.read().get(at).cloned().unwrap_or_default());
    let rows = move || match count.get() {
        count if count > MOST_ENTRIES => aside("So many are edited in the job file.".into()),
        count => (0..count).map(|at| buffer(app, at, name(at))).collect_view().into_any(),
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

fn buffer(app: App, position: usize, name: Memo<String>) -> AnyView {
    let edit = Edit::Field(vec!["buffers".into(), position.to_string()]);
    let step = edit.clone();
    let rename = Callback::new(move |typed: String| {
        let old = name.get_untracked();
        if app.transact(step.clone(), |document| document.rename_buffer(&old, typed.trim())) {
            app.run_soon();
        }
    });
    let label = format!("Name of buffer {}", position + 1);
    let is_guess = Signal::stored(false);
    let typed = Typed { label, placeholder: "name", edit, value: name, is_guess, write: rename };
    let remove = move |_| app.apply(|document| document.remove_buffer(&name.get_untracked()));
    let removal = move || format!("Remove {}", name.get());
    let drop = move |event| {
        browser::dropped(&event)
            .into_iter()
            .for_each(|files| app.open_files(files, Some(name.get_untracked())))
    };
    view! {
        <div class="buffer row" on:drop=drop>
            {text_input(app, typed)}
            <div class="fields">{move || fields(app, name.get())}</div>
            <button class="quiet square" aria-label=removal title=removal on:click=remove>{icon(icons::CLOSE)}</button>
        </div>
    }
    .into_any()
}

fn fields(app: App, name: String) -> AnyView {
    let field = Field::new(app, &["buffers", &name]);
    let input = |key, what, spelling, placeholder| {
        field.child(key).input(&format!("{what} of {name}"), spelling, placeholder)
    };
    [
        input("type", "Type", Spelling::Text, "type"),
        captioned("length", input("len", "Length", Spelling::Value, "auto")),
        captioned("shape", input("shape", "Shape", Spelling::List, "w, h")),
        content(app, name.clone(), field.clone()),
    ]
    .into_any()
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
    let choose = Callback::new(move |at: usize| set_kind(app, writer.path()[1], at.checked_sub(1)));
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
fn set_kind(app: App, name: &str, kind: Option<usize>) {
    let checked = app.checked.get_untracked();
    let len = checked.and_then(|checked| {
        Some(checked.buffers.iter().find(|results| results.buffer.name == name)?.buffer.len)
    });
    app.apply(|document| {
        let at = ["buffers", name, "len"];
        if let Some(len) = len.filter(|_| clport_job::edit::get(document.job(), &at).is_none()) {
            document.set(&at, &len.to_string())?;
        }
        document.set_content(name, kind.map(|at| CONTENTS[at]))
    });
}
