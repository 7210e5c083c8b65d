//! Sources and their builds.

use super::query::{self, Handle};
use super::state::{self, SESSION, state};
use crate::{Blob, Included, Program, Record, builds};
use opencl_sys::{CL_PROGRAM_BUILD_LOG, CL_PROGRAM_DEVICES, CL_SUCCESS, cl_int};
use std::ffi::c_char;

/// # Safety
/// These are the arguments of a `clCreateProgramWithSource` that succeeded.
pub(super) unsafe fn from_source(program: Handle, strings: &[*const c_char], lengths: &[usize]) {
    let mut source = Vec::new();
    for (index, &string) in strings.iter().enumerate() {
        source.extend(match lengths.get(index) {
            Some(&len @ 1..) => unsafe { query::slice(string.cast::<u8>(), len) },
            _ => unsafe { query::c_string(string) },
        });
        // A length that counts the string's own NUL does no harm.
        while source.pop_if(|last| *last == 0).is_some() {}
    }
    let source = store(&source);
    state().programs.insert(program.addr(), Program { source, ..Program::default() });
}

pub(super) fn from_binary(program: Handle) {
    state().programs.remove(&program.addr());
}

/// Comes before the build, whose callback may already make kernels.
pub(super) fn configure(program: Handle, options: &[u8], headers: Vec<(&[u8], Handle)>) {
    let mut configured = {
        let state = state();
        let header = |(name, header): (_, Handle)| {
            Some((
                String::from_utf8_lossy(name).into(),
                state.programs.get(&header.addr())?.source?,
            ))
        };
        let Some(&Program { source, .. }) = state.programs.get(&program.addr()) else { return };
        Program {
            source,
            options: String::from_utf8_lossy(options).into(),
            headers: headers.into_iter().filter_map(header).collect(),
            folder: std::env::current_dir().unwrap_or_default(),
            included: None,
        }
    };
    configured.included = included(&configured);
    state().programs.insert(program.addr(), configured);
}

/// A program may write a header, build, and then change or delete it.
fn included(program: &Program) -> Option<Included> {
    let (spool, selection) = SESSION.as_ref()?;
    let (source, word) = (spool.load(program.source?).ok()?, b"include");
    if !source.windows(word.len()).any(|it| it == word) && !program.options.contains("include") {
        return Some(Vec::new());
    }
    builds::ask(&selection.builds, program).ok()?
}

/// A job has one source, so the parts follow one another, under the options of the first.
pub(super) fn linked(program: Handle, parts: &[Handle]) {
    let mut state = state();
    let joined = (|| {
        let parts = parts.iter().map(|part| state.programs.get(&part.addr()));
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        let texts = parts.iter().map(|part| SESSION.as_ref()?.0.load(part.source?).ok());
        let source = store(&texts.collect::<Option<Vec<_>>>()?.join(&b'\n'));
        let headers = parts.iter().flat_map(|part| part.headers.clone()).collect();
        let included = parts.iter().map(|part| part.included.clone()).collect::<Option<Vec<_>>>();
        let included = included.map(|lists| lists.concat());
        Some(Program { source, headers, included, ..(*parts.first()?).clone() })
    })();
    state.programs.insert(program.addr(), joined.unwrap_or_default());
}

/// Says whether it has reported the outcome, which it can for a program that it knows.
///
/// # Safety
/// `handle` is a live program, or one that was never made.
pub(super) unsafe fn built(handle: Handle, status: cl_int) -> bool {
    let Some(program) = state().programs.get(&handle.addr()).cloned() else { return false };
    let log = (status != CL_SUCCESS).then(|| unsafe { build_log(handle) });
    state::report_once(&Record::Built { program, log });
    true
}

unsafe fn build_log(program: Handle) -> String {
    let devices: Vec<Handle> = query::list(|size, value, needed| unsafe {
        next!(clGetProgramInfo(program, CL_PROGRAM_DEVICES, size, value, needed))
    });
    let mut logs = devices.into_iter().map(|device| {
        query::text(|size, value, needed| unsafe {
            next!(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, value, needed))
        })
    });
    logs.find(|log| !log.trim().is_empty()).unwrap_or_default()
}

fn store(bytes: &[u8]) -> Option<Blob> {
    Some(SESSION.as_ref()?.0.store(bytes).ok()?.0)
}
