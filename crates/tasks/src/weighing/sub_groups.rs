//! Whether a job's results depend on the size of its sub-groups, which differs between native devices.

use super::{BUDGET, Inquiry};
use crate::Prepared;
use clport_ir::sub_group::USUAL_SIZE;
use clport_job::{Engine, Outcome, Run, Settings};
use clport_runtime::Usage;
use clport_sim::{Options, Watcher};
use clport_source::{Code, Diagnostic, Span};

/// Those of AMD's and Qualcomm's GPUs, and of Intel's.
const OTHER_SIZES: [u32; 3] = [64, 16, 8];

impl Prepared {
    /// Runs the job at other sizes, if it has run on `sim` and a kernel leaves the size open.
    pub(super) fn assumed_sub_group_size(
        &self,
        runs: &[Run],
        settings: &Settings,
        watcher: Watcher,
    ) -> Option<Diagnostic> {
        let usual = runs.iter().find(|run| run.engine == Engine::Sim && run.ran())?;
        let kernel = self.kernel_of_any_size()?;
        let budget = settings.may_sample.then_some(BUDGET);
        let (size, effect) = OTHER_SIZES.into_iter().find_map(|sub_group_size| {
            let options = Options { sub_group_size, budget, ..Options::default() };
            let other = Inquiry::new(self, settings.timeout, watcher).simulate(options).outcome;
            let effect = changed_finding(&usual.outcome, &other)
                .or_else(|| self.changed_buffer(usual, other, settings, watcher));
            Some((sub_group_size, effect?))
        })?;
        let message = format!("the job depends on the size of a sub-group: at {size}, {effect}");
        Some(Diagnostic::warning(Code::SubGroupSize, message).at(kernel).hint(format!(
            "clport's have {USUAL_SIZE} work-items on every device, and a native driver's from 8 to \
             128; go by `get_max_sub_group_size()`, or give the kernel the size that it needs with \
             `__attribute__((intel_reqd_sub_group_size(N)))`"
        )))
    }

    /// Where the first is that uses sub-groups, and requires no size.
    fn kernel_of_any_size(&self) -> Option<Span> {
        let modules = &self.compiled_for(Engine::Sim).modules;
        self.plan.launches.iter().find_map(|launch| {
            let module = modules.get(launch.program)?;
            let kernel = module.kernel(&launch.kernel)?;
            (kernel.required_sub_group_size.is_none() && Usage::of(module, kernel).sees_sub_group)
                .then(|| module.functions[kernel.function].span)
        })
    }

    /// By more than rounding explains: sums are made in another order at another size.
    fn changed_buffer(
        &self,
        usual: &Run,
        other: Outcome,
        settings: &Settings,
        watcher: Watcher,
    ) -> Option<String> {
        let has_fault = usual.outcome.diagnostics.iter().any(Diagnostic::is_error);
        if has_fault || other.buffers.as_ref()? == usual.outcome.buffers.as_ref()? {
            return None;
        }
        let runs = [usual.clone(), Run { engine: Engine::Wgpu, outcome: other }];
        let budget = settings.may_sample.then_some(BUDGET);
        let checks = &self.checks.without_expectations();
        let inquiry = Inquiry { checks, ..Inquiry::new(self, settings.timeout, watcher) };
        let buffer = inquiry.judge(&runs, budget).differences.first()?.buffer;
        Some(format!(
            "`{}` holds other values than at {USUAL_SIZE}",
            self.plan.buffers[buffer].name
        ))
    }
}

/// A fault of the kernel that only one of the two runs has.
fn changed_finding(usual: &Outcome, other: &Outcome) -> Option<String> {
    let fault = |outcome: &Outcome| {
        let is_fault =
            |it: &&Diagnostic| it.is_error() && !matches!(it.code, Code::Timeout | Code::Limit);
        outcome.diagnostics.iter().find(is_fault).cloned()
    };
    match (fault(usual), fault(other)) {
        (None, Some(new)) => Some(new.message),
        (Some(old), None) if other.buffers.is_some() => {
            Some(format!("it has no `{}`", old.code.name()))
        }
        _ => None,
    }
}
