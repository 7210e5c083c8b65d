//! Warnings about a whole launch or plan: `local-never-read`, `same-elements` and `never-written`.

use crate::code::Executable;
use crate::launch::Round;
use crate::object::{Home, Object};
use clport_runtime::words::{counted, grouped};
use clport_runtime::{Buffer, Plan};
use clport_source::{Code, Diagnostic};

/// For a launch that ran to its end.
pub fn wasted(exe: &Executable, plan: &Plan, round: &Round) -> Vec<Diagnostic> {
    let judge = |(id, object): (usize, &Object)| match object.home {
        Home::Local if !object.is_ours() => local_never_read(exe, round, id),
        Home::Buffer { index, image: None, .. } if object.is_argument => {
            same_elements(exe, round, id, &plan.buffers[index])
        }
        _ => None,
    };
    exe.objects.iter().enumerate().filter_map(judge).chain(missing_dimension(exe, round)).collect()
}

/// The kernel asks about a dimension that the launch lacks, and fills only the start of its output.
fn missing_dimension(exe: &Executable, round: &Round) -> Option<Diagnostic> {
    let (dimension, items) = (exe.launch.dimensions as usize, exe.launch.work_items());
    let outputs = exe.objects.iter().zip(&round.tally.usage);
    let mut outputs = outputs.filter(|(object, it)| {
        matches!(object.home, Home::Buffer { .. }) && object.is_argument && it.first_write.is_some()
    });
    let (output, _) = outputs.clone().next()?;
    let are_single_rows = outputs.all(|(object, usage)| {
        let len = u64::from(object.size / exe.module.types.size(object.ty).max(1));
        len > items && len.is_multiple_of(items) && usage.reach.written * 2 <= object.size.into()
    });
    let asked = exe.features.asked.iter().rposition(|&is_asked| is_asked);
    if !are_single_rows || asked != Some(dimension) || items == 1 {
        return None;
    }
    let message = format!(
        "`{}` asks for its id along dimension {dimension}, but the launch has only {}",
        exe.launch.kernel,
        counted(dimension as u64, "dimension")
    );
    let hint = format!(
        "that id is always 0, so most of `{}` is not written; give a size for each dimension",
        output.name
    );
    Some(
        Diagnostic::warning(Code::Suspicious, message)
            .at(super::rules::kernel_span(exe))
            .hint(hint),
    )
}

fn local_never_read(exe: &Executable, round: &Round, object: usize) -> Option<Diagnostic> {
    let (usage, name) = (round.tally.usage[object], &exe.objects[object].name);
    let site = usage.first_write.filter(|_| usage.first_read.is_none())?;
    let message = format!("`{name}` is written, but no work-item reads it");
    Some(Diagnostic::warning(Code::LocalNeverRead, message).at(exe.sites[site as usize]).hint(
        "local memory is gone when its group ends, and the host can never read it; copy what you \
         want to keep to a `__global` buffer",
    ))
}

fn same_elements(
    exe: &Executable,
    round: &Round,
    id: usize,
    buffer: &Buffer,
) -> Option<Diagnostic> {
    let (usage, object) = (round.tally.usage[id], &exe.objects[id]);
    let site = usage.first_spread_read?;
    let stride = u64::from(exe.module.types.size(object.ty).max(1));
    let (read, len) = (round.read_by_all[id].div_ceil(stride), u64::from(object.size) / stride);
    let all_read_alike = usage.reading_groups > 1
        && usage.reading_groups * 2 >= exe.group_count()
        && round.read_by_all[id] == round.read_by_first[id];
    // The range may have been rounded up to whole groups.
    let sizes = exe.launch.global.iter().zip(exe.launch.local);
    let least_range: u64 =
        sizes.map(|(&all, one)| u64::from(if all > one { all - one + 1 } else { all })).product();
    // A few entries of a large table, chosen by the data, are no sign of a mistake.
    let looks_mistaken =
        read >= if exe.features.local_id { 2 } else { exe.group_size().max(2) as u64 };
    if !all_read_alike || !looks_mistaken || read * 2 > len || len < least_range {
        return None;
    }
    let all = counted(len, if buffer.shape.len() == 2 { "pixel" } else { "element" });
    let message =
        format!("every group reads the same {} of {all} of `{}`", grouped(read), object.name);
    Some(Diagnostic::warning(Code::SameElements, message).at(exe.sites[site as usize]).hint(
        "`get_local_id` where `get_global_id` was meant? The local id starts again from 0 in each group",
    ))
}

/// For a buffer with no content that a kernel could have written, and none did.
pub fn never_written(parameter: &Object) -> Diagnostic {
    let name = &parameter.name;
    let message = format!("no work-item writes to `{name}`, and the job gives it no content");
    Diagnostic::warning(Code::NeverWritten, message).at(parameter.span).hint(format!(
        "the host would read back garbage; a result reaches it only by a store such as `{name}[i] = …`"
    ))
}
