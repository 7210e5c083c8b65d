//! From a job and its compiled kernels to a [`Plan`].

mod arguments;
mod buffers;
mod checks;
mod layouts;
mod types;
mod work_size;

use crate::compare::Checks;
use crate::file::{LaunchEntry, Node};
use crate::files::beside;
use crate::text::alternatives;
use crate::{Files, Job, Launch, Plan, limits};
use buffers::Pending;
use clport_ir::{Kernel, Module, Parameter, ParameterKind, Types};
use clport_runtime::Signature;
use clport_source::{Code, Diagnostic};
use std::cell::Cell;
use std::collections::HashMap;

/// What [`Job::plan`] needs besides the job.
pub struct Planning<'a> {
    /// One for each of [`Job::programs`], compiled with 64-bit addresses as native drivers do.
    pub modules: &'a [Module],
    /// Some source has errors that are being overlooked, so its kernels may be missing.
    pub is_partial: bool,
    pub files: &'a dyn Files,
    /// Without this, buffers get their sizes but no bytes, and nothing is expected.
    pub fill: bool,
    pub untrusted: bool,
}

/// What [`Job::plan`] gives.
pub struct Planned {
    pub plan: Plan,
    pub checks: Checks,
    /// About what was chosen for the job.
    pub notes: Vec<Diagnostic>,
}

struct Planner<'a> {
    job: &'a Job,
    given: &'a Planning<'a>,
    /// For types that need no source.
    builtin: &'a Types,
    /// Of all the elements made so far.
    lanes: Cell<u64>,
}

/// A launch with its kernel, where that is known.
#[derive(Clone, Copy)]
struct Call<'a> {
    entry: &'a LaunchEntry,
    module: &'a Module,
    kernel: Option<&'a Kernel>,
    signature: Option<&'a Signature>,
}

impl Job {
    /// Checks the job against its kernels and fills its buffers. The plan's `programs` are left for
    /// the caller, who read them.
    pub fn plan(&self, given: &Planning) -> Result<Planned, Vec<Diagnostic>> {
        let planner = Planner { job: self, given, builtin: &Types::new(64), lanes: Cell::new(0) };
        let mut calls = all(self.launches.iter().map(|entry| planner.call(entry)))?;
        let mut signatures = HashMap::new();
        for call in &calls {
            let signature = || call.kernel.map(|kernel| Signature::of(call.module, kernel));
            signatures.entry(call.key()).or_insert_with(signature);
        }
        calls.iter_mut().for_each(|call| call.signature = signatures[&call.key()].as_ref());
        let values = calls.iter().map(|call| call.value_bytes()).fold(0, u64::saturating_add);
        limits::check("the job", values, "bytes of arguments", limits::ALL_VALUES_BYTES)
            .map_err(|error| vec![error])?;
        let pending = planner.measure_all(&calls)?;
        let launches = all(calls.iter().map(|call| call.launch(&pending)));
        let launches = launches.map_err(|errors| errors.concat())?;
        let checks = planner.checks(&pending)?;
        let buffers = all(pending.into_iter().map(|buffer| buffer.finish(given.fill)))?;
        let plan = Plan {
            buffers,
            programs: Vec::new(),
            launches,
            untrusted: given.untrusted,
            forgives_fences: self.forgives_fences,
        };
        Ok(Planned { plan, checks, notes: calls.into_iter().filter_map(work_size::note).collect() })
    }
}

impl<'a> Planner<'a> {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.given.files.read(&beside(&self.job.name, path))
    }

    fn call(&self, entry: &'a LaunchEntry) -> Result<Call<'a>, Diagnostic> {
        let module = &self.given.modules[entry.program];
        match choose_kernel(module, entry.kernel.as_deref(), "`kernel = \"NAME\"`") {
            Err(_) if self.given.is_partial && entry.kernel.is_some() => {
                Ok(Call { entry, module, kernel: None, signature: None })
            }
            Err(error) => Err(error.at(entry.kernel_span)),
            Ok(kernel) => Ok(Call { entry, module, kernel: Some(kernel), signature: None }),
        }
    }

    fn most_bytes(&self) -> u64 {
        if self.given.untrusted { limits::LINKED_BUFFERS_BYTES } else { limits::ALL_BUFFERS_BYTES }
    }

    /// Stops at the limit, since each may have read a file.
    fn measure_all(&self, calls: &[Call<'a>]) -> Result<Vec<Pending<'a>>, Vec<Diagnostic>> {
        let what = if self.given.untrusted { "this link's job" } else { "the job" };
        let limit = self.most_bytes();
        let mut total = 0;
        all(self.job.buffers.iter().map(|entry| {
            let check = |total| limits::check(what, total, "or more bytes of buffers", limit);
            check(total)?;
            let pending = self.measure(entry, calls, limits::BUFFER_BYTES.min(limit - total))?;
            total += pending.buffer.size();
            check(total).map(|()| pending)
        }))
    }
}

impl<'a> Call<'a> {
    fn launch(self, buffers: &[Pending]) -> Result<Launch, Vec<Diagnostic>> {
        let arguments = arguments::resolve(self, buffers);
        let sizes = work_size::resolve(self, arguments.as_deref().unwrap_or_default());
        let (arguments, sizes) = match (arguments, sizes) {
            (Ok(arguments), Ok(sizes)) => (arguments, sizes),
            (arguments, sizes) => {
                return Err(arguments.err().into_iter().flatten().chain(sizes.err()).collect());
            }
        };
        let entry = self.entry;
        let name = self.kernel.map(|kernel| &kernel.name).or(entry.kernel.as_ref());
        Ok(Launch {
            program: entry.program,
            kernel: name.cloned().unwrap_or_default(),
            dimensions: sizes.dimensions,
            global: sizes.global,
            local: sizes.local,
            local_is_chosen: entry.local.is_none(),
            offset: sizes.offset,
            repeat: entry.repeat,
            arguments,
            span: entry.kernel_span,
        })
    }

    /// The same for all launches of one kernel.
    fn key(self) -> (usize, Option<&'a str>) {
        (self.entry.program, self.kernel.map(|kernel| &*kernel.name))
    }

    fn value_bytes(self) -> u64 {
        let bytes = |param: &Parameter| match param.kind {
            ParameterKind::Value(ty) => self.module.types.size(ty).into(),
            _ => size_of::<crate::Argument>() as u64,
        };
        self.kernel.map_or(0, |kernel| kernel.params.iter().map(bytes).sum())
    }

    /// What the job gives for the parameter at `position`.
    fn argument(self, position: usize) -> Option<&'a Node> {
        let args = self.entry.args.as_ref()?;
        match args.entries() {
            Ok(_) => args.get(&self.kernel?.params.get(position)?.name),
            Err(_) => args.items().get(position),
        }
    }
}

/// The kernel called `name`, or else the only one. `how` tells the user how to name one.
pub fn choose_kernel<'a>(
    module: &'a Module,
    name: Option<&str>,
    how: &str,
) -> Result<&'a Kernel, Diagnostic> {
    let error = |message: String| Diagnostic::error(Code::Job, message);
    let unread = module.unread_kernels().map(|it| &it.kernel);
    let names: Vec<_> =
        module.kernels.iter().map(|it| &it.name).chain(unread).map(String::as_str).collect();
    let name = match (name, &names[..]) {
        (_, []) => {
            let hint =
                "a kernel is declared as `__kernel void name(…)`, and not hidden by an `#if`";
            return Err(Diagnostic::error(Code::Undeclared, "the source has no kernel").hint(hint));
        }
        (Some(name), _) | (None, &[name]) => name,
        (None, all) => {
            let message = format!("the source has {} kernels: name one with {how}", all.len());
            return Err(error(message).hint(alternatives("", names)));
        }
    };
    module.kernel(name).ok_or_else(|| {
        let unknown =
            || error(format!("the source has no kernel `{name}`")).hint(alternatives(name, names));
        module.check_supported(name).err().unwrap_or_else(unknown)
    })
}

/// Every value, or the first errors.
fn all<T, E: PartialEq>(results: impl Iterator<Item = Result<T, E>>) -> Result<Vec<T>, Vec<E>> {
    let mut values = Vec::new();
    let errors = results.filter_map(|result| result.map(|value| values.push(value)).err());
    let mut errors: Vec<E> = errors.take(limits::ERRORS).collect();
    errors.dedup();
    if errors.is_empty() { Ok(values) } else { Err(errors) }
}
