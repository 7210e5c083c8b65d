//! The pane that shows one group's local memory, barrier by barrier.

mod cell;
mod grid;
mod traffic;

use super::state::{App, Pointer};
use super::widgets::{choice, empty, icon_button, icons, menu};
use clport_sim::{Group, Trace};
use leptos::prelude::*;

pub fn pane(app: App) -> AnyView {
    let shows_values = RwSignal::new(true);
    let has_trace = Memo::new(move |_| matches!(*app.trace.read(), Some(Ok(_))));
    let objects = move || {
        let trace = match app.trace.get()? {
            Ok(trace) if trace.objects.is_empty() => {
                return Some(empty("This kernel has no `__local` memory."));
            }
            Ok(trace) => trace,
            Err(reason) => return Some(empty(&reason)),
        };
        let grids = (0..trace.objects.len())
            .map(|object| grid::grid(app, trace.clone(), object, shows_values));
        Some(view! { <div class="objects">{grids.collect_view()}</div> }.into_any())
    };
    let nothing = move || {
        let checked = app.checked.get().filter(|_| app.traced_group().is_none())?;
        let launch = app.group.get().map_or(0, |group| group.launch);
        let is_measured = checked.traffic.iter().any(|traffic| traffic.launch == launch);
        Some(empty(match (is_measured, checked.launches.len()) {
            (false, _) => {
                "Once a kernel runs, its `__local` memory is shown here, barrier by barrier."
            }
            (true, 1) => "This job uses no `__local` memory.",
            (true, _) => "This launch uses no `__local` memory.",
        }))
    };
    Effect::new(move || {
        app.trace.track();
        if app.is_revealing.get() && app.has_what_is_chosen() {
            app.is_revealing.set(false);
            request_animation_frame(grid::scroll_to_pointed);
        }
    });
    let mode = move |label: &str, values| {
        choice(label.into(), move || shows_values.get() == values, move || shows_values.set(values))
    };
    let controls = move || {
        view! {
            {group_picker(app)}
            <span class="spacer"></span>
            <div class="segments" role="group" aria-label="Show as">{mode("Values", true)}{mode("Heat map", false)}</div>
        }
    };
    view! {
        <section id="local" class="pane" aria-label="Local memory">
            <div class="bar"><h2>"Local memory"</h2>{launch_picker(app)}{move || has_trace.get().then(controls)}</div>
            <div class="body" class:stale=move || app.edited_since_run.get() || app.running.read().is_some()>
                {move || has_trace.get().then(|| stepper(app))}
                <div class="beside">{objects}{nothing}{move || traffic::traffic(app)}</div>
            </div>
            {move || has_trace.get().then(|| cell::details(app))}
        </section>
    }
    .into_any()
}

/// Reads the trace on show, if there is one.
fn with_trace<T>(app: App, read: impl FnOnce(&Trace) -> Option<T>) -> Option<T> {
    read(&*app.trace.get()?.ok()?)
}

fn launch_picker(app: App) -> AnyView {
    let names = Memo::new(move |_| {
        let checked = app.checked.get();
        let launches = checked.iter().flat_map(|checked| &checked.launches);
        (1..).zip(launches).map(|(n, grid)| format!("{n}: {}", grid.kernel)).collect::<Vec<_>>()
    });
    let launch = Signal::derive(move || app.group.get().map(|group| group.launch));
    let choose = Callback::new(move |launch| app.choose_group(Group { launch, id: [0; 3] }));
    let picker = move || {
        (names.read().len() > 1)
            .then(|| menu("Launch to trace".into(), names.get(), launch, choose))
    };
    picker.into_any()
}

fn group_picker(app: App) -> AnyView {
    let grids = Memo::new(move |_| {
        app.checked.get().map(|checked| checked.launches.clone()).unwrap_or_default()
    });
    let launch = Memo::new(move |_| app.group.get().map(|group| group.launch));
    let coordinate = move |d: usize, groups: u32| {
        let typed = move |event| {
            if let (Some(mut group), Ok(value)) =
                (app.group.get(), event_target_value(&event).parse::<u32>())
            {
                group.id[d] = value.min(groups.saturating_sub(1));
                app.choose_group(group);
            }
        };
        let value = move || app.group.get().map_or(0, |group| group.id[d]);
        view! { <input type="number" min="0" max=groups.saturating_sub(1) aria-label=["Group x", "Group y", "Group z"][d] prop:value=value on:input=typed /> }
    };
    let coordinates = move || {
        let grid = grids.read().get(launch.get()?)?.clone();
        let counts: Vec<String> =
            grid.groups.iter().take(grid.dimensions as usize).map(u32::to_string).collect();
        let inputs = (0..counts.len()).map(|d| coordinate(d, grid.groups[d])).collect_view();
        Some(
            view! { <label class="muted">"group"{inputs}{format!("of {}", counts.join(" × "))}</label> },
        )
    };
    coordinates.into_any()
}

fn stepper(app: App) -> AnyView {
    let last = Memo::new(move |_| with_trace(app, |trace| Some(trace.barriers())).unwrap_or(0));
    let go = move |step: u64| {
        app.choose_moment(step.min(last.get()));
        let line = with_trace(app, |trace| trace.at(app.step.get())?.line);
        app.pointer
            .set(app.traced_part().zip(line).map(|(part, line)| Pointer::Source(part, line)));
    };
    let place = move || {
        let (step, barriers) = (app.step.get(), last.get());
        let line =
            with_trace(app, |trace| trace.at(step)?.line).map(|line| format!(", line {line}"));
        match step < barriers {
            true => format!("Barrier {} of {barriers}{}", step + 1, line.unwrap_or_default()),
            false => "End of the kernel".into(),
        }
    };
    view! {
        <div class="bar stepper">
            {icon_button(icons::BACK, "Previous barrier", move || go(app.step.get().saturating_sub(1)))}
            <input type="range" aria-label="Barrier" min="0" max=last prop:value=move || (last.track(), app.step.get()).1
                aria-valuetext=place on:input=move |event| go(event_target_value(&event).parse().unwrap_or(0)) />
            {icon_button(icons::FORWARD, "Next barrier", move || go(app.step.get() + 1))}
            <output>{place}</output>
        </div>
    }
    .into_any()
}
