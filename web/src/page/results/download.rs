//! Saving one version of a buffer as a file.

use super::Shown;
use super::pixels::Pixels;
use crate::page::browser;
use crate::page::state::App;
use crate::page::widgets::grouped_menu;
use crate::protocol::Results;
use clport_ir::{Scalar, TypeId, Types};
use clport_job::{Buffer, Element};
use leptos::prelude::*;

/// Each format, under the name of each engine whose values it can hold.
pub fn menu(app: App, shown: Shown) -> AnyView {
    let endings = &["png", "csv", "npy", "bin"][usize::from(shown.size().is_none())..];
    let options = || endings.iter().map(|ending| format!(".{ending}")).collect();
    let groups: Vec<_> =
        versions(&shown).map(|(whose, _)| (whose.map(String::from), options())).collect();
    let saves = Trigger::new();
    let save = Callback::new(move |at: usize| {
        let Some((whose, bytes)) = versions(&shown).nth(at / endings.len()) else { return };
        let whose = whose.map(|whose| format!("-{whose}")).unwrap_or_default();
        let name = format!("{}{whose}.{}", shown.buffer.name, endings[at % endings.len()]);
        match file(&name, &shown, bytes) {
            Ok(file) => browser::download(&name, &file),
            Err(reason) => app.complain(format!("`{name}` cannot be written: {reason}.")),
        }
        saves.notify();
    });
    // Made anew after each download, so that it shows its prompt again.
    let menu = move || {
        saves.track();
        grouped_menu("Download".into(), groups.clone(), Signal::stored(None), save)
    };
    menu.into_any()
}

/// The results first. An input that no engine changed is nobody's.
fn versions(results: &Results) -> impl Iterator<Item = (Option<&str>, &[u8])> {
    let after = results.after.iter().map(|(engine, bytes)| (Some(&**engine), &***bytes));
    let before = match results.after.is_empty() {
        true => Some(None),
        false => results.buffer.has_content.then_some(Some("before")),
    };
    after.chain(before.map(|name| (name, &**results.before)))
}

/// A picture is saved as it is drawn.
fn file(name: &str, results: &Results, bytes: &[u8]) -> Result<Vec<u8>, String> {
    let pixels = name.ends_with(".png").then(|| Pixels::new(results, bytes));
    let (Some(pixels), Some(size)) = (pixels.filter(|it| !it.is_as_stored), results.size()) else {
        return clport_job::save(name, &results.buffer, bytes);
    };
    let element = Element::new(&Types::new(64), TypeId::vector(Scalar::U8, 4));
    let drawn = Buffer {
        element: element.map_err(|error| error.message)?,
        len: pixels.rgba.len() / 4,
        shape: size.map(|side| side as usize).into(),
        image: None,
        ..results.buffer.description()
    };
    clport_job::save(name, &drawn, &pixels.rgba)
}
