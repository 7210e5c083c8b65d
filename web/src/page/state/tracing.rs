//! Which group's local memory is shown, at which barrier, and which element of it.

use super::App;
use crate::part::Part;
use crate::protocol::{Checked, Grid, Request, Results};
use clport_sim::{Group, Trace};
use clport_source::Code;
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
        self.group.set(Some(group));
        if self.tracing.read_value().is_none() && self.running.read_untracked().is_none() {
            self.tracing.set_value(Some(group));
            self.ask_runner(&Request::Trace(group));
        }
    }

    pub fn show_finding(self, group: Group, code: Code) {
        self.sought.set_value(Some(code));
        self.choose_group(group);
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
        let uses_local = checked
            .traffic
            .iter()
            .find(|traffic| traffic.objects.iter().any(|object| object.is_local));
        let finding =
            checked.problems.iter().find_map(|problem| Some((problem.group?, problem.code)));
        match (finding, uses_local) {
            (Some((group, code)), _) => self.show_finding(group, code),
            (None, Some(traffic)) => {
                let kept = self.group.get_untracked().filter(exists);
                self.choose_group(kept.unwrap_or_else(|| liveliest(checked, traffic.launch)));
            }
            (None, None) => {
                self.group.set(None);
                self.trace.set(None);
            }
        }
    }

    pub(super) fn accept_trace(self, trace: Result<Trace, String>) {
        let asked = self.tracing.write_value().take();
        if let Some(wanted) = self.group.get_untracked().filter(|&wanted| Some(wanted) != asked) {
            return self.choose_group(wanted);
        }
        let sought = self.sought.write_value().take();
        if let Ok(trace) = &trace {
            let found = sought.and_then(|code| first_fault(trace, code));
            let last = trace.snapshots.len().saturating_sub(1);
            self.step.set(found.map_or(self.step.get_untracked().min(last), |(step, _)| step));
            self.spot.set(found.map(|(_, spot)| spot));
        }
        self.trace.set(Some(trace.map(Arc::new)));
    }
}

fn first_fault(trace: &Trace, code: Code) -> Option<(usize, Spot)> {
    trace.snapshots.iter().enumerate().find_map(|(step, snapshot)| {
        snapshot.objects.iter().enumerate().find_map(|(object, cells)| {
            let index = cells.iter().position(|cell| cell.faults.contains(&code))?;
            Some((step, Spot { object, index }))
        })
    })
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
