//! `clport share`.

use crate::disk::Disk;
use crate::flags::BareFlags;
use crate::input::{self, Input};
use crate::output;
use crate::status::{Failure, Status};
use clport_job::link;

#[derive(clap::Args)]
pub struct Args {
    /// A job file, a bare .cl file, or a link
    #[arg(value_name = "JOB")]
    job: String,
    /// Where the playground is served
    #[arg(long, value_name = "URL", env = "CLPORT_BASE", default_value = "http://127.0.0.1:8080/")]
    base: String,
    #[command(flatten)]
    bare: BareFlags,
}

pub fn run(args: Args) -> Result<Status, Failure> {
    let jobs = input::expand(&[args.job]);
    input::check_flags(&jobs, &args.bare)?;
    let base = args.base.split('#').next().unwrap_or_default();
    for job in jobs {
        let bundle = Input::open(&job, &args.bare, &Disk::default())?.gathered()?;
        output::print_bytes(format!("{base}#{}\n", link::encode(&bundle)?).as_bytes())?;
    }
    Ok(Status::Ok)
}
