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
            let cell =
                trace.snapshots.get(app.step.get())?.objects.get(spot.object)?.get(spot.index)?;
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
    let item = |access: &Access| {
        let id = trace.local_id(access.item).map(|coordinate| coordinate.to_string());
        if trace.dimensions == 1 {
            id[0].clone()
        } else {
            format!("({})", id[..trace.dimensions as usize].join(", "))
        }
    };
    let state = cell
        .value
        .as_ref()
        .map_or(format!("`{name}` is unset."), |value| format!("`{name} = {value}`."));
    let written = cell.writer.map_or("Nobody has written it.".into(), |writer| {
        format!("Written by work-item {} on line {}.", item(&writer), writer.line)
    });
    let others = (cell.reader_count as usize).saturating_sub(cell.readers.len());
    let readers =
        cell.readers.iter().map(item).chain((others > 0).then(|| format!("{others} more")));
    let read = cell.readers.first().map_or("Nobody has read it yet.".into(), |first| {
        format!("Read by {}, first on line {}.", listed(readers, "and"), first.line)
    });
    format!("{state} {written} {read}")
}
