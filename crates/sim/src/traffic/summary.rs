//! From a launch's counts to its [`Traffic`].

use super::{Flow, LineTraffic, ObjectTraffic, Traffic};
use crate::code::Executable;
use crate::launch::{Ending, Round};
use crate::memory::Kind;
use crate::object::Home;
use clport_runtime::words::grouped;
use clport_source::Sources;

const NOTABLE_REUSE: f64 = 3.0;

pub fn summarize(exe: &Executable, launch: usize, round: &Round, sources: &Sources) -> Traffic {
    let work_items = (round.tally.groups * exe.group_size() as u64).min(exe.launch.work_items());
    let kernel = exe.launch.kernel.clone();
    let mut traffic =
        Traffic { launch, kernel, work_items, objects: Vec::new(), remarks: Vec::new() };
    if round.ending == Ending::Sampled {
        let [some, all] = [round.tally.groups, exe.group_count()].map(grouped);
        traffic
            .remarks
            .push(format!("These figures are from a sample: {some} of the {all} groups."));
    }
    let is_used = |&id: &usize| {
        round.tally.usage[id].first_read.or(round.tally.usage[id].first_write).is_some()
    };
    for id in (0..exe.objects.len()).filter(is_used).filter(|&id| !exe.objects[id].is_ours()) {
        let object = of_object(exe, id, round, sources);
        let is_table = matches!(exe.objects[id].home, Home::Constant(_));
        if !is_table {
            traffic.remarks.extend(on_reuse(&object, round.tally.usage[id].is_exchanged));
            traffic.remarks.extend(object.lines.iter().filter_map(|line| on_cost(&object, line)));
        }
        traffic.objects.push(object);
    }
    traffic
}

fn of_object(exe: &Executable, id: usize, round: &Round, sources: &Sources) -> ObjectTraffic {
    let mut lines: Vec<LineTraffic> = Vec::new();
    for (&(_, site, kind), &flow) in round.tally.flows.iter().filter(|(key, _)| key.0 == id) {
        let span = exe.sites[site as usize];
        let line = sources.locate(span).map_or(0, |location| location.line);
        let found = lines.binary_search_by_key(&(span.file, line), |it| (it.span.file, it.line));
        let index = found.unwrap_or_else(|index| {
            let [loads, stores, atomics] = [Flow::default(); 3];
            lines.insert(index, LineTraffic { line, span, loads, stores, atomics });
            index
        });
        let entry = &mut lines[index];
        entry.span = entry.span.min(span);
        *match kind {
            Kind::Read | Kind::Guess => &mut entry.loads,
            Kind::Write => &mut entry.stores,
            Kind::Atomic | Kind::AtomicRead => &mut entry.atomics,
        } += flow;
    }
    let [mut loads, mut stores, mut atomics] = [Flow::default(); 3];
    for line in &lines {
        loads += line.loads;
        stores += line.stores;
        atomics += line.atomics;
    }
    let (name, is_local) = (exe.objects[id].name.clone(), exe.objects[id].home == Home::Local);
    let distinct = if is_local { stores.bytes } else { round.read_by_all[id] };
    // The groups that a sample leaves out would read many of the same bytes.
    let is_known = is_local || round.ending != Ending::Sampled;
    let reuse =
        (is_known && loads.bytes > 0 && distinct > 0).then(|| loads.bytes as f64 / distinct as f64);
    ObjectTraffic { name, is_local, loads, stores, atomics, reuse, lines }
}

fn on_reuse(object: &ObjectTraffic, is_exchanged: bool) -> Option<String> {
    let (name, reuse) = (&object.name, object.reuse?);
    match object.is_local {
        true if !is_exchanged => Some(format!(
            "Each element of `{name}` is read only by the work-item that wrote it, so local memory \
             buys nothing here: a private variable would do."
        )),
        false if reuse >= NOTABLE_REUSE => Some(format!(
            "Each element of `{name}` that is read is read {reuse:.1} times. Where the readers share \
             a group, a copy in local memory would save most of that."
        )),
        _ => None,
    }
}

fn on_cost(object: &ObjectTraffic, line: &LineTraffic) -> Option<String> {
    let costly = [line.loads, line.stores, line.atomics].into_iter().filter(Flow::is_costly);
    let cost = costly.map(|flow| flow.cost()).reduce(f64::max)?;
    let (name, line) = (&object.name, line.line);
    Some(match object.is_local {
        true => format!(
            "Line {line} meets {cost:.1}-way bank conflicts on `{name}`. Where work-items walk down \
             a column, making each row one element longer removes them."
        ),
        false => format!(
            "Line {line} moves {cost:.1} times the sectors of `{name}` that it needs. Accesses \
             coalesce when 32 neighbouring work-items touch one aligned run of memory."
        ),
    })
}
