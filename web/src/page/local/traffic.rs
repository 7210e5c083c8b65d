//! How much memory the launch moved, by object and by line.

use crate::page::state::{App, Pointer};
use crate::page::widgets::prose;
use clport_job::number::counted;
use clport_sim::{Flow, LineTraffic, ObjectTraffic, Traffic};
use leptos::prelude::*;

pub fn traffic(app: App) -> Option<AnyView> {
    let checked = app.checked.get()?;
    let launch = app.group.get().map_or(0, |group| group.launch);
    let traffic = checked.traffic.iter().find(|traffic| traffic.launch == launch)?;
    let objects = traffic.objects.iter().map(|object| flows(app, object, traffic.work_items));
    let remarks =
        traffic.remarks.iter().map(|remark| view! { <p class="remark">{prose(remark)}</p> });
    let view = view! {
        <aside id="traffic" aria-label="Memory traffic" tabindex="0">
            <h3>"Traffic "<span class="muted">"for each work-item"</span></h3>
            {objects.collect_view()}
            {remarks.collect_view()}
            <p class="muted">{format!("The model: {}.", Traffic::MODEL)}</p>
        </aside>
    };
    Some(view.into_any())
}

fn flows(app: App, object: &ObjectTraffic, work_items: u64) -> AnyView {
    let rows = object.lines.iter().flat_map(|&LineTraffic { line, loads, stores, atomics, .. }| {
        let kinds = [("load", loads), ("store", stores), ("atomic", atomics)];
        kinds.into_iter().filter(|(_, flow)| flow.count > 0).map(move |(kind, flow)| {
            let point = move |line: Option<u32>| app.pointer.set(app.traced_part().zip(line).map(|(part, line)| Pointer::Source(part, line)));
            let each = short(flow.count as f64 / work_items as f64);
            let (is_costly, cost) = cost(flow, object.is_local);
            view! {
                <tr title=format!("{} in all", counted(flow.count, kind))
                    on:pointerenter=move |_| point(Some(line)) on:pointerleave=move |_| point(None)>
                    <th scope="row">{format!("line {line}")}</th>
                    <td>{format!("{each} {kind}{}", if each == "1" { "" } else { "s" })}</td>
                    <td class:warning=is_costly>{cost}</td>
                </tr>
            }
        })
    });
    let reuse = object
        .reuse
        .filter(|&reuse| reuse > 1.005)
        .map(|reuse| format!(", each read {}×", short(reuse)));
    view! {
        <div>
            <p><code><b>{object.name.clone()}</b></code>" "<span class="muted">{if object.is_local { "local" } else { "global" }}{reuse}</span></p>
            <table>{rows.collect_view()}</table>
        </div>
    }
    .into_any()
}

/// In words, and whether it is bad enough to stand out.
fn cost(flow: Flow, is_local: bool) -> (bool, String) {
    let cost = flow.cost();
    let words = match (is_local, cost < 1.05) {
        (true, true) => "no conflicts".into(),
        (true, false) => format!("{}-way conflict", short((cost * 10.0).round() / 10.0)),
        (false, true) => "coalesced".into(),
        (false, false) => format!("{:.0}% coalesced", 100.0 / cost),
    };
    (cost >= 4.0, words)
}

/// Two decimals at most.
fn short(number: f64) -> String {
    match number {
        ..0.005 => "<0.01".into(),
        _ => format!("{number:.2}").trim_end_matches('0').trim_end_matches('.').into(),
    }
}
