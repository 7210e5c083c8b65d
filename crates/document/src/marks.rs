//! Who chose each entry of the job.

use clport_job::edit;
use serde::{Deserialize, Serialize};

/// Keys and list positions, as [`edit`] takes them.
pub(crate) type Path = Vec<String>;

pub(crate) fn path(keys: &[&str]) -> Path {
    keys.iter().map(|&key| key.into()).collect()
}

pub(crate) fn keys(path: &[String]) -> Vec<&str> {
    path.iter().map(String::as_str).collect()
}

/// Where the launch comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// Somebody wrote it. It gives way only to a pasted kernel that it does not fit.
    #[default]
    Written,
    /// It gives way to any kernel that it does not fit.
    Example,
    /// Each entry that is no [`Setting`] is a guess.
    Guessed,
}

/// What is to be guessed next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Due {
    #[default]
    Nothing,
    /// What an edit has outdated.
    Edited,
    /// The source is a whole new text.
    Pasted,
    /// A launch of this kernel.
    Kernel(String),
    /// The whole launch, whatever was set.
    Everything,
}

/// An entry that is not to be guessed. It is remembered while the kernel has no place for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setting {
    pub path: Path,
    /// `None` if it was removed, and is to stay so.
    pub value: Option<String>,
    /// Otherwise it came with the job, and may be fitted to other data.
    pub is_users: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marks {
    pub origin: Origin,
    pub due: Due,
    pub settings: Vec<Setting>,
    /// The user's data files that no buffer has taken yet.
    pub waiting: Vec<String>,
    /// While the job is half typed: its last text that was TOML.
    pub last_sound: Option<String>,
}

impl Marks {
    pub fn get(&self, path: &[impl AsRef<str>]) -> Option<&Setting> {
        self.settings.iter().find(|it| it.path.iter().eq(path.iter().map(AsRef::as_ref)))
    }

    pub fn is_users(&self, path: &[impl AsRef<str>]) -> bool {
        self.get(path).is_some_and(|setting| setting.is_users)
    }

    pub fn set(&mut self, path: Path, value: Option<String>) {
        self.settings.retain(|setting| setting.path != path);
        self.settings.push(Setting { path, value, is_users: true });
    }

    pub fn under<'a>(&'a self, prefix: &'a [&str]) -> impl Iterator<Item = &'a Setting> {
        self.settings.iter().filter(move |setting| keys(&setting.path).starts_with(prefix))
    }

    pub fn forget(&mut self, prefix: &[&str]) {
        self.settings.retain(|setting| !keys(&setting.path).starts_with(prefix));
    }

    /// Moves the settings under `from` to `to`, in place of those that were there.
    pub fn relocate(&mut self, from: &[&str], to: &[&str]) {
        self.forget(to);
        for setting in self.settings.iter_mut().filter(|it| keys(&it.path).starts_with(from)) {
            setting.path.splice(..from.len(), path(to));
        }
    }

    /// Takes each entry in which the job's two texts differ for the user's.
    pub fn note_changes(&mut self, before: &str, after: &str) {
        let before = self.last_sound.take().unwrap_or_else(|| before.into());
        let Some(new) = edit::entries(after) else { return self.last_sound = Some(before) };
        let old = edit::entries(&before).unwrap_or_default();
        let old: std::collections::BTreeMap<_, _> = old.into_iter().collect();
        // Only a guess is rebuilt from its settings, and that has one launch.
        let is_first = |path: &Path| path[0] == "buffers" || path[1] == "0";
        for path in old.keys().filter(|path| is_first(path)) {
            if new.iter().all(|(other, _)| other != path) {
                let is_optional =
                    ["local", "shape"].contains(&&*path[2]) || crate::data::is_content(&path[2]);
                let owner_stays = new.iter().any(|(other, _)| other[..2] == path[..2]);
                match is_optional && owner_stays {
                    true => self.set(path.clone(), None),
                    false => self.forget(&keys(path)),
                }
            }
        }
        for (path, value) in new {
            if old.get(&path) != Some(&value) {
                self.set(path, Some(value));
            }
        }
    }
}
