//! A buffer as a table of any length: only the rows in view exist.

use super::Shown;
use crate::protocol::Results;
use clport_job::number::{counted, grouped, show};
use leptos::html::Div;
use leptos::prelude::*;

/// As in `results.css`.
const ROW_PIXELS: usize = 22;
/// Browsers cap an element's height, so past this a pixel of scrolling stands for more.
const MAX_SCROLL_PIXELS: usize = 8_000_000;
const MAX_LANES_SHOWN: usize = 32;

/// One element as text.
pub fn element(results: &Results, bytes: &[u8], index: usize) -> String {
    let element = &results.buffer.element;
    let Some(bytes) = bytes.chunks_exact(element.size as usize).nth(index) else {
        return String::new();
    };
    let is_vector = element.name.ends_with(|last: char| last.is_ascii_digit());
    let lanes = element.lanes.iter().take(MAX_LANES_SHOWN).map(|lane| {
        let value = show(lane.scalar, lane.read(bytes));
        if is_vector || lane.path.is_empty() { value } else { format!("{} = {value}", lane.path) }
    });
    let more = (element.lanes.len() > MAX_LANES_SHOWN).then(|| "…".into());
    lanes.chain(more).collect::<Vec<_>>().join(", ")
}

pub fn table(shown: Shown) -> AnyView {
    let len = shown.buffer.len;
    let scroller = NodeRef::<Div>::new();
    let (first, in_view) = (RwSignal::new(0), RwSignal::new(12));
    let last_first = move || len.saturating_sub(in_view.get());
    let range = move || (last_first() * ROW_PIXELS).min(MAX_SCROLL_PIXELS);
    // Scrolling to a row and reading the position back may round to its neighbour.
    let scrolled_to = StoredValue::new(0);
    let follow = move || {
        let Some(scroller) = scroller.try_get_untracked().flatten() else { return };
        in_view.set((scroller.client_height() as usize / ROW_PIXELS).saturating_sub(1).max(1));
        if scroller.scroll_top() != scrolled_to.get_value() {
            scrolled_to.set_value(scroller.scroll_top());
            let share = f64::from(scroller.scroll_top()) / range().max(1) as f64;
            first.set(((share * last_first() as f64).round() as usize).min(last_first()));
        }
    };
    let go_to = move |row: usize| {
        let Some(scroller) = scroller.get_untracked() else { return };
        first.set(row.min(last_first()));
        scroller.set_scroll_top(
            (first.get() as f64 / last_first().max(1) as f64 * range() as f64) as i32,
        );
        scrolled_to.set_value(scroller.scroll_top());
    };
    let resizing = window_event_listener(leptos::ev::resize, move |_| follow());
    on_cleanup(|| resizing.remove());
    scroller.on_load(move |_| request_animation_frame(follow));

    let headings = shown
        .versions()
        .map(|(name, _)| view! { <th scope="col">{name.to_owned()}</th> })
        .collect_view();
    let tools = tools(shown.clone(), first, Callback::new(go_to));
    let rows = move || {
        (first.get()..len).take(in_view.get()).map(|index| row(&shown, index)).collect_view()
    };
    view! {
        <div class="table" tabindex="0" role="region" aria-label="Elements" node_ref=scroller
            on:scroll=move |_| follow() on:pointerenter=move |_| follow()>
            <div style=move || format!("height: calc(100% + {}px)", range())>
                <table><thead><tr><th scope="col">"index"</th>{headings}</tr></thead><tbody>{rows}</tbody></table>
            </div>
        </div>
        {tools}
    }
    .into_any()
}

fn row(results: &Results, index: usize) -> AnyView {
    let coordinates = results.coordinates(index / results.elements_per_pixel());
    let place = coordinates.map_or(index.to_string(), |at| format!("{index} {at}"));
    let cells = results.versions().map(|(name, bytes)| view! { <td class:before=name == "before">{element(results, bytes, index)}</td> });
    let differs = results.differing.binary_search(&(index as u32)).is_ok();
    view! { <tr class:differs=differs><th scope="row">{place}</th>{cells.collect_view()}</tr> }
        .into_any()
}

fn tools(shown: Shown, first: RwSignal<usize>, go_to: Callback<usize>) -> AnyView {
    let about = format!("{} × {}", grouped(shown.buffer.len as u64), shown.buffer.element.name);
    let differences = shown.differing.len();
    let next = move |_| {
        let after = shown.differing.iter().find(|&&index| index as usize > first.get());
        let before = first.get();
        go_to.run(after.map_or(0, |&index| index as usize));
        // At the end of the table, start again.
        if after.is_none() || first.get() == before {
            go_to.run(shown.differing[0] as usize);
        }
    };
    let next = (differences > 0).then(|| view! { <button on:click=next>{format!("Next of {}", counted(differences as u64, "difference"))}</button> });
    let typed =
        move |event| event_target_value(&event).parse().into_iter().for_each(|row| go_to.run(row));
    view! {
        <div class="table-tools">
            <span class="muted">{about}</span><span class="spacer"></span>{next}
            <input type="number" min="0" placeholder="go to index" aria-label="Go to index" on:input=typed />
        </div>
    }
    .into_any()
}
