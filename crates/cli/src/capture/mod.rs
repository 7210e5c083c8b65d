//! Recording a host program: its launches as job files, and its mistakes as diagnostics.

mod buffers;
mod data;
mod folders;
mod host;
mod job_file;
mod launches;
mod mistakes;
mod program;

use crate::commands::capture::Args;
use crate::status::{Failure, Status};
use crate::{output, panics, render};
use clport_capture::{Builds, Launch, Record, Selection, Snapshot, Spool};
use clport_job::files::Names;
use clport_job::number::counted;
use clport_job::{COPY_KERNEL, Reported};
use clport_source::{Code, Diagnostic};
use folders::Folders;
use launches::Crashes;
use program::Programs;
use std::collections::HashSet;

const LISTEN: &str = "make a socket in the temporary folder";
const SEQUENCE_LAUNCHES: u64 = 1000;

/// A launch with its buffers.
#[derive(Clone, Copy)]
pub struct Recorded<'a> {
    launch: &'a Launch,
    buffers: &'a [Snapshot],
    /// If not, its results are not known.
    has_ended: bool,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let unwritable = |error| Failure::io(&format!("write in `{}`", args.out.display()), &error);
    std::fs::create_dir_all(&args.out).map_err(unwritable)?;
    // Beside the jobs, since the usual temporary folder may be small, or in memory.
    let scratch = tempfile::TempDir::with_prefix_in(".capture-", &args.out).map_err(unwritable)?;
    let spool = Spool { folder: std::path::absolute(scratch.path()).map_err(unwritable)? };
    let builds = tempfile::TempDir::new().map_err(|error| Failure::io(LISTEN, &error))?;
    let selection = Selection {
        kernels: args.kernels.clone(),
        skip: args.skip,
        keep: args.launches.unwrap_or(if args.sequence { SEQUENCE_LAUNCHES } else { 1 }),
        max_bytes: args.max_size.saturating_mul(1 << 20),
        is_sequence: args.sequence,
        builds: std::path::absolute(builds.path()).map_err(unwritable)?,
    };
    spool.select(&selection).map_err(unwritable)?;
    let status = watch_program(args, &spool, &selection)?;

    let (records, mut programs) = (spool.records(), Programs::new(&spool));
    render::diagnostics(&diagnostics(&records, &mut programs, &spool));
    let folders = &Folders::new(args, &spool, &records);
    let jobs = write_jobs(&records, args.sequence, &mut programs, folders)?;
    if spool.has_lost() {
        let (out, jobs) = (args.out.display(), counted(jobs as u64, "job"));
        let message = format!("cannot write all that was recorded in `{out}`, which has {jobs}");
        return Err(Diagnostic::error(Code::Job, message).hint("make room on the disk").into());
    }
    output::remark(&format!("clport: {}\n", render::clean(&summary(args, &records, jobs))));
    Ok(Status::OfProgram(status))
}

/// Runs it, and meanwhile reads the includes of each source that it builds.
fn watch_program(args: &Args, spool: &Spool, selection: &Selection) -> Result<u8, Failure> {
    let failed = |error| Failure::io(LISTEN, &error);
    let (builds, ours) = (Builds::listen(&selection.builds).map_err(failed)?, spool.clone());
    let reader = move || builds.serve(|it| panics::caught(|| program::includes(it, &ours)).ok()?);
    std::thread::Builder::new().stack_size(crate::STACK_BYTES).spawn(reader).map_err(failed)?;
    host::run(&args.command, spool, host::preloads(args.preload))
}

/// Each mistake and each launch that was left out, once, in the order of the program.
fn diagnostics(records: &[Record], programs: &mut Programs, spool: &Spool) -> Vec<Reported> {
    let (mut all, crashes) = (Vec::new(), Crashes::among(records));
    for record in records {
        let mut found = mistakes::explain(record, programs);
        let recorded = crashes.recorded(record);
        found.extend(recorded.into_iter().flat_map(|it| launches::explain(it, programs, spool)));
        let program = mistakes::program_of(record).or(recorded.map(|it| &it.launch.kernel.program));
        let compiled = program.map(|program| programs.get(program));
        for diagnostic in found {
            let reported = match &compiled {
                Some(compiled) => Reported::new(&diagnostic, &compiled.sources, &compiled.sources),
                None => Reported::unplaced(&diagnostic),
            };
            reported.add_to(&mut all);
        }
    }
    all
}

/// Writes a job for each launch, or one for them all, and counts them.
fn write_jobs(
    records: &[Record],
    as_sequence: bool,
    programs: &mut Programs,
    folders: &Folders,
) -> Result<usize, Failure> {
    let crashes = Crashes::among(records);
    let launches =
        without_idle_copies(records.iter().filter_map(|it| crashes.recorded(it)).collect());
    let (jobs, mut names) =
        (launches.chunks(if as_sequence { usize::MAX } else { 1 }), Names::default());
    for launches in jobs.clone() {
        let stem = if as_sequence { "sequence" } else { &launches[0].launch.kernel.name };
        let (text, remarks) = job_file::text(launches, programs, folders)?;
        render::diagnostics(&remarks);
        folders.write_job(stem, &mut names, &text)?;
    }
    Ok(jobs.len())
}

/// Leaves out each copy whose result no later step takes.
fn without_idle_copies(mut launches: Vec<Recorded>) -> Vec<Recorded> {
    let mut taken = HashSet::new();
    launches.reverse();
    launches.retain(|Recorded { launch, buffers, .. }| {
        let is_idle = launch.kernel.name == COPY_KERNEL
            && buffers.last().is_some_and(|target| !taken.contains(&target.region.allocation));
        taken.extend(buffers.iter().filter(|_| !is_idle).map(|it| it.region.allocation));
        !is_idle
    });
    launches.reverse();
    launches
}

fn summary(args: &Args, records: &[Record], jobs: usize) -> String {
    let (folder, is_filtered) = (args.out.display(), args.skip > 0 || !args.kernels.is_empty());
    match jobs {
        0 if records.is_empty() && host::preloads(args.preload) => {
            "saw no call to OpenCL. A program that opens the loader with `dlopen` is seen only \
             without `--preload`, and by a loader that takes layers, such as ocl-icd 2.3"
                .into()
        }
        0 if records.is_empty() => {
            "saw no call to OpenCL. If the program has an old loader of its own, try `--preload`"
                .into()
        }
        0 if is_filtered => "captured no launch; check `--kernel` and `--skip`".into(),
        0 => "captured no launch".into(),
        _ => format!(
            "wrote {} to {folder}. Next: clport check {folder}",
            counted(jobs as u64, "job")
        ),
    }
}
