//! Controls that several panes use.

use leptos::html::Dialog;
use leptos::prelude::*;

/// The outlines of icons, on a grid of 16.
pub mod icons {
    pub const BACK: &str = "M10 3 5 8l5 5";
    pub const CHECK: &str = "m3 8.5 3.2 3.2L13 5";
    pub const CLOSE: &str = "m4 4 8 8m0-8-8 8";
    pub const DOWNLOAD: &str = "M8 2v8M5 7l3 3 3-3M3 13.5h10";
    pub const FOLDER: &str = "M2 3.5h4l1.5 2H14v7H2z";
    pub const FORWARD: &str = "m6 3 5 5-5 5";
    pub const GRID: &str = "M2.5 2.5h4v4h-4zm7 0h4v4h-4zm-7 7h4v4h-4zm7 0h4v4h-4z";
    pub const INFO: &str = "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M8 7.5V11M8 5v.1";
    pub const LINK: &str =
        "m6 10 4-4M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1";
    pub const MOON: &str = "M13.5 9.5A6 6 0 1 1 6.5 2.5a5 5 0 0 0 7 7";
    pub const PLAY: &str = "M4.5 3v10L13 8z";
    pub const REDO: &str = "m10 3 3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9";
    pub const STOP: &str = "M4 4h8v8H4z";
    pub const UNDO: &str = "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7";
    pub const WARNING: &str = "M8 2 1.5 13.5h13zM8 6.5v3m0 2v.1";
}

pub fn icon(outline: &'static str) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=outline /></svg> }
        .into_any()
}

/// A button that is only an icon.
pub fn icon_button(
    outline: &'static str,
    label: &'static str,
    act: impl Fn() + 'static,
) -> AnyView {
    view! {
        <button class="quiet square" aria-label=label title=label on:click=move |_| act()>{icon(outline)}</button>
    }
    .into_any()
}

/// One of a row of buttons, of which one is chosen.
pub fn choice(
    label: String,
    is_chosen: impl Fn() -> bool + Send + Sync + 'static,
    choose: impl Fn() + 'static,
) -> AnyView {
    pressable(label, Signal::derive(is_chosen), Box::new(choose))
}

fn pressable(label: String, is_chosen: Signal<bool>, choose: Box<dyn Fn()>) -> AnyView {
    let pressed = move || if is_chosen.get() { "true" } else { "false" };
    view! { <button aria-pressed=pressed on:click=move |_| choose()>{label}</button> }.into_any()
}

/// A drop-down list. `choose` gets the position of an option.
pub fn menu(
    label: String,
    options: Vec<String>,
    chosen: Signal<Option<usize>>,
    choose: Callback<usize>,
) -> AnyView {
    grouped_menu(label, vec![(None, options)], chosen, choose)
}

/// A [`menu`] whose options stand under headings. Positions count through all of them.
pub fn grouped_menu(
    label: String,
    groups: Vec<(Option<String>, Vec<String>)>,
    chosen: Signal<Option<usize>>,
    choose: Callback<usize>,
) -> AnyView {
    let unknown = view! { <option hidden disabled prop:selected=move || chosen.get().is_none()>{format!("{label}…")}</option> };
    let mut positions = 0..;
    let options = groups.into_iter().map(|(heading, options)| {
        let options = options.into_iter().zip(&mut positions).map(|(text, index): (_, usize)| {
            view! { <option value=index prop:selected=move || chosen.get() == Some(index)>{text}</option> }
        });
        match (heading, options.collect_view()) {
            (Some(heading), options) => view! { <optgroup label=heading>{options}</optgroup> }.into_any(),
            (None, options) => options.into_any(),
        }
    });
    let change = move |event| choose.run(event_target_value(&event).parse().unwrap_or(0));
    // With nothing chosen it is a list of commands, and an arrow key would give the first of them.
    let open = move |event: leptos::ev::KeyboardEvent| {
        let moves = ["Home", "End", "PageUp", "PageDown"].contains(&&*event.key())
            || event.key().starts_with("Arrow");
        if moves && chosen.get_untracked().is_none() && !event.alt_key() {
            event.prevent_default();
            super::host::with(|host| host.show_picker(&event_target(&event)));
        }
    };
    view! { <select aria-label=label on:change=change on:keydown=open>{unknown}{options.collect_view()}</select> }
        .into_any()
}

/// A button that asks for files.
pub fn file_button(
    class: &'static str,
    content: AnyView,
    take: Callback<Vec<web_sys::File>>,
) -> AnyView {
    let change = move |event| {
        let input: web_sys::HtmlInputElement = event_target(&event);
        take.run(super::browser::listed(input.files()));
        // So that the same file can be chosen again.
        input.set_value("");
    };
    view! { <label class=class>{content}<input type="file" class="unseen" multiple on:change=change /></label> }.into_any()
}

/// Text, with what stands between backticks set as code. It is never read as markup.
pub fn prose(text: &str) -> AnyView {
    let parts =
        text.split('`').map(String::from).enumerate().map(|(index, part)| match index % 2 {
            0 => part.into_any(),
            _ => view! { <code>{part}</code> }.into_any(),
        });
    parts.collect_view().into_any()
}

/// What a pane says when it has nothing to show.
pub fn empty(text: &str) -> AnyView {
    view! { <p class="empty">{prose(text)}</p> }.into_any()
}

/// A modal dialog, whose content is made each time that it opens.
pub fn dialog(
    id: &'static str,
    title: &'static str,
    open: RwSignal<bool>,
    content: Callback<(), AnyView>,
) -> AnyView {
    let node = NodeRef::<Dialog>::new();
    Effect::new(move || match (node.get(), open.get()) {
        (Some(dialog), true) => drop(dialog.show_modal()),
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    });
    let on_backdrop = move |event: leptos::ev::MouseEvent| {
        if event.target() == event.current_target() {
            open.set(false);
        }
    };
    view! {
        <dialog id=id aria-label=title node_ref=node on:close=move |_| open.set(false) on:click=on_backdrop>
            <header><h2>{title}</h2>{icon_button(icons::CLOSE, "Close", move || open.set(false))}</header>
            <div class="content">{move || open.get().then(|| content.run(()))}</div>
        </dialog>
    }
    .into_any()
}

/// The gap between panes, which sets `percent` of their parent when it is dragged.
pub fn divider(is_vertical: bool, percent: RwSignal<f64>) -> AnyView {
    let set = move |value: f64| percent.set(value.clamp(15.0, 85.0));
    let drag = move |event: leptos::ev::PointerEvent| {
        let handle: web_sys::Element = event_target(&event);
        let Some(parent) =
            handle.parent_element().filter(|_| handle.has_pointer_capture(event.pointer_id()))
        else {
            return;
        };
        let area = parent.get_bounding_client_rect();
        let across = (f64::from(event.client_x()) - area.left()) / area.width();
        let down = (f64::from(event.client_y()) - area.top()) / area.height();
        set(100.0 * if is_vertical { across } else { down });
    };
    let grab = |event: leptos::ev::PointerEvent| {
        event.prevent_default();
        let _ = event_target::<web_sys::Element>(&event).set_pointer_capture(event.pointer_id());
    };
    let nudge = move |event: leptos::ev::KeyboardEvent| match &*event.key() {
        "ArrowLeft" | "ArrowUp" => set(percent.get() - 5.0),
        "ArrowRight" | "ArrowDown" => set(percent.get() + 5.0),
        _ => {}
    };
    view! {
        <div class="divider" role="separator" tabindex="0" aria-label="Resize the panes"
            aria-orientation=if is_vertical { "vertical" } else { "horizontal" }
            aria-valuenow=move || percent.get() as u32
            on:pointerdown=grab on:pointermove=drag on:keydown=nudge></div>
    }
    .into_any()
}
