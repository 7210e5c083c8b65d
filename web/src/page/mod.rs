//! The page: four panes around one [`App`].

mod browser;
mod form;
mod gallery;
mod header;
mod host;
mod local;
mod problems;
mod results;
mod share;
mod source;
mod state;
mod wgsl;
mod widgets;

pub use host::Host;

use leptos::ev;
use leptos::prelude::*;
use state::App;
use wasm_bindgen::JsCast;

pub fn mount(host: Host) {
    host.install();
    std::panic::set_hook(Box::new(|panic| host::with(|host| host.crashed(&panic.to_string()))));
    leptos::mount::mount_to_body(|| {
        let app = App::start();
        let dropping = listen(app);
        let (left, top) = (RwSignal::new(50.0), RwSignal::new(49.0));
        view! {
            <div class="app" class:dropping=dropping>
                <div class="top">{header::header(app)}{header::notices(app)}</div>
                {header::lesson(app)}
                <main style=move || format!("--left: {}%; --top: {}%", left.get(), top.get())>
                    {source::pane(app)}
                    {widgets::divider(true, left)}
                    {wgsl::pane(app)}
                    {widgets::divider(false, top)}
                    {results::pane(app)}
                    {local::pane(app)}
                </main>
                {gallery::dialog(app)}
                {share::dialog(app)}
            </div>
        }
    });
}

/// The events of the whole window. The signal says whether files are being dragged over it.
fn listen(app: App) -> RwSignal<bool> {
    window_event_listener(ev::hashchange, move |_| app.follow_address());
    window_event_listener(ev::keydown, move |event| {
        let is_command = (event.ctrl_key() || event.meta_key()) && !event.alt_key();
        // On a keyboard of another script, a shortcut is known by its place.
        let key =
            if event.key().is_ascii() { event.key() } else { event.code().replace("Key", "") };
        match (&*key.to_lowercase(), event.shift_key()) {
            ("enter", _) if is_command => app.run(),
            _ if !is_command || has_own_history(&event) => return,
            ("z", false) => app.undo(),
            ("z", true) | ("y", false) => app.redo(),
            _ => return,
        }
        event.prevent_default();
    });
    let dropping = RwSignal::new(false);
    window_event_listener(ev::dragover, move |event| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            dropping.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |_| dropping.set(false));
    window_event_listener(ev::drop, move |event| {
        dropping.set(false);
        if let Some(files) = browser::dropped(&event) {
            app.open_files(files, None);
        }
    });
    dropping
}

/// Whether the event is in a field or a dialog that is no view of the document.
fn has_own_history(event: &web_sys::Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    let selector = "dialog, :is(#results, #local) input";
    target.is_some_and(|target| target.closest(selector).ok().flatten().is_some())
}
