//! What the host did wrong, and what could not be recorded.

use super::buffers::may_write;
use super::program::{Compiled, Programs};
use clport_api::cl::error_name;
use clport_api::mistakes::{self, Given, Slot, failed, unwritten};
use clport_capture::{Kernel, Launch, LeftOut, Passed, Program, Record, Snapshot};
use clport_ir::Module;
use clport_ir::{ExprKind, walk_exprs};
use clport_job::number::{counted, grouped};
use clport_runtime::Signature;
use clport_source::{Code, Diagnostic, Severity};

const CACHES: &str = "a job needs the source, so turn off the program's cache of binaries: \
    PYOPENCL_NO_CACHE=1 for PyOpenCL, OPENCV_OPENCL_CACHE_ENABLE=0 for OpenCV, and no \
    CLFFT_CACHE_PATH for clFFT; or delete the cache's folder";

/// The program in whose sources the diagnostics of `record` lie.
pub fn program_of(record: &Record) -> Option<&Program> {
    match record {
        Record::Built { program, .. } => Some(program),
        Record::ArgumentSet { kernel, .. } | Record::Restricted { kernel, .. } => {
            Some(&kernel.program)
        }
        Record::LaunchFailed { launch, .. } => Some(&launch.kernel.program),
        _ => None,
    }
}

pub fn explain(record: &Record, programs: &mut Programs) -> Vec<Diagnostic> {
    match record {
        Record::Started | Record::Launching { .. } | Record::Ended(_) => Vec::new(),
        Record::Restricted { kernel, index, state } => {
            super::launches::restricted(kernel, *index, *state, programs)
        }
        Record::Built { program, log } => build(&programs.get(program), log.as_deref()),
        Record::ArgumentSet { kernel, index, argument, status } => {
            let compiled = programs.get(&kernel.program);
            Vec::from_iter(set_argument(&compiled, kernel, *index as usize, argument, *status))
        }
        Record::LaunchFailed { launch, status } => {
            failed_launch(&programs.get(&launch.kernel.program), launch, *status)
        }
        Record::Launched { launch, buffers } => {
            let module = &programs.get(&launch.kernel.program).module;
            let is_allowed =
                module.kernel(&launch.kernel.name).is_some_and(|it| it.takes_remainders);
            let uneven = uneven_groups(launch).filter(|_| !is_allowed);
            let uneven = uneven.map(|it| Diagnostic { severity: Severity::Warning, ..it });
            let found = uneven.into_iter().chain(overlap(&launch.kernel, buffers));
            found.chain(unrecorded_variables(module)).collect()
        }
        Record::LeftOut { kernel, reason } => vec![left_out(kernel, reason)],
        Record::ReadUnwritten { bytes, given_to } => {
            let writes = |(kernel, index): &(Kernel, u32)| {
                could_write(&programs.get(&kernel.program), kernel, *index as usize)
            };
            Vec::from_iter((!given_to.iter().any(writes)).then(|| unwritten(*bytes)))
        }
        Record::Failed { function, status } => vec![failed(function, *status)],
    }
}

fn unrecorded_variables(module: &Module) -> Option<Diagnostic> {
    let first = &module.globals[*module.variables.first()?];
    let message = "a job starts with the first values of the program's variables";
    let hint =
        "what earlier launches left in them is not recorded: capture those too, with `--sequence`";
    Some(Diagnostic::warning(Code::Unsupported, message).at(first.span).hint(hint))
}

/// Our own diagnostics teach more than a driver's log, but the driver has the last word.
fn build(compiled: &Compiled, log: Option<&str>) -> Vec<Diagnostic> {
    let counts = |it: &&Diagnostic| match it.code {
        Code::TruncatedSource | Code::Suspicious | Code::AsyncCopy => true,
        code => log.is_some() && it.is_error() && code != Code::Unsupported,
    };
    let mut diagnostics: Vec<_> = compiled.diagnostics.iter().filter(counts).cloned().collect();
    mistakes::explain_cuts(&mut diagnostics);
    diagnostics.extend(log.map(|log| {
        Diagnostic::error(Code::Engine, "clBuildProgram failed")
            .hint(format!("the driver's build log:\n{}", log.trim()))
    }));
    diagnostics
}

/// `explain` gets one of the kernel's parameters.
pub fn with_slot<T>(
    compiled: &Compiled,
    kernel: &Kernel,
    index: usize,
    explain: impl FnOnce(Slot) -> T,
) -> T {
    let signature =
        compiled.module.kernel(&kernel.name).map(|it| Signature::of(&compiled.module, it));
    let parameter = signature.as_ref().and_then(|it| it.parameters.get(index));
    explain(Slot { kernel: &kernel.name, index, parameter })
}

fn set_argument(
    compiled: &Compiled,
    kernel: &Kernel,
    index: usize,
    argument: &Passed,
    status: i32,
) -> Option<Diagnostic> {
    let given = match argument {
        Passed::Size(bytes) => Given::Size(*bytes),
        Passed::Bytes(bytes) => Given::Data(bytes.len() as u64),
        Passed::Memory(_) => Given::Memory,
        Passed::Sampler { .. } | Passed::Pointer => Given::Data(size_of::<usize>() as u64),
    };
    with_slot(compiled, kernel, index, |slot| slot.wrongly_set(given, status))
}

fn failed_launch(compiled: &Compiled, launch: &Launch, status: i32) -> Vec<Diagnostic> {
    let unset = launch.arguments.iter().enumerate().filter(|(_, argument)| argument.is_none());
    let never_set =
        unset.map(|(index, _)| with_slot(compiled, &launch.kernel, index, |it| it.never_set()));
    let mut causes: Vec<_> = never_set.chain(uneven_groups(launch)).collect();
    if causes.is_empty() {
        causes.push(failed(&format!("the launch of `{}`", launch.kernel.name), status));
    }
    causes
}

fn uneven_groups(Launch { kernel, global, local, .. }: &Launch) -> Option<Diagnostic> {
    mistakes::uneven_groups(&kernel.name, global, local.as_ref()?)
}

fn overlap(kernel: &Kernel, buffers: &[Snapshot]) -> Option<Diagnostic> {
    let overlaps = |it: &Snapshot| {
        buffers.iter().any(|other| other.region != it.region && other.region.overlaps(&it.region))
    };
    buffers.iter().any(|it| it.before != it.after && overlaps(it)).then(|| {
        let message = format!("`{}` writes to buffers that overlap in part", kernel.name);
        Diagnostic::warning(Code::Unsupported, message)
            .hint("its job has them apart, and may not give the recorded results")
    })
}

/// It could unless the parameter is `const`, or the kernel never mentions it.
pub fn could_write(compiled: &Compiled, kernel: &Kernel, index: usize) -> bool {
    let Some((module, parameter)) = compiled.parameter(kernel, index) else { return true };
    let Some(kernel) = module.kernel(&kernel.name) else { return true };
    let (function, mut is_used) = (&module.functions[kernel.function], false);
    walk_exprs(&function.body, &mut |expr| {
        is_used |= matches!(expr.kind, ExprKind::Var(var) if var == function.params[index]);
    });
    (is_used || compiled.diagnostics.iter().any(Diagnostic::is_error)) && may_write(parameter)
}

fn left_out(kernel: &Kernel, reason: &LeftOut) -> Diagnostic {
    let (code, why, hint) = match reason {
        LeftOut::Binary => {
            (Code::Unsupported, "its program was built from a binary".into(), CACHES)
        }
        LeftOut::TooLarge { bytes } => {
            let why =
                format!("its buffers, of {}, would pass the size cap", counted(*bytes, "byte"));
            (Code::Limit, why, "raise `--max-size`, or choose kernels with `--kernel`")
        }
        LeftOut::TooMany { kept } => {
            let kept = grouped(*kept);
            let message =
                format!("the sequence has only the first {kept} launches of `{}`", kernel.name);
            return Diagnostic::warning(Code::Limit, message).hint("`--launches` keeps more");
        }
        LeftOut::UserEvent => {
            let hint =
                "to wait for its buffers could have stopped the program; later launches are tried";
            (Code::Unsupported, "a user event was pending".into(), hint)
        }
        LeftOut::SharedMemory => (
            Code::Unsupported,
            "it takes shared virtual memory".into(),
            "pass a buffer in its place",
        ),
        LeftOut::Unreadable { status } => {
            let why = format!("its buffers could not be read: {}", error_name(*status));
            (Code::Engine, why, "look for a buffer released too early, or an access out of bounds")
        }
        LeftOut::Unwritable { error } => (
            Code::Limit,
            format!("its buffers could not be stored: {error}"),
            "make room on the disk",
        ),
    };
    Diagnostic::warning(code, format!("a launch of `{}` was left out: {why}", kernel.name))
        .hint(hint)
}
