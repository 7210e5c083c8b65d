//! One value of the job file, as an input. Each key that is typed in it changes the document.

use crate::page::state::App;
use clport_document::{Document, Edit};
use clport_job::edit;
use clport_source::Diagnostic;
use leptos::html::Input;
use leptos::prelude::*;

#[derive(Clone)]
pub struct Field {
    app: App,
    path: Vec<String>,
}

/// How what is typed becomes TOML. What is not TOML goes in quotes, for the job's check to judge.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// As it is, or as a C literal such as `1.5f`.
    Value,
    /// Numbers, without their brackets.
    List,
    /// A string, without its quotes.
    Text,
    /// The one value of a table that has this key.
    Entry(&'static str),
}

impl Field {
    pub fn new(app: App, path: &[&str]) -> Field {
        Field { app, path: path.iter().map(|&key| key.into()).collect() }
    }

    pub fn child(&self, key: &str) -> Field {
        Field::new(self.app, &[&self.path()[..], &[key]].concat())
    }

    pub fn path(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }

    pub fn keys(&self) -> Vec<String> {
        self.app.document(|document| edit::keys(document.job(), &self.path()))
    }

    pub fn get(&self, spelling: Spelling) -> Option<String> {
        let path = self.path();
        self.app.document(|document| match (spelling, document.job()) {
            (Spelling::Value, job) => edit::get(job, &path),
            (Spelling::Text, job) => edit::get_string(job, &path),
            (Spelling::Entry(key), job) => edit::get(job, &[&path[..], &[key]].concat()),
            (Spelling::List, job) => {
                let list = edit::get_string(job, &path).or_else(|| edit::get(job, &path))?;
                Some(list.trim_matches(['[', ']']).split_whitespace().collect::<Vec<_>>().join(" "))
            }
        })
    }

    pub fn is_guess(&self) -> bool {
        // A buffer's type is its parameter's, and no guess.
        let path = self.path();
        !matches!(path[..], ["buffers", _, "type"]) && self.app.document(|it| it.is_guess(&path))
    }

    /// Sets it at one go, and runs.
    pub fn choose(&self, spelling: Spelling, text: &str) {
        self.app.apply(|document| self.write(document, spelling, text));
    }

    fn write(
        &self,
        document: &mut Document,
        spelling: Spelling,
        typed: &str,
    ) -> Result<(), Diagnostic> {
        let path = self.path();
        // Removing an entry of a list would move the others up.
        let is_listed = path.last().is_some_and(|key| key.parse::<usize>().is_ok());
        let value = match spelling {
            _ if typed.is_empty() && !is_listed => return document.unset(&path),
            Spelling::Value => typed.into(),
            Spelling::Text => edit::quoted(typed),
            Spelling::Entry(key) => format!("{{ {key} = {typed} }}"),
            Spelling::List => {
                let items = typed.split([',', ' ', '×', '[', ']']).filter(|item| !item.is_empty());
                format!("[{}]", items.collect::<Vec<_>>().join(", "))
            }
        };
        document.set(&path, &value).or_else(|_| document.set(&path, &edit::quoted(typed.trim())))
    }

    pub fn input(self, label: &str, spelling: Spelling, placeholder: &'static str) -> AnyView {
        let (app, edit) = (self.app, Edit::Field(self.path.clone()));
        let field = StoredValue::new(self);
        let value = Memo::new(move |_| field.read_value().get(spelling).unwrap_or_default());
        let is_guess =
            Signal::derive(move || field.read_value().is_guess() && !value.read().is_empty());
        let step = edit.clone();
        let write = Callback::new(move |typed: String| {
            let field = field.get_value();
            if app.transact(step.clone(), |document| field.write(document, spelling, &typed)) {
                app.run_soon();
            }
        });
        text_input(app, Typed { label: label.into(), placeholder, edit, value, is_guess, write })
    }
}

pub struct Typed {
    pub label: String,
    pub placeholder: &'static str,
    pub edit: Edit,
    pub value: Memo<String>,
    pub is_guess: Signal<bool>,
    pub write: Callback<String>,
}

pub fn text_input(app: App, typed: Typed) -> AnyView {
    let Typed { label, placeholder, edit, value, is_guess, write } = typed;
    let (node, has_focus) = (NodeRef::<Input>::new(), RwSignal::new(false));
    // What is being typed stays as it was typed, however the job spells it.
    Effect::new(move || {
        app.document(|_| ());
        let (value, is_typing) = (value.get(), has_focus.get() && app.is_typing_in(&edit));
        if let Some(input) = node.get().filter(|input| !is_typing && input.value() != value) {
            input.set_value(&value);
        }
    });
    let width =
        move || format!("width: {}ch", value.read().len().max(placeholder.len()).clamp(7, 36) + 3);
    let run = move |event: leptos::ev::KeyboardEvent| {
        if event.key() == "Enter" && !event.ctrl_key() && !event.meta_key() {
            app.run();
        }
    };
    view! {
        <input aria-label=label placeholder=placeholder spellcheck="false" autocomplete="off" node_ref=node
            value=value.get_untracked() style=width class:guess=is_guess title=move || is_guess.get().then_some("A guess")
            on:input=move |event| write.run(event_target_value(&event)) on:keydown=run
            on:focus=move |_| has_focus.set(true) on:blur=move |_| { has_focus.try_set(false); } />
    }
    .into_any()
}
