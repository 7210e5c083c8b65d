//! Catching what kernels print, which a driver writes to the standard output of the process.

use crate::fault;
use clport_source::{Code, Diagnostic};
use filedescriptor::{FileDescriptor, StdioDescriptor::Stdout};
use std::fs::File;
use std::io::{Read, Seek, Write};

const MAX_BYTES: u64 = 16 << 20;

/// Sends standard output to a file while it lives.
pub(crate) struct Listener {
    file: File,
    original: FileDescriptor,
}

impl Listener {
    pub fn start() -> Result<Self, Diagnostic> {
        let file = tempfile::tempfile().map_err(fault::no_scratch_file)?;
        flush_c_streams();
        let original =
            FileDescriptor::redirect_stdio(&file, Stdout).map_err(fault::no_scratch_file)?;
        Ok(Listener { file, original })
    }

    /// What was printed, and a warning if that is not all of it.
    pub fn finish(mut self) -> Result<(String, Option<Diagnostic>), Diagnostic> {
        flush_c_streams();
        let mut bytes = Vec::new();
        let len = self.file.stream_position().map_err(fault::no_scratch_file)?;
        // A driver does not tell us that its writes failed.
        self.file.write_all(&[0]).map_err(fault::no_scratch_file)?;
        self.file.rewind().map_err(fault::no_scratch_file)?;
        (&self.file)
            .take(len.min(MAX_BYTES))
            .read_to_end(&mut bytes)
            .map_err(fault::no_scratch_file)?;
        let warning = (len > MAX_BYTES).then(|| {
            let message =
                format!("printf wrote {len} bytes, and all past {MAX_BYTES} were dropped");
            Diagnostic::warning(Code::Limit, message)
        });
        Ok((String::from_utf8_lossy(&bytes).into_owned(), warning))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        flush_c_streams();
        drop(FileDescriptor::redirect_stdio(&self.original, Stdout));
    }
}

/// Some drivers print through C's buffered `stdout`.
#[expect(unsafe_code)]
fn flush_c_streams() {
    // SAFETY: a null stream means all of them.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}
