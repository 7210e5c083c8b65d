//! One value of the job file, as an input.

use crate::page::state::App;
use clport_job::edit;
use clport_source::Diagnostic;
use leptos::prelude::*;

#[derive(Clone)]
pub struct Field {
    app: App,
    path: Vec<String>,
}

/// How what is typed becomes TOML.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// As it is; what is not TOML, such as `1.5f`, goes in quotes as a C literal.
    Value,
    /// Numbers, without their brackets.
    List,
    /// A string, without its quotes.
    Text,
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
        edit::keys(&self.app.bundle.read().text, &self.path())
    }

    pub fn get(&self, spelling: Spelling) -> Option<String> {
        let (job, path) = (&self.app.bundle.read().text, self.path());
        match spelling {
            Spelling::Value => edit::get(job, &path),
            Spelling::Text => edit::get_string(job, &path),
            Spelling::List => {
                let list = edit::get(job, &path)?;
                Some(list.trim_matches(['[', ']']).split_whitespace().collect::<Vec<_>>().join(" "))
            }
        }
    }

    pub fn set(&self, spelling: Spelling, typed: &str) {
        self.app.edit_job(&|job| self.rewrite(job, spelling, typed));
    }

    fn rewrite(&self, job: &str, spelling: Spelling, typed: &str) -> Result<String, Diagnostic> {
        let path = self.path();
        let set = |value: &str| edit::set(job, &path, value);
        // Removing an entry of a list would move the others up.
        let is_listed = path.last().is_some_and(|key| key.parse::<usize>().is_ok());
        match spelling {
            _ if typed.is_empty() && !is_listed => edit::remove(job, &path),
            Spelling::Value => set(typed).or_else(|_| set(&edit::quoted(typed.trim()))),
            Spelling::Text => set(&edit::quoted(typed)),
            Spelling::List => {
                let items = typed.split([',', ' ', '×', '[', ']']).filter(|item| !item.is_empty());
                set(&format!("[{}]", items.collect::<Vec<_>>().join(", ")))
            }
        }
    }

    pub fn input(self, label: &str, spelling: Spelling, placeholder: &'static str) -> AnyView {
        let reader = self.clone();
        // A memo, so that an edit elsewhere leaves half-typed text alone.
        let value = Memo::new(move |_| reader.get(spelling).unwrap_or_default());
        let width = move || {
            format!("width: {}ch", value.read().len().max(placeholder.len()).clamp(7, 36) + 3)
        };
        view! {
            <input aria-label=label.to_owned() placeholder=placeholder spellcheck="false" autocomplete="off"
                style=width prop:value=value on:change=move |event| self.set(spelling, &event_target_value(&event)) />
        }
        .into_any()
    }
}
