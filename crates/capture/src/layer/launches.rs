//! Launches: which to record, and their buffers before and after.

use super::query::{Handle, check};
use super::state::{self, LiveKernel, SESSION, state};
use super::{memory, watch};
use crate::{Argument, Blob, Launch, LeftOut, Record, Region, Selection, Snapshot, Spool};
use opencl_sys::{CL_SUCCESS, cl_int};
use std::sync::{Mutex, PoisonError};

/// Keeps the records in the order of the launches.
static RECORDING: Mutex<()> = Mutex::new(());

/// The arguments of `clEnqueueNDRangeKernel`. Those that were null are empty.
pub(super) struct Enqueue<'a> {
    pub queue: Handle,
    pub kernel: Handle,
    pub offset: &'a [usize],
    pub global: &'a [usize],
    pub local: &'a [usize],
    pub wait_for: &'a [Handle],
}

impl Enqueue<'_> {
    /// `call` is the program's own call, which happens once whatever else does.
    ///
    /// # Safety
    /// The fields are as the program gave them.
    pub unsafe fn around(&self, call: impl FnOnce() -> cl_int) -> cl_int {
        let live = state().kernels.get(&self.kernel.addr()).cloned();
        let (Some((spool, selection)), Some(live)) = (&*SESSION, live) else {
            let status = call();
            watch::report("clEnqueueNDRangeKernel", status);
            return status;
        };
        let is_wanted = is_wanted(selection, &live);
        let _order = is_wanted.then(|| RECORDING.lock().unwrap_or_else(PoisonError::into_inner));
        let before = is_wanted.then(|| unsafe { self.before(spool, selection, &live) });
        let status = call();
        if status != CL_SUCCESS {
            state::report_once(&Record::LaunchFailed { launch: self.launch(&live), status });
            return status;
        }
        let recorded = before.map(|buffers| unsafe { self.after(spool, buffers?) });
        // A launch that could not be recorded leaves its turn to the next one.
        note_launch(&live, !matches!(recorded, Some(Err(_))));
        match recorded {
            Some(Ok(buffers)) => {
                state::report(&Record::Launched { launch: self.launch(&live), buffers });
            }
            Some(Err(reason)) => {
                state::report_once(&Record::LeftOut { kernel: live.kernel, reason })
            }
            None => {}
        }
        status
    }

    fn launch(&self, live: &LiveKernel) -> Launch {
        let wide = |sizes: &[usize]| sizes.iter().map(|&size| size as u64).collect();
        Launch {
            kernel: live.kernel.clone(),
            global: wide(self.global),
            local: (!self.local.is_empty()).then(|| wide(self.local)),
            offset: self.offset.iter().any(|&at| at != 0).then(|| wide(self.offset)),
            arguments: live.arguments.clone(),
        }
    }

    unsafe fn before(
        &self,
        spool: &Spool,
        selection: &Selection,
        live: &LiveKernel,
    ) -> Result<Vec<(Handle, Snapshot)>, LeftOut> {
        let objects = recordable_objects(selection, live)?;
        if !self.wait_for.is_empty() {
            let (count, events) = (self.wait_for.len() as u32, self.wait_for.as_ptr());
            check(unsafe { next!(clWaitForEvents(count, events)) }).map_err(unreadable)?;
        }
        check(unsafe { next!(clFinish(self.queue)) }).map_err(unreadable)?;
        let snapshot = |(handle, region): (Handle, Region)| {
            let before = unsafe { self.store(spool, handle, region) }?;
            let is_untouched =
                state().unwritten.get(&region.allocation.1).is_some_and(|it| it.is_empty());
            Ok((handle, Snapshot { region, is_untouched, before, after: before }))
        };
        objects.into_iter().map(snapshot).collect()
    }

    unsafe fn after(
        &self,
        spool: &Spool,
        buffers: Vec<(Handle, Snapshot)>,
    ) -> Result<Vec<Snapshot>, LeftOut> {
        check(unsafe { next!(clFinish(self.queue)) }).map_err(unreadable)?;
        let complete = |(handle, snapshot): (Handle, Snapshot)| {
            Ok(Snapshot {
                after: unsafe { self.store(spool, handle, snapshot.region) }?,
                ..snapshot
            })
        };
        buffers.into_iter().map(complete).collect()
    }

    unsafe fn store(&self, spool: &Spool, handle: Handle, region: Region) -> Result<Blob, LeftOut> {
        let bytes = unsafe { memory::content(self.queue, handle, region) }.map_err(unreadable)?;
        let unwritable = |error: std::io::Error| LeftOut::Unwritable { error: error.to_string() };
        let (blob, is_new) = spool.store(&bytes).map_err(unwritable)?;
        state().stored_bytes += if is_new { region.bytes } else { 0 };
        Ok(blob)
    }
}

fn unreadable(status: cl_int) -> LeftOut {
    LeftOut::Unreadable { status }
}

fn is_wanted(selection: &Selection, live: &LiveKernel) -> bool {
    let earlier = state().launches.get(&live.kernel).copied().unwrap_or(0);
    (selection.kernels.is_empty() || selection.kernels.contains(&live.kernel.name))
        && earlier.checked_sub(selection.skip).is_some_and(|kept| kept < selection.keep)
}

/// Each memory argument, with its position and its handle.
fn memory_arguments(live: &LiveKernel) -> impl Iterator<Item = (u32, usize, Region)> {
    (0..).zip(&live.arguments).filter_map(|(index, argument)| match argument {
        Some(Argument::Memory(region)) => Some((index, *live.handles.get(&index)?, *region)),
        _ => None,
    })
}

fn recordable_objects(
    selection: &Selection,
    live: &LiveKernel,
) -> Result<Vec<(Handle, Region)>, LeftOut> {
    let state = state();
    let mut objects: Vec<(Handle, Region)> = Vec::new();
    for (_, handle, region) in memory_arguments(live) {
        if state.memory.get(&handle).is_none_or(|object| object.region != region) {
            return Err(unreadable(opencl_sys::CL_INVALID_MEM_OBJECT));
        }
        if objects.iter().all(|(_, other)| *other != region) {
            objects.push((std::ptr::with_exposed_provenance_mut(handle), region));
        }
    }
    let bytes = objects.iter().map(|(_, region)| region.bytes).sum();
    match () {
        () if live.kernel.program.source.is_none() => Err(LeftOut::Binary),
        () if live.arguments.contains(&Some(Argument::Pointer)) => Err(LeftOut::SharedMemory),
        () if !state.pending_user_events.is_empty() => Err(LeftOut::UserEvent),
        () if state.stored_bytes + bytes > selection.max_bytes => Err(LeftOut::TooLarge { bytes }),
        () => Ok(objects),
    }
}

fn note_launch(live: &LiveKernel, counts: bool) {
    let mut state = state();
    *state.launches.entry(live.kernel.clone()).or_default() += u64::from(counts);
    for (index, handle, region) in memory_arguments(live) {
        let may_write = state.memory.get(&handle).is_some_and(|object| !object.is_read_only);
        if may_write && let Some(given_to) = state.unwritten.get_mut(&region.allocation.1) {
            given_to.insert((live.kernel.clone(), index));
        }
    }
}
