//! Gives everything a name that WGSL allows, as close to the source's as can be.

use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::rc::Rc;

/// WGSL's keywords and reserved words, and the built-in names that the printer uses.
const TAKEN: &str = include_str!("taken_names.txt");

pub type Name = Rc<str>;

pub struct Names {
    in_use: FxHashSet<Name>,
    /// The names of the open scopes, in the order in which they were given.
    stack: Vec<Name>,
    /// Where to go on counting, so that many names with one stem cost no more than a few.
    next_suffix: FxHashMap<Name, u32>,
}

pub fn is_taken(name: &str) -> bool {
    static SET: std::sync::LazyLock<FxHashSet<&str>> = std::sync::LazyLock::new(|| {
        Vec::from_iter(TAKEN.split_ascii_whitespace()).into_iter().collect()
    });
    SET.contains(name)
}

impl Names {
    pub fn with_room(room: usize) -> Self {
        let in_use = FxHashSet::with_capacity_and_hasher(room, Default::default());
        Names { in_use, stack: Vec::with_capacity(room), next_suffix: FxHashMap::default() }
    }

    /// A name that hides no other.
    pub fn give(&mut self, wanted: &str) -> Name {
        let stem = Name::from(&*legal(wanted));
        let mut name = stem.clone();
        while !self.in_use.insert(name.clone()) {
            let suffix = self.next_suffix.entry(stem.clone()).or_insert(1);
            *suffix += 1;
            name = format!("{}_{suffix}", stem.trim_end_matches('_')).into();
        }
        self.stack.push(name.clone());
        name
    }

    pub fn open_scope(&self) -> usize {
        self.stack.len()
    }

    pub fn close_scope(&mut self, scope: usize) {
        for name in self.stack.drain(scope..) {
            self.next_suffix.remove(&name);
            self.in_use.remove(&name);
        }
    }

    /// Numbering starts afresh in each function.
    pub fn restart_numbering(&mut self) {
        self.next_suffix.clear();
    }
}

fn legal(wanted: &str) -> Cow<'_, str> {
    let is_plain = wanted.starts_with(|c: char| c.is_ascii_alphabetic())
        && wanted.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_plain && !is_taken(wanted) { wanted.into() } else { mended(wanted).into() }
}

fn mended(wanted: &str) -> String {
    let clean: String =
        wanted.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let name = if clean.starts_with("__") || clean == "_" {
        clean.trim_start_matches('_')
    } else {
        &clean
    };
    match name.chars().next() {
        None => "unnamed".into(),
        Some('0'..='9') => format!("n{name}"),
        _ if is_taken(name) => format!("{name}_"),
        _ => name.into(),
    }
}
