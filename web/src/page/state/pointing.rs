//! Lines of the source and of the WGSL that belong together.

use super::App;
use crate::part::Part;
use crate::protocol::Origin;
use leptos::prelude::*;

/// The line that the user points at.
#[derive(Clone, PartialEq)]
pub enum Pointer {
    Source(Part, u32),
    Wgsl(u32),
}

impl App {
    fn pointed_origins(self) -> Vec<Origin> {
        let Some(pointer) = self.pointer.get().filter(|_| !self.shader_is_stale.get()) else {
            return Vec::new();
        };
        let is_pointed = |origin: &&Origin| match &pointer {
            Pointer::Source(part, line) => {
                origin.source.as_ref().is_some_and(|at| (&at.0, &at.1) == (part, line))
            }
            Pointer::Wgsl(line) => origin.wgsl_line == *line,
        };
        self.shader.read().origins.iter().filter(is_pointed).cloned().collect()
    }

    pub fn marked_source_lines(self, part: &Part) -> Vec<u32> {
        let sources = self.pointed_origins().into_iter().filter_map(|origin| origin.source);
        sources.filter(|(of, _)| of == part).map(|(_, line)| line).take(1).collect()
    }

    pub fn marked_wgsl_lines(self) -> Vec<u32> {
        self.pointed_origins().iter().map(|origin| origin.wgsl_line).collect()
    }

    /// Why the marked WGSL reads as it does.
    pub fn reasons(self) -> Vec<String> {
        let mut reasons: Vec<String> =
            self.pointed_origins().into_iter().filter_map(|origin| origin.reason).collect();
        reasons.sort();
        reasons.dedup();
        reasons
    }
}
