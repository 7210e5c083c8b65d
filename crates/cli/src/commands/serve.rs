//! `clport serve`.

use crate::serve::{self, Site};
use crate::status::{Failure, Status};
use crate::{assets, flags, input, output};
use clport_job::Settings;
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

/// `clport share` makes links to this port.
const USUAL_PORT: u16 = 8080;

#[derive(clap::Args)]
pub struct Args {
    /// Job files, bare .cl files or folders of jobs to offer in the page
    #[arg(value_name = "JOB")]
    jobs: Vec<String>,
    /// The port, on this machine only [default: 8080, or any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// How long a job may take on opencl
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = flags::seconds)]
    timeout: Duration,
    /// Use the OpenCL device whose name holds this text
    #[arg(long, value_name = "TEXT", env = "CLPORT_DEVICE")]
    device: Option<String>,
}

pub fn run(args: Args) -> Result<Status, Failure> {
    let jobs = input::expand(&args.jobs);
    for job in jobs.iter().filter(|job| input::Kind::of(job) != input::Kind::Link) {
        input::read(job, &Default::default())?;
    }
    let page = assets::page()?;
    let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = args.port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen);
    let refused =
        |error| Failure::io(&format!("listen on port {}", args.port.unwrap_or(0)), &error);
    let listener = listener.map_err(refused)?;
    let settings =
        Settings { timeout: Some(args.timeout), device: args.device, ..Settings::default() };
    let site = Site::new(listener.local_addr().map_err(refused)?.port(), page, jobs, settings)?;

    output::print_bytes(format!("{}\n", site.url()).as_bytes())?;
    output::remark("the playground is at that address until you press Ctrl-C\n");
    if !args.no_open && open::that_detached(site.url()).is_err() {
        output::remark("no browser would start: open it yourself\n");
    }
    serve::run(listener, site).map_err(|error| Failure::io("serve the page", &error))?;
    Ok(Status::Ok)
}
