//! Job files, the plans made from them, and the judging of results. Nothing here knows an engine
//! or does I/O.
//!
//! [`Job::parse`] reads a job file, [`Job::plan`] holds it against its kernels and gives the
//! [`Plan`] that engines take, and [`Checks::judge`] compares the [`Outcome`]s that they give.

mod access;
mod benchmark;
mod compare;
mod content;
mod device;
pub mod edit;
mod element;
mod file;
pub mod files;
mod formats;
pub mod hints;
mod image;
mod infer;
pub mod lift;
mod limits;
pub mod link;
pub mod number;
mod outcome;
mod plan;
mod planner;
mod report;
pub mod text;
mod usage;

pub use access::Access;
pub use benchmark::Benchmark;
pub use compare::{
    Checks, Difference, Evidence, Judgement, Patch, Rule, SAMPLE_RUNS, Shortfall, Tolerance, Topic,
    Trials,
};
pub use element::{Element, Lane};
pub use file::{JOB_FILE, JOB_VERSION, Job, LaunchEntry, ProgramEntry, Source};
pub use files::{Bundle, Files, NoFiles};
pub use formats::picture::Picture;
pub use formats::{check_file_name, save};
pub use image::Image;
pub use infer::{Bare, Fault, Inference, Judge, Reach, Trial, guesses};
pub use outcome::{Engine, Missing, Outcome, Printed, Settings};
pub use plan::{Argument, Buffer, COPY_KERNEL, Include, Launch, Plan, Program};
pub use planner::{Planned, Planning, choose_kernel};
pub use report::{Place, Report, Reported, ReportedFix, Run};
