//! One `__local` object as a grid.

use crate::page::results::extremes;
use crate::page::state::{App, Spot};
use crate::page::widgets::menu;
use clport_sim::{Cell, LocalObject, Trace};
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::prelude::*;
use std::sync::Arc;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

/// A larger object is shown in pages.
const CELLS_A_PAGE: usize = 2048;
const MAX_CHARACTERS: usize = 12;
/// Viridis, whose lightness rises evenly, so that it reads the same without colour.
const HEAT: [[f64; 3]; 5] =
    [[68., 1., 84.], [59., 82., 139.], [33., 145., 140.], [94., 201., 98.], [253., 231., 37.]];

/// What stays the same from barrier to barrier, so that the grid does not jump.
#[derive(Clone, Copy)]
struct Layout {
    len: usize,
    columns: usize,
    characters: usize,
    range: [f64; 2],
}

impl Layout {
    fn new(trace: &Trace, object: usize) -> Layout {
        let cells = || trace.snapshots.iter().flat_map(|snapshot| &snapshot.objects[object]);
        let characters = cells()
            .map(|cell| label(cell).chars().count())
            .max()
            .unwrap_or(0)
            .clamp(2, MAX_CHARACTERS);
        let shape = &trace.objects[object].shape;
        let len = shape.iter().product::<u32>() as usize;
        let [width, height, _] = trace.local_size.map(|size| size as usize);
        let columns = match shape[..] {
            [_, .., row] => row as usize,
            _ if height > 1 && len == width * height => width,
            _ => len.min(if characters > 6 {
                4
            } else if characters > 3 || len <= 64 {
                8
            } else {
                16
            }),
        };
        Layout {
            len,
            columns: columns.clamp(1, CELLS_A_PAGE),
            characters,
            range: extremes(cells().filter_map(|cell| cell.number)),
        }
    }

    fn page_len(self) -> usize {
        CELLS_A_PAGE / self.columns * self.columns
    }
}

pub fn grid(app: App, trace: Arc<Trace>, object: usize, shows_values: RwSignal<bool>) -> AnyView {
    let layout = Layout::new(&trace, object);
    let Layout { len, columns, characters, .. } = layout;
    let pointed = Memo::new(move |_| {
        app.spot.get().filter(|spot| spot.object == object).map(|spot| spot.index)
    });
    let page = Memo::new(move |before: Option<&usize>| {
        pointed.get().map(|index| index / layout.page_len()).or(before.copied()).unwrap_or(0)
    });
    let point = move |index: usize| {
        app.spot.set(Some(Spot { object, index: index.min(len.saturating_sub(1)) }))
    };
    // Not `pointerover`, which also fires when the grid scrolls under a mouse that rests.
let hover = move |event: PointerEvent| {
        let index = event_target::<web_sys::Element>(&event).get_attribute("data-index");
        index.and_then(|index| index.parse().ok()).into_iter().for_each(point);
    };
    let walk = move |event: KeyboardEvent| {
        let row = columns as isize;
        let moves = [("ArrowLeft", -1), ("ArrowRight", 1), ("ArrowUp", -row), ("ArrowDown", row)];
        if let Some((_, by)) = moves.into_iter().find(|(key, _)| *key == event.key()) {
            event.prevent_default();
            point(pointed.get().map_or(0, |index| {
                index.checked_add_signed(by).filter(|&to| to < len).unwrap_or(index)
            }));
            request_animation_frame(scroll_to_pointed);
        }
    };
    let starts = (0..len).step_by(layout.page_len()).map(|start| format!("from {start}")).collect();
    let turn = Callback::new(move |page: usize| point(page * layout.page_len()));
    let pages = (len > layout.page_len())
        .then(|| menu("Part".into(), starts, Signal::derive(move || Some(page.get())), turn));

    let declaration = declaration(&trace.objects[object]);
    let description = format!("{declaration}. The arrow keys move between elements.");
    let cells = move || {
        let cells = &trace.at(app.step.get())?.objects[object];
        // Where all were just written, marking each would tell nothing.
        let marks_fresh = cells.iter().any(|cell| cell.value.is_some() && !cell.fresh);
        let cells =
            cells.iter().enumerate().skip(page.get() * layout.page_len()).take(layout.page_len());
        Some(cells.map(|(index, cell)| draw(index, cell, layout.range, marks_fresh)).collect_view())
    };
    let cursor = move || {
        let index = pointed.get()? % layout.page_len();
        let (row, column) = (index / columns + 1, index % columns + 1);
        Some(
            view! { <i class="pointed" style=format!("grid-area: {row} / {column} / span 1 / span 1")></i> },
        )
    };
    let rows = len.min(layout.page_len()).div_ceil(columns);
    let row_pixels = if rows > 8 || columns * characters > 44 { 13 } else { 22 };
    view! {
        <div>
            <h3>{declaration}{pages}</h3>
            <div class="cells" class:heat=move || !shows_values.get() tabindex="0" role="application" aria-label=description
                style=format!("--columns: {columns}; --rows: {rows}; --chars: {characters}; --row: {row_pixels}px")
                on:pointermove=hover on:pointerdown=hover on:keydown=walk>{cells}{cursor}</div>
        </div>
    }
    .into_any()
}

/// Brings the element that is pointed at into view, in the pane and in the window.
pub fn scroll_to_pointed() {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    for selector in ["#local", "#local .pointed"] {
        if let Ok(Some(element)) = document().query_selector(selector) {
            element.scroll_into_view_with_scroll_into_view_options(&options);
        }
    }
}

fn declaration(object: &LocalObject) -> String {
    let bounds: String = object.shape.iter().map(|len| format!("[{len}]")).collect();
    format!("{} {}{bounds}", object.element, object.name)
}

/// The value, short enough for a cell. The details have all of it.
fn label(cell: &Cell) -> String {
    let value = cell.value.as_deref().unwrap_or_default();
    match cell.number {
        Some(number)
            if value.len() > 6 && value.contains('.') && (0.01..1000.0).contains(&number.abs()) =>
        {
            format!("{number:.2}")
        }
        _ => value.into(),
    }
}

fn draw(index: usize, cell: &Cell, range: [f64; 2], marks_fresh: bool) -> AnyView {
    let classes = [
        ("unset", cell.value.is_none()),
        ("fresh", cell.fresh && marks_fresh),
        ("fault", !cell.faults.is_empty()),
    ];
    let classes: Vec<&str> =
        classes.into_iter().filter(|&(_, holds)| holds).map(|(class, _)| class).collect();
    let style = cell.number.map(|number| heat(number, range)).unwrap_or_default();
    view! { <span class=classes.join(" ") style=style data-index=index>{label(cell)}</span> }
        .into_any()
}

fn heat(number: f64, [low, high]: [f64; 2]) -> String {
    let share = if low < high { (number - low) / (high - low) } else { 0.0 };
    let along = share * (HEAT.len() - 1) as f64;
    let stop = (along as usize).min(HEAT.len() - 2);
    let [red, green, blue] = [0, 1, 2].map(|c| {
        (HEAT[stop][c] + (HEAT[stop + 1][c] - HEAT[stop][c]) * (along - stop as f64)) as u8
    });
    format!(
        "background: rgb({red} {green} {blue}); color: {}",
        if share > 0.45 { "#000" } else { "#fff" }
    )
}
