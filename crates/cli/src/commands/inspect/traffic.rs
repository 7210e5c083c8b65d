//! Memory traffic, as a table by object and line.

use crate::render::{Align, BOLD, DIM, DOUBTFUL, Table, clean, paint};
use clport_job::number::{counted, grouped};
use clport_sim::{Flow, ObjectTraffic, Traffic};

const HEADINGS: [&str; 8] = ["", "", "loads", "each", "stores", "atomics", "reuse", "cost"];

pub fn describe(launches: &[Traffic]) -> String {
    let mut text: String =
        launches.iter().filter(|it| !it.objects.is_empty()).map(launch).collect();
    if !text.is_empty() {
        let legend =
            "each: loads for one work-item. cost: 1 is coalesced, or free of bank conflicts.";
        text += &format!("\n{}\n", paint(DIM, format!("  {legend}\n  Model: {}.", Traffic::MODEL)));
    }
    text
}

fn launch(traffic: &Traffic) -> String {
    let mut table = Table::new(&[Align::Left, Align::Left, Align::Right]);
    table.row(HEADINGS.map(|heading| paint(DIM, heading)));
    for object in &traffic.objects {
        add_object(&mut table, object, traffic.work_items);
    }
    let items = counted(traffic.work_items, "work-item");
    let title = paint(BOLD, format!("Traffic of `{}`, over {items}", traffic.kernel));
    let remarks: String = traffic.remarks.iter().map(|it| format!("\n  {}", clean(it))).collect();
    format!("\n{title}\n{table}{remarks}{}", if remarks.is_empty() { "" } else { "\n" })
}

fn add_object(table: &mut Table, object: &ObjectTraffic, work_items: u64) {
    let mut row = |name: String, place: String, flows: [Flow; 3], reuse: Option<f64>| {
        let count = |flow: Flow| if flow.count == 0 { String::new() } else { grouped(flow.count) };
        let ratio = |value: Option<f64>| value.map_or(String::new(), |it| format!("{it:.2}"));
        let each = (flows[0].count > 0).then(|| flows[0].count as f64 / work_items as f64);
        let cost = flows.iter().map(Flow::cost).reduce(f64::max);
        let cost = if flows.iter().any(Flow::is_costly) {
            paint(DOUBTFUL, ratio(cost))
        } else {
            ratio(cost)
        };
        let [loads, stores, atomics] = flows.map(count);
        table.row([
            name,
            paint(DIM, place),
            loads,
            ratio(each),
            stores,
            atomics,
            ratio(reuse),
            cost,
        ]);
    };
    let space = if object.is_local { "local" } else { "global" };
    let (name, flows) =
        (format!("  {}", clean(&object.name)), [object.loads, object.stores, object.atomics]);
    if let [only] = &object.lines[..] {
        return row(name, format!("{space}, line {}", only.line), flows, object.reuse);
    }
    row(name, space.into(), flows, object.reuse);
    for line in &object.lines {
        row(
            String::new(),
            format!("  line {}", line.line),
            [line.loads, line.stores, line.atomics],
            None,
        );
    }
}
