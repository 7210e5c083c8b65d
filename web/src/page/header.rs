//! What stands above the panes: the toolbar, notices, and what the example teaches.

use super::browser;
use super::state::{App, Notice};
use super::widgets::{file_button, icon, icon_button, icons, prose};
use leptos::prelude::*;

const THEME_KEY: &str = "clport.theme";

pub fn header(app: App) -> AnyView {
    if let Some(theme) = browser::storage().and_then(|storage| storage.get_item(THEME_KEY).ok()?) {
        apply_theme(&theme);
    }
    let content = |outline, word: &'static str| {
        view! { {icon(outline)}<span class="word">{word}</span> }.into_any()
    };
    let is_running = Memo::new(move |_| app.running.read().is_some());
    let run_or_stop = move || match is_running.get() {
        true => view! { {icon(icons::STOP)}"Stop" }.into_any(),
        false => {
            view! { {icon(icons::PLAY)}"Run"<kbd aria-hidden="true">"Ctrl+Enter"</kbd> }.into_any()
        }
    };
    view! {
        <header>
            <h1 class="brand"><img src="icon.svg" width="22" height="22" alt="" />"clport"</h1>
            <span class="tagline">"OpenCL C to WebGPU"</span>
            <button class="quiet" on:click=move |_| app.gallery_is_open.set(true)>{content(icons::GRID, "Gallery")}</button>
            {file_button("button quiet", content(icons::FOLDER, "Open"), Callback::new(move |files| app.open_files(files, None)))}
            <span class="spacer"></span>
            <button class="quiet" on:click=move |_| app.share_is_open.set(true)>{content(icons::LINK, "Share")}</button>
            <button class="quiet" title="The WGSL, a JavaScript module that runs it, and a page" on:click=move |_| app.export()>
                {content(icons::DOWNLOAD, "Export")}
            </button>
            {icon_button(icons::MOON, "Switch between light and dark", switch_theme)}
            <button id="run" class="primary run" aria-keyshortcuts="Control+Enter"
                on:click=move |_| if is_running.get() { app.stop() } else { app.run() }>{run_or_stop}</button>
        </header>
    }
    .into_any()
}

fn apply_theme(theme: &str) {
    if let Some(root) = document().document_element() {
        let _ = root.set_attribute("data-theme", theme);
    }
}

fn switch_theme() {
    let chosen = document().document_element().and_then(|root| root.get_attribute("data-theme"));
    let system = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let is_dark = chosen.map_or(system.is_some_and(|dark| dark.matches()), |theme| theme == "dark");
    let theme = if is_dark { "light" } else { "dark" };
    apply_theme(theme);
    let _ = browser::storage().map(|storage| storage.set_item(THEME_KEY, theme));
}

pub fn notices(app: App) -> AnyView {
    let notice = move |Notice { is_error, text }| {
        view! {
            <div class=if is_error { "notice error" } else { "notice good" }>
                {icon(if is_error { icons::WARNING } else { icons::INFO })}
                <p>{prose(&text)}</p>
                {icon_button(icons::CLOSE, "Dismiss", move || app.notice.set(None))}
            </div>
        }
    };
    let no_webgpu = move || {
        let reason = app.no_webgpu.get()?;
        let text = "This browser has no WebGPU, so kernels run on `sim`, the checking interpreter.";
        Some(
            view! { <div id="no-webgpu" class="notice note" title=reason>{icon(icons::INFO)}<p>{prose(text)}</p></div> },
        )
    };
    view! { <div id="notices" role="status">{no_webgpu}{move || app.notice.get().map(notice)}</div> }.into_any()
}

pub fn lesson(app: App) -> AnyView {
    let title = Memo::new(move |_| app.title());
    Effect::new(move || document().set_title(&format!("{} · clport", title.get())));
    let fix = move || {
        let fix = app.example.get()?.fix()?;
        let open = move |_| app.go(&format!("example={}", fix.name));
        Some(view! { <button on:click=open>"Show the fix"{icon(icons::FORWARD)}</button> })
    };
    let about = move || match app.example.get() {
        Some(example) => prose(&example.about()),
        None if app.is_inferred() => {
            prose("The launch is inferred from the kernel's signature. Change it under Launch.")
        }
        None => ().into_any(),
    };
    view! { <div class="lesson"><p><strong>{title}</strong>" "{about}</p>{fix}</div> }.into_any()
}
