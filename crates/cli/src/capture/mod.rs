//! Recording a host program: its launches as job files, and its mistakes as diagnostics.

mod data;
mod host;
mod job_file;
mod mistakes;
mod program;

use crate::commands::capture::Args;
use crate::status::{Failure, Status};
use crate::{disk, output, render};
use clport_capture::{Blob, Launch, Record, Selection, Snapshot, Spool};
use clport_job::Reported;
use clport_job::files::Names;
use clport_job::number::counted;
use clport_source::{Code, Diagnostic};
use program::Programs;
use std::path::Path;

const SEQUENCE_LAUNCHES: u64 = 100;

/// A launch with its buffers.
type Recorded<'a> = (&'a Launch, &'a [Snapshot]);

/// Where recorded data comes from, and where jobs go.
#[derive(Clone, Copy)]
struct Folders<'a> {
    spool: &'a Spool,
    out: &'a Path,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let unwritable = |error| Failure::io(&format!("write in `{}`", args.out.display()), &error);
    std::fs::create_dir_all(&args.out).map_err(unwritable)?;
    // Beside the jobs, since the usual temporary folder may be small, or in memory.
    let scratch = tempfile::TempDir::with_prefix_in(".capture-", &args.out).map_err(unwritable)?;
    let spool = Spool { folder: std::path::absolute(scratch.path()).map_err(unwritable)? };
    let selection = Selection {
        kernels: args.kernels.clone(),
        skip: args.skip,
        keep: args.launches.unwrap_or(if args.sequence { SEQUENCE_LAUNCHES } else { 1 }),
        max_bytes: args.max_size.saturating_mul(1 << 20),
    };
    spool.select(&selection).map_err(unwritable)?;
    let status = host::run(&args.command, &spool, args.preload)?;

    let (records, mut programs) = (spool.records(), Programs::new(&spool));
    render::diagnostics(&diagnostics(&records, &mut programs));
    let folders = Folders { spool: &spool, out: &args.out };
    let jobs = write_jobs(&records, args.sequence, &mut programs, folders)?;
    if spool.has_lost() {
        let (out, jobs) = (args.out.display(), counted(jobs as u64, "job"));
        let message = format!("cannot write all that was recorded in `{out}`, which has {jobs}");
        return Err(Diagnostic::error(Code::Job, message).hint("make room on the disk").into());
    }
    output::remark(&format!("clport: {}\n", render::clean(&summary(args, &records, jobs))));
    Ok(Status::OfProgram(status))
}

/// Each mistake and each launch that was left out, once, in the order of the program.
fn diagnostics(records: &[Record], programs: &mut Programs) -> Vec<Reported> {
    let mut all = Vec::new();
    for record in records {
        let compiled = mistakes::program_of(record).map(|program| programs.get(program));
        for diagnostic in mistakes::explain(record, programs) {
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
    folders: Folders,
) -> Result<usize, Failure> {
    let launches: Vec<Recorded> = (records.iter())
        .filter_map(|record| match record {
            Record::Launched { launch, buffers } => Some((launch, buffers.as_slice())),
            _ => None,
        })
        .collect();
    let (jobs, mut names) =
        (launches.chunks(if as_sequence { usize::MAX } else { 1 }), Names::default());
    for launches in jobs.clone() {
        let stem = if as_sequence { "sequence" } else { &launches[0].0.kernel.name };
        let text = job_file::text(launches, programs, folders)?;
        folders.write(&format!("{}.toml", names.claim(stem)), text.as_bytes())?;
    }
    Ok(jobs.len())
}

fn summary(args: &Args, records: &[Record], jobs: usize) -> String {
    let (folder, is_filtered) = (args.out.display(), args.skip > 0 || !args.kernels.is_empty());
    match jobs {
        0 if records.is_empty() && !args.preload => {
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

impl Folders<'_> {
    fn load(&self, blob: Blob) -> Result<Vec<u8>, Failure> {
        self.spool.load(blob).map_err(|error| Failure::io("read the recorded data", &error))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        disk::write(&self.out.join(name), bytes)
    }
}
