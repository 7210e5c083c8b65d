//! A buffer as a line, one for each engine.

use super::extremes;
use crate::protocol::Results;
use clport_job::number::{grouped, show};
use leptos::prelude::*;
use std::fmt::Write;

/// A longer buffer is drawn as the least and the greatest value of each stretch.
const STRETCHES: usize = 600;

pub fn plot(results: &Results) -> AnyView {
    let lane = &results.buffer.element.lanes[0];
    let skipped = usize::from(results.buffer.has_content && !results.after.is_empty());
    let series: Vec<(&str, Vec<[f64; 2]>)> = results
        .versions()
        .skip(skipped)
        .map(|(name, bytes)| (name, stretches(results, bytes)))
        .collect();
    let [low, high] = extremes(series.iter().flat_map(|(_, stretches)| stretches.concat()));
    let [top, bottom] = [high, low].map(|value| show(lane.scalar, lane.scalar.bits_of(value)));
    let label = format!("Plot of {}{}, from {bottom} to {top}", results.buffer.name, lane.path);
    let lines = series.iter().enumerate().map(|(index, (_, stretches))| view! { <path class=format!("series-{index}") d=outline(stretches, low, high) /> });
    let legend = series.iter().enumerate().map(|(index, (name, _))| {
        view! { <span><svg aria-hidden="true"><path class=format!("series-{index}") d="M0 4h22" /></svg>{format!("{name}{}", lane.path)}</span> }
    });
    view! {
        <div class="plot">
            <div class="legend">{legend.collect_view()}</div>
            <div class="y"><span>{top}</span><span>{bottom}</span></div>
            <svg role="img" aria-label=label viewBox="0 0 1000 1000" preserveAspectRatio="none">{lines.collect_view()}</svg>
            <div class="x"><span>"0"</span><span>{grouped(results.buffer.len.saturating_sub(1) as u64)}</span></div>
        </div>
    }
    .into_any()
}

fn stretches(results: &Results, bytes: &[u8]) -> Vec<[f64; 2]> {
    let element = &results.buffer.element;
    let (lane, size) = (&element.lanes[0], element.size as usize);
    let value = |element| lane.scalar.float_value(lane.read(element));
    let each = results.buffer.len.div_ceil(STRETCHES).max(1);
    bytes
        .chunks(each * size)
        .map(|stretch| extremes(stretch.chunks_exact(size).map(value)))
        .collect()
}

/// The line breaks off where a stretch has no finite value.
fn outline(stretches: &[[f64; 2]], low: f64, high: f64) -> String {
    let mut path = String::new();
    let mut pen = 'M';
    for (index, ends) in stretches.iter().enumerate() {
        if ends[0] > ends[1] {
            pen = 'M';
            continue;
        }
        let x = 1000 * index / (stretches.len() - 1).max(1);
        let [from, to] = ends.map(|value| {
            if low < high { (1000.0 * (high - value) / (high - low)) as i32 } else { 500 }
        });
        let _ = write!(path, "{pen}{x} {from}V{to}");
        pen = 'L';
    }
    path
}
