//! One guessed launch, and its text.

use super::given::CONTENT_KEYS;
use super::guesses::GUESSED;
use super::parameters::{Entry, Slot, table};
use super::search::Choice;
use super::{Known, Sizes};
use crate::edit::quoted;
use crate::text::listed;
use toml_edit::Key;

pub(super) struct Draft {
    pub kernel: String,
    pub sizes: Sizes,
    /// For each parameter, with its name.
    pub entries: Vec<(String, Entry)>,
    /// For each parameter that is a pointer, its elements.
    pub lens: Vec<u64>,
    /// Of `global` and `local`, those that it has and the user did not give.
    guessed_sizes: Vec<&'static str>,
}

impl Draft {
    pub fn new(known: &Known, choice: &Choice) -> Draft {
        let (sizes, kernel) = (Sizes::new(known, choice), known.bare.kernel);
        let slot = |position| Slot { known, position, sizes: &sizes, choice };
        let entries = kernel.params.iter().enumerate();
        let entries = entries.map(|(at, param)| (param.name.clone(), slot(at).infer())).collect();
        let guessed_sizes = [
            ("global", known.wanted.global.is_none()),
            (
                "local",
                known.wanted.local.is_none()
                    && sizes.local.is_some()
                    && kernel.required_group_size.is_none(),
            ),
        ];
        Draft {
            kernel: kernel.name.clone(),
            entries,
            lens: (0..kernel.params.len()).map(|at| slot(at).len()).collect(),
            guessed_sizes: guessed_sizes.iter().filter(|it| it.1).map(|it| it.0).collect(),
            sizes,
        }
    }

    /// The buffers and the launch.
    pub fn text(&self) -> String {
        let (mut text, mut args) = (String::from("\n[buffers]\n"), Vec::new());
        for (name, entry) in &self.entries {
            let argument = match entry {
                Entry::Given(value) | Entry::Guessed(value) => value.clone(),
                Entry::Buffer { guessed, given } => {
                    text +=
                        &format!("{} = {}\n", Key::new(name), inline(guessed.iter().chain(given)));
                    quoted(name)
                }
            };
            args.push((name.clone(), argument));
        }
        text += &format!("\n[[launch]]\nkernel = {}\n", quoted(&self.kernel));
        text += &format!("global = {:?}\n", self.sizes.global);
        text.extend(self.sizes.local.as_ref().map(|local| format!("local = {local:?}\n")));
        text.extend((!args.is_empty()).then(|| format!("args = {}\n", inline(&args))));
        text
    }

    /// A sentence that names all its guesses, if it has any.
    pub fn guesses(&self) -> Option<String> {
        let names = |is_guess: &dyn Fn(&Entry) -> bool| -> Vec<String> {
            self.entries
                .iter()
                .filter(|it| is_guess(&it.1))
                .map(|it| format!("`{}`", it.0))
                .collect()
        };
        let mut all: Vec<String> =
            self.guessed_sizes.iter().map(|key| format!("`{key}`")).collect();
        all.extend(names(&|entry| matches!(entry, Entry::Guessed(_))));
        for (what, keys) in [("size", &["len", "image"][..]), ("content", &CONTENT_KEYS)] {
            let buffers = names(
                &|entry| matches!(entry, Entry::Buffer { guessed, .. } if guessed.iter().any(|it| keys.contains(&it.0.as_str()))),
            );
            all.extend(
                (!buffers.is_empty()).then(|| format!("the {what} of {}", listed(buffers, "and"))),
            );
        }
        (!all.is_empty()).then(|| format!("{GUESSED}{}.", all.join(", ")))
    }
}

fn inline<'a>(keys: impl IntoIterator<Item = &'a (String, String)>) -> String {
    table(keys.into_iter().map(|(key, value)| format!("{} = {value}", Key::new(key))))
}
