//! How the layer has `clport capture`, which has a preprocessor, read a program's includes while
//! they are as the driver will find them.

use crate::{Included, Program};
use std::fs::File;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::AsRawFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::time::Duration;

/// Should the other side be stuck, this one goes on without it.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(60));

/// The end that `clport capture` holds.
pub struct Builds(UnixListener);

impl Builds {
    pub fn listen(folder: &Path) -> io::Result<Builds> {
        at_socket(folder, UnixListener::bind).map(Builds)
    }

    /// Answers for each program, for as long as this process lives.
    pub fn serve(self, read_includes: impl Fn(&Program) -> Option<Included>) {
        for mut stream in self.0.incoming().map_while(Result::ok) {
            let program = stream.set_read_timeout(PATIENCE).and_then(|()| receive(&mut stream));
            drop(program.and_then(|program| send(&mut stream, &read_includes(&program))));
        }
    }
}

pub(crate) fn ask(folder: &Path, program: &Program) -> io::Result<Option<Included>> {
    let mut stream = at_socket(folder, UnixStream::connect)?;
    stream.set_read_timeout(PATIENCE)?;
    send(&mut stream, program)?;
    receive(&mut stream)
}

/// A socket's path may have only about a hundred bytes, so it goes through the open folder.
fn at_socket<T>(folder: &Path, open: fn(String) -> io::Result<T>) -> io::Result<T> {
    let folder = File::open(folder)?;
    open(format!("/proc/self/fd/{}/builds", folder.as_raw_fd()))
}

fn send(stream: &mut UnixStream, value: &impl serde::Serialize) -> io::Result<()> {
    stream.write_all(&serde_json::to_vec(value)?)?;
    stream.shutdown(Shutdown::Write)
}

fn receive<T: serde::de::DeserializeOwned>(stream: &mut UnixStream) -> io::Result<T> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    Ok(serde_json::from_slice(&bytes)?)
}
