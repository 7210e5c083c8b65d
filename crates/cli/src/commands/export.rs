//! `clport export`.

use crate::disk::{self, Disk};
use crate::flags::{BareFlags, ShaderFlags};
use crate::input::{self, Input};
use crate::output;
use crate::render::clean;
use crate::status::{Failure, Status};
use clport_core::Options;
use clport_job::Engine;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A job file, a bare .cl file, or a link
    #[arg(value_name = "JOB")]
    job: String,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// Write the faster form of each shader in place of the more readable one
    #[arg(short = 'O', long)]
    optimize: bool,
    #[command(flatten)]
    shader: ShaderFlags,
    #[command(flatten)]
    bare: BareFlags,
}

pub fn run(args: Args) -> Result<Status, Failure> {
    input::check_flags(std::slice::from_ref(&args.job), &args.bare)?;
    let options = Options { address_bits: args.shader.address_bits, ..Options::default() };
    let prepared = Input::open(&args.job, &args.bare, &Disk::default())?.prepare(options)?;
    let files = clport_core::export(&prepared, args.optimize).map_err(|error| {
        let outcome = clport_job::Outcome::failed("", error);
        Box::new(prepared.report(vec![clport_job::Run { engine: Engine::Wgpu, outcome }]))
    })?;
    disk::write_all(files.iter().map(|file| (args.out.join(&file.name), &*file.bytes)))?;
    let (count, folder) = (files.len(), clean(&args.out.display().to_string()));
    output::remark(&format!(
        "wrote {count} files to {folder}. To see the page, serve that folder: \
         `python3 -m http.server`, run there, will do\n"
    ));
    Ok(Status::Ok)
}
