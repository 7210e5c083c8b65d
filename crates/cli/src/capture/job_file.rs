//! Recorded launches as the text of a job.

use super::buffers::{Buffers, Known};
use super::program::Programs;
use super::{Folders, Recorded};
use crate::disk::Disk;
use crate::status::Failure;
use clport_capture::{Launch, Passed, Snapshot};
use clport_ir::ParameterKind;
use clport_job::spell::{self, Step, Tables};
use clport_job::{Job, Reported};
use clport_runtime::{Argument, heeds_atomics};
use clport_tasks::{Options, Prepared};

/// The job, and what is to be said of it.
pub fn text(
    launches: &[Recorded],
    programs: &mut Programs,
    folders: &Folders,
) -> Result<(String, Vec<Reported>), Failure> {
    let (mut buffers, mut steps) = (Buffers::default(), Vec::new());
    for &Recorded { launch, buffers: snapshots, .. } in launches {
        steps.push(Step {
            source: Some(programs.write(&launch.kernel, folders)?),
            kernel: &launch.kernel.name,
            sizes: [Some(launch.global.clone()), launch.local.clone(), launch.offset.clone()],
            arguments: arguments(launch, snapshots, &mut buffers, programs),
        });
        buffers.advance(snapshots);
    }
    let title = match launches {
        [Recorded { launch, .. }] => format!("{}, as captured", launch.kernel.name),
        _ => format!("{} launches, as captured", launches.len()),
    };
    let has_ended = launches.iter().all(|it| it.has_ended);
    let text_of = |buffers: &Buffers| {
        let tables = buffers.tables(folders)?;
        Ok::<_, Failure>(match has_ended {
            true => spell::job(&title, &steps, &tables),
            false => {
                let tables = Tables { contents: tables.contents, ..Tables::default() };
                spell::job(&title, &steps, &tables)
                    + "\n# The program ended during a launch, so no results are known.\n"
            }
        })
    };
    let mut text = text_of(&buffers)?;
    if has_ended
        && launches.iter().any(|it| heeds_atomics(&programs.get(&it.launch.kernel.program).module))
    {
        find_unordered(&text, &mut buffers, folders);
        text = text_of(&buffers)?;
    }
    // A long sequence may be past the limits of a job.
    let errors = Job::parse("", &text).err().unwrap_or_default();
    Ok((text, buffers.warnings.iter().chain(&errors).map(Reported::unplaced).collect()))
}

/// `sim` shows which buffers' order is left to chance. Where it cannot, the source must do.
fn find_unordered(job: &str, buffers: &mut Buffers, folders: &Folders) {
    let name = folders.out.join("job.toml");
    let prepared =
        Prepared::new(&name.to_string_lossy(), job, &Disk::default(), &Options::default());
    let shuffled = prepared.ok().and_then(|prepared| prepared.shuffled_buffers());
    for (index, entry) in buffers.entries.iter_mut().enumerate() {
        entry.is_unordered = shuffled.as_ref().map_or(entry.is_appended_to, |all| all[index]);
    }
}

fn arguments(
    launch: &Launch,
    snapshots: &[Snapshot],
    buffers: &mut Buffers,
    programs: &mut Programs,
) -> Vec<(Option<String>, String)> {
    let (compiled, mut all) = (programs.get(&launch.kernel.program), Vec::new());
    for (index, argument) in launch.arguments.iter().flatten().enumerate() {
        let known = compiled.parameter(&launch.kernel, index);
        let value = match argument {
            Passed::Memory(region) => {
                let snapshot = snapshots.iter().find(|snapshot| snapshot.region == *region);
                let name = snapshot.map(|it| buffers.name(it, (&launch.kernel, index), programs));
                spell::argument(&name.map_or(Argument::Null, Argument::Buffer), None)
            }
            other => plain_argument(other, known),
        };
        all.push((known.map(|(_, parameter)| parameter.name.clone()), value));
    }
    all
}

fn plain_argument(passed: &Passed, known: Known) -> String {
    let parameter = known.map(|(module, parameter)| (&module.types, parameter.kind));
    let argument = match (passed, parameter) {
        (_, Some((_, ParameterKind::Buffer { .. }))) | (Passed::Memory(_) | Passed::Pointer, _) => {
            Argument::Null
        }
        (&Passed::Size(bytes), _) => return spell::local(bytes, parameter),
        (Passed::Bytes(bytes), _) => Argument::Value(bytes.clone()),
        (&Passed::Sampler { normalized, addressing, filter }, _) => {
            Argument::Sampler(clport_api::sampler_bits(normalized, addressing, filter))
        }
    };
    spell::argument(&argument, parameter)
}

#[cfg(test)]
mod tests {
    use super::{Passed, plain_argument};

    #[test]
    fn local_memory_is_written_as_the_host_asked_for_it() {
        assert_eq!(plain_argument(&Passed::Size(5 << 30), None), "{ local_bytes = 5368709120 }");
    }
}
