//! The launch form. It has no state of its own: each control reads and writes the job file.

mod buffers;
mod field;
mod launch;

use super::state::App;
use super::widgets::empty;
use clport_document::{Document, Origin};
use field::{Field, Spelling};
use leptos::prelude::*;

/// Launches, and likewise buffers. Each control reads the whole job file.
const MOST_ENTRIES: usize = 200;

pub fn form(app: App) -> AnyView {
    let launches = move || {
        let signatures = app.signatures.get();
        if signatures.is_empty() {
            return empty(
                "The form is made from the kernel's signature, once the kernel compiles.",
            );
        }
        let count = signatures.len();
        if count > MOST_ENTRIES {
            return empty("So many launches are edited in the job file.");
        }
        let launch = |(index, signature)| launch::launch(app, index, count, signature);
        signatures.into_iter().enumerate().map(launch).collect_view().into_any()
    };
    let options =
        Field::new(app, &["options"]).input("Build options", Spelling::Text, "-DNAME=VALUE");
    let has_guesses = Memo::new(move |_| app.document(Document::origin) == Origin::Guessed);
    view! {
        <div class="form">
            <p class="muted" hidden=move || !has_guesses.get()>
                <span class="guess">"Guesses"</span>" follow the kernel and the data. What you type stays, until you empty its field."
            </p>
            {launches}
            {buffers::buffers(app)}
            <fieldset><legend>"Build"</legend>{row("options".into(), options)}</fieldset>
        </div>
    }
    .into_any()
}

fn row(name: String, fields: AnyView) -> AnyView {
    view! { <div class="row"><span class="name">{name}</span><div class="fields">{fields}</div></div> }.into_any()
}

/// A control with a word before it.
fn captioned(caption: &'static str, control: AnyView) -> AnyView {
    view! { <label>{caption}{control}</label> }.into_any()
}

fn aside(text: String) -> AnyView {
    view! { <span class="muted">{text}</span> }.into_any()
}
