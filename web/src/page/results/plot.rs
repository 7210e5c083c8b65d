//! A buffer as a line, one for each engine.

use super::extremes;
use crate::protocol::Results;
use clport_job::Lane;
use clport_job::number::{counted, grouped, show};
use leptos::prelude::*;
use std::fmt::Write;

/// A longer buffer is drawn as the least and the greatest value of each stretch.
const STRETCHES: usize = 600;
const MAX_LANES_SHOWN: usize = 16;

/// One chart for each lane of a vector or a struct.
pub fn plot(results: &Results) -> AnyView {
    let lanes = &results.buffer.element.lanes;
    let charts = lanes.iter().take(MAX_LANES_SHOWN).map(|lane| chart(results, lane));
    let rest = (lanes.len() > MAX_LANES_SHOWN).then(|| {
        view! { <p class="muted">{format!("… and {} more", counted((lanes.len() - MAX_LANES_SHOWN) as u64, "lane"))}</p> }
    });
    view! { <div class="plots" tabindex="0" role="region" aria-label="Plots">{charts.collect_view()}{rest}</div> }.into_any()
}

fn chart(results: &Results, lane: &Lane) -> AnyView {
    let skipped = usize::from(results.buffer.has_content && !results.after.is_empty());
    let series: Vec<(&str, Vec<[f64; 2]>)> = results
        .versions()
        .skip(skipped)
        .map(|(name, bytes)| (name, stretches(results, lane, bytes)))
        .collect();
    let [low, high] = extremes(series.iter().flat_map(|(_, stretches)| stretches.concat()));
    let end = |value| {
        if low <= high { show(lane.scalar, lane.scalar.bits_of(value)) } else { "none".into() }
    };
    let [top, bottom] = [high, low].map(end);
    let elements = results.latest().chunks_exact(results.buffer.element.size as usize);
    let gaps = elements.filter(|it| !lane.scalar.float_value(lane.read(it)).is_finite()).count();
    let gaps =
        (gaps > 0).then(|| view! { <span>{format!("{} not finite", grouped(gaps as u64))}</span> });
    let label = format!("Plot of {}{}, from {bottom} to {top}", results.buffer.name, lane.path);
    let lines = series.iter().enumerate().map(|(index, (_, stretches))| {
        let [line, dots] = outline(stretches, low, high);
        let dots = (!dots.is_empty())
            .then(|| view! { <path class=format!("series-{index} dots") d=dots /> });
        view! { <path class=format!("series-{index}") d=line />{dots} }
    });
    let legend = series.iter().enumerate().map(|(index, (name, _))| {
        view! { <span><svg aria-hidden="true"><path class=format!("series-{index}") d="M0 4h22" /></svg>{format!("{name}{}", lane.path)}</span> }
    });
    view! {
        <div class="plot">
            <div class="legend">{gaps}{legend.collect_view()}</div>
            <div class="y"><span>{top}</span><span>{bottom}</span></div>
            <svg role="img" aria-label=label viewBox="0 0 1000 1000" preserveAspectRatio="none">{lines.collect_view()}</svg>
            <div class="x"><span>"0"</span><span>{grouped(results.buffer.len.saturating_sub(1) as u64)}</span></div>
        </div>
    }
    .into_any()
}

fn stretches(results: &Results, lane: &Lane, bytes: &[u8]) -> Vec<[f64; 2]> {
    let size = results.buffer.element.size as usize;
    let value = |element| lane.scalar.float_value(lane.read(element));
    let each = results.buffer.len.div_ceil(STRETCHES).max(1);
    bytes
        .chunks(each * size)
        .map(|stretch| extremes(stretch.chunks_exact(size).map(value)))
        .collect()
}

/// The line, which breaks off where a stretch has no finite value, and dots for those between two gaps.
fn outline(stretches: &[[f64; 2]], low: f64, high: f64) -> [String; 2] {
    let [mut line, mut dots] = [String::new(), String::new()];
    let is_drawn = |index: usize| stretches.get(index).is_some_and(|ends| ends[0] <= ends[1]);
    for (index, ends) in stretches.iter().enumerate().filter(|&(index, _)| is_drawn(index)) {
        let x = 1000 * index / (stretches.len() - 1).max(1);
        // Halves, since the distance between two doubles may be too large for one.
        let height = |value: f64| (high / 2.0 - value / 2.0) / (high / 2.0 - low / 2.0);
        let [from, to] =
            ends.map(|value| if low < high { (1000.0 * height(value)) as i32 } else { 500 });
        let _ = match (is_drawn(index.wrapping_sub(1)), is_drawn(index + 1)) {
            (true, _) => write!(line, "L{x} {from}V{to}"),
            (false, true) => write!(line, "M{x} {from}V{to}"),
            (false, false) => write!(dots, "M{x} {from}V{to}h0.01"),
        };
    }
    [line, dots]
}
