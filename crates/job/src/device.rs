//! What the engines that run on a device have in common.

use crate::{Launch, Missing};
use clport_source::Diagnostic;

impl Missing {
    /// The position of the first of `names` that holds `wanted`, in any case.
    pub fn choose_device(names: &[String], wanted: Option<&str>) -> Result<usize, Missing> {
        let wanted = wanted.unwrap_or_default();
        let matches = |name: &String| name.to_lowercase().contains(&wanted.to_lowercase());
        names.iter().position(matches).ok_or_else(|| Missing {
            reason: format!("no device has `{wanted}` in its name"),
            fix: format!("give `--device` a part of one of these: {}", names.join("; ")),
        })
    }
}

impl Launch {
    /// Points `diagnostic` at this launch, unless it has a place already.
    pub fn place(&self, diagnostic: Diagnostic) -> Diagnostic {
        if diagnostic.span().is_some() { diagnostic } else { diagnostic.at(self.span) }
    }
}
