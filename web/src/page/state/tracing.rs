//! Which group's local memory is shown, at which barrier, and which element of it.

use super::App;
use crate::part::Part;
use crate::protocol::{Checked, Grid, Request, Results};
use clport_sim::{Group, Sighting, Trace};
use leptos::prelude::*;
use std::sync::Arc;

/// An element of a `__local` object.
#[derive(Clone, Copy, PartialEq)]
pub struct Spot {
    pub object: usize,
    pub index: usize,
}

impl App {
    pub fn choose_group(self, group: Group) {
        self.spot.set(None);
        self.group.set(Some(group));
        self.ask_for_trace();
    }

    /// Of a large array, a trace holds only some barriers, so this may take a new one.
    pub fn choose_moment(self, moment: u64) {
        self.step.set(moment);
        if !self.has_what_is_chosen() {
            self.ask_for_trace();
        }
    }

    pub fn show_finding(self, Sighting { group, moment, object, index }: Sighting) {
        self.group.set(Some(group));
        self.spot.set(Some(Spot { object, index }));
        self.choose_moment(moment);
    }

    pub fn reveal_finding(self, sighting: Sighting) {
        self.show_finding(sighting);
        self.is_revealing.set(true);
    }

    /// Whether the trace at hand is of the chosen group, and holds the chosen moment.
    pub fn has_what_is_chosen(self) -> bool {
        let (group, moment) = (self.group.get_untracked(), self.step.get_untracked());
        matches!(&*self.trace.read_untracked(), Some(Ok(trace)) if Some(trace.group) == group && trace.at(moment).is_some())
    }

    /// The chosen group, if its launch has local memory to show.
    pub fn traced_group(self) -> Option<Group> {
        let (checked, group) = self.checked.get().zip(self.group.get())?;
        checked.launches.get(group.launch)?.uses_local_memory.then_some(group)
    }

    fn ask_for_trace(self) {
        let Some(group) = untrack(|| self.traced_group()) else { return self.trace.set(None) };
        if self.tracing.read_value().is_none() && self.running.read_untracked().is_none() {
            self.tracing.set_value(Some(group));
            self.ask_runner(&Request::Trace(group, self.step.get_untracked()));
        }
    }

    /// The source of the kernel whose memory is on show.
    pub fn traced_part(self) -> Option<Part> {
        let launch = self.group.get().map_or(0, |group| group.launch);
        self.checked.get()?.launches.get(launch)?.part.clone()
    }

    /// After a run: the group of its first finding, else the one chosen before, else a lively one.
    pub(super) fn trace_after(self, checked: &Checked) {
        let exists = |group: &Group| {
            checked
                .launches
                .get(group.launch)
                .is_some_and(|grid| (0..3).all(|d| group.id[d] < grid.groups[d]))
        };
        let sighting = checked.problems.iter().find_map(|problem| problem.sighting);
        let with_local = checked.launches.iter().position(|grid| grid.uses_local_memory);
        let kept = self.group.get_untracked().filter(exists);
        let kept =
            kept.filter(|it| with_local.is_none() || checked.launches[it.launch].uses_local_memory);
        let group = sighting
            .map(|it| it.group)
            .or(kept)
            .or_else(|| with_local.map(|it| liveliest(checked, it)));
        self.group.set(group.or(Some(Group::default()).filter(exists)));
        self.spot.set(sighting.map(|Sighting { object, index, .. }| Spot { object, index }));
        sighting.into_iter().for_each(|it| self.step.set(it.moment));
        self.ask_for_trace();
    }

    pub(super) fn accept_trace(self, trace: Result<Trace, String>) {
        let asked = self.tracing.write_value().take();
        if self.group.get_untracked() != asked {
            return self.ask_for_trace();
        }
        let barriers = trace.as_ref().map(Trace::barriers).ok();
        self.trace.set(Some(trace.map(Arc::new)));
        if let Some(barriers) = barriers {
            self.choose_moment(self.step.get_untracked().min(barriers));
        }
    }
}

/// Of a launch over a picture, the group whose pixels vary most: a tile of plain sky shows little.
fn liveliest(checked: &Checked, launch: usize) -> Group {
    let grid = &checked.launches[launch];
    let picture = checked.buffers.iter().find(|results| grid.covers(results));
    let ids = (0..grid.groups[1]).flat_map(|y| (0..grid.groups[0]).map(move |x| [x, y, 0]));
    let id = picture.and_then(|picture| ids.max_by_key(|&id| variety(picture, grid, id)));
    Group { launch, id: id.unwrap_or_default() }
}

/// How much the pixels on the diagonal of a group's tile differ from one to the next.
fn variety(picture: &Results, grid: &Grid, id: [u32; 3]) -> u64 {
    let (buffer, [width, height, _]) = (&picture.buffer, grid.local);
    let lane = &buffer.element.lanes[0];
    let level = |step: u32| {
        let (x, y) = (id[0] * width + step % width, id[1] * height + step % height);
        let at = (y as usize * buffer.shape[0] + x as usize) * buffer.element.size as usize;
        let element = picture.latest().get(at..at + buffer.element.size as usize)?;
        Some(lane.scalar.float_value(lane.read(element))).filter(|_| (x as usize) < buffer.shape[0])
    };
    let changes =
        (1..width.max(height)).filter_map(|step| Some((level(step)? - level(step - 1)?).abs()));
    // Roots, so that many small steps count for more than one edge.
    (changes.map(f64::sqrt).sum::<f64>() * 1000.0) as u64
}

impl Grid {
    /// Whether there is a work-item for each pixel of this buffer, the range rounded up to groups.
    pub fn covers(&self, results: &Results) -> bool {
        let fits = |d: usize| {
            results.buffer.shape[d].div_ceil(self.local[d] as usize) == self.groups[d] as usize
        };
        self.dimensions == 2 && results.buffer.shape.len() == 2 && fits(0) && fits(1)
    }
}
