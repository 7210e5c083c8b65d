//! `clport completions`.

use super::Command;
use crate::output;
use crate::status::{Failure, Status};
use clap::CommandFactory;
use clap_complete::Shell;

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> Result<Status, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "clport", &mut script);
    output::print_bytes(&script).map(|()| Status::Ok)
}
