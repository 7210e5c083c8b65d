//! Buffers as pictures, side by side.

use super::pixels::Pixels;
use super::{Shown, table};
use crate::page::state::App;
use crate::protocol::Results;
use clport_job::number::counted;
use clport_sim::Group;
use leptos::ev::MouseEvent;
use leptos::html::Canvas;
use leptos::prelude::*;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

pub fn pictures(app: App, shown: Shown) -> AnyView {
    let mut figures = Vec::new();
    let is_input = |other: &Results| {
        other.after.is_empty() && other.size().is_some() && other.buffer.element.lanes.len() <= 4
    };
    if let Some(index) = shown
        .checked
        .buffers
        .iter()
        .position(is_input)
        .filter(|_| !shown.after.is_empty() && !shown.buffer.has_content)
    {
        figures.push(version(app, Shown { index, ..shown.clone() }, 0));
    }
    figures.extend((0..shown.versions().count()).map(|index| version(app, shown.clone(), index)));
    if !shown.differing.is_empty() {
        let caption = format!("difference: {}", counted(shown.differing.len() as u64, "element"));
        figures.push(figure(app, shown.clone(), caption, difference(&shown), None));
    }
    view! { <div class="pictures">{figures}</div> }.into_any()
}

fn version(app: App, shown: Shown, index: usize) -> AnyView {
    let Some((name, bytes)) = shown.versions().nth(index) else { return ().into_any() };
    let Pixels { rgba, remark, .. } = Pixels::new(&shown, bytes);
    let caption = format!("{name}{remark}");
    figure(app, shown, caption, rgba, Some(index))
}

/// The result, dimmed, with the pixels that differ in orange.
fn difference(results: &Results) -> Vec<u8> {
    let mut rgba = Pixels::new(results, results.latest()).rgba;
    let pixels = rgba.as_chunks_mut().0;
    for pixel in pixels.iter_mut() {
        let grey = pixel[1] / 4;
        *pixel = [grey, grey, grey, 255];
    }
    for &element in &results.differing {
        let at = u64::from(element) * pixels.len() as u64 / results.buffer.len as u64;
        pixels.get_mut(at as usize).into_iter().for_each(|pixel| *pixel = [255, 150, 30, 255]);
    }
    rgba
}

/// `version` indexes [`Results::versions`], for the values under the mouse.
fn figure(
    app: App,
    shown: Shown,
    caption: String,
    rgba: Vec<u8>,
    version: Option<usize>,
) -> AnyView {
    let size @ [width, height] = shown.size().unwrap_or([1, 1]);
    let canvas = NodeRef::<Canvas>::new();
    canvas.on_load(move |canvas| paint(&canvas, &rgba, size));

    // The launch that has a work-item for each pixel, where its local memory is on show.
    let grid = {
        let shown = shown.clone();
        Memo::new(move |_| {
            let launch = app.traced_group()?.launch;
            shown
                .checked
                .launches
                .get(launch)
                .filter(|grid| grid.covers(&shown))
                .map(|grid| (launch, grid.local))
        })
    };
    let choose_group = move |event| {
        if let (Some((launch, local)), [x, y]) = (grid.get(), pixel_at(&event, size)) {
            app.choose_group(Group { launch, id: [x / local[0], y / local[1], 0] });
        }
    };
    let outline = move || {
        let (id, (_, local)) = (app.group.get()?.id, grid.get()?);
        let [w, h] = [0, 1].map(|d| 100.0 * f64::from(local[d]) / f64::from(size[d]));
        let style = format!(
            "left:{}%;top:{}%;width:{w}%;height:{h}%",
            w * f64::from(id[0]),
            h * f64::from(id[1])
        );
        Some(view! { <div class="group" style=style></div> })
    };
    let pointed = RwSignal::new(None::<[u32; 2]>);
    let label = format!("{}: {caption}, {width} by {height}", shown.buffer.name);
    let caption = move || {
        let Some(([x, y], (_, bytes))) =
            pointed.get().zip(version.and_then(|at| shown.versions().nth(at)))
        else {
            return caption.clone();
        };
        let (pixel, each) = (y as usize * width as usize + x as usize, shown.elements_per_pixel());
        let first = pixel * each;
        let values: Vec<String> =
            (first..first + each).map(|index| table::element(&shown, bytes, index)).collect();
        format!("{} = {}", shown.coordinates(pixel).unwrap_or_default(), values.join(", "))
    };
    view! {
        <figure>
                <div class="picture" style=format!("--ratio: {}", f64::from(width) / f64::from(height))>
                    <canvas role="img" aria-label=label class:small=width.max(height) <= 160 node_ref=canvas on:click=choose_group
                        on:mousemove=move |event| pointed.set(Some(pixel_at(&event, size)))
                        on:mouseleave=move |_| pointed.set(None)></canvas>
                    {outline}
                </div>
            <figcaption>{caption}</figcaption>
        </figure>
    }
    .into_any()
}

fn pixel_at(event: &MouseEvent, [width, height]: [u32; 2]) -> [u32; 2] {
    let area = event_target::<web_sys::Element>(event).get_bounding_client_rect();
    let along = |at: i32, start: f64, span: f64, pixels: u32| {
        (((f64::from(at) - start) / span * f64::from(pixels)) as u32).min(pixels.saturating_sub(1))
    };
    [
        along(event.client_x(), area.left(), area.width(), width),
        along(event.client_y(), area.top(), area.height(), height),
    ]
}

/// A picture that is too large for a canvas stays blank; its table still shows it.
fn paint(canvas: &HtmlCanvasElement, rgba: &[u8], [width, height]: [u32; 2]) {
    canvas.set_width(width);
    canvas.set_height(height);
    let rgba = rgba.get(..width as usize * height as usize * 4).unwrap_or_default();
    if let (Ok(Some(context)), Ok(data)) =
        (canvas.get_context("2d"), ImageData::new_with_u8_clamped_array(Clamped(rgba), width))
    {
        let _ =
            context.unchecked_into::<CanvasRenderingContext2d>().put_image_data(&data, 0.0, 0.0);
    }
}
