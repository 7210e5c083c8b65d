//! The story of the element that is pointed at.

use super::with_trace;
use crate::page::state::App;
use crate::page::widgets::prose;
use clport_job::text::listed;
use clport_sim::{Access, Cell, Trace};
use leptos::prelude::*;

pub fn details(app: App) -> AnyView {
    let story = move || {
        let spot = app.spot.get()?;
        with_trace(app, |trace| {
            let cell = trace.at(app.step.get())?.objects.get(spot.object)?.get(spot.index)?;
            let faults = cell
                .faults
                .iter()
                .map(|code| view! { <span class="badge error">{code.name()}</span>" " });
            let story = story(trace, &trace.objects[spot.object].element_name(spot.index), cell);
            Some(view! { {faults.collect_view()}{prose(&story)} }.into_any())
        })
    };
    let keys = || {
        view! {
            <p>"Point at an element to see who wrote it and who read it."</p>
            <p class="keys">
                <span><i class="key fresh"></i>"changed since the last barrier"</span>
                <span><i class="key unset"></i>"unset"</span>
                <span><i class="key fault"></i>"finding"</span>
            </p>
        }
        .into_any()
    };
    view! { <div id="cell" class="foot" aria-live="polite">{move || story().unwrap_or_else(keys)}</div> }.into_any()
}

fn story(trace: &Trace, name: &str, cell: &Cell) -> String {
    let item = |access: &Access| trace.global_name(access.item);
    let state = cell
        .value
        .as_ref()
        .map_or(format!("`{name}` is unset."), |value| format!("`{name} = {value}`."));
    let written = cell.writer.map_or("Nobody has written it.".into(), |writer| {
        let local_id = trace.item_name(writer.item);
        let within = if local_id == item(&writer) {
            String::new()
        } else {
            format!(", local id {local_id},")
        };
        format!("Written by work-item {}{within} on line {}.", item(&writer), writer.line)
    });
    let by = |accesses: &[Access], more: usize| {
        let items = accesses.iter().map(item).chain((more > 0).then(|| format!("{more} more")));
        let when = if accesses.len() > 1 { ", first" } else { "" };
        Some(format!("by {}{when} on line {}", listed(items, "and"), accesses.first()?.line))
    };
    let earlier =
        [("read", &cell.earlier_readers[..]), ("written", cell.earlier_writer.as_slice())];
    let earlier: Vec<String> = (earlier.into_iter().filter(|_| !cell.faults.is_empty()))
        .filter_map(|(verb, accesses)| Some(format!("{verb} {}", by(accesses, 0)?)))
        .collect();
    let others = (cell.reader_count as usize).saturating_sub(cell.readers.len());
    let read = by(&cell.readers, others).map(|by| format!(" Read {by}."));
    let rest = match (&earlier[..], cell.writer) {
        ([], Some(_)) => read.unwrap_or(" Nobody has read it since.".into()),
        ([], None) => read.unwrap_or(" Nobody has read it.".into()),
        _ => format!(
            "{} Before that write, with no barrier between: {}.",
            read.unwrap_or_default(),
            earlier.join("; ")
        ),
    };
    format!("{state} {written}{rest}")
}
