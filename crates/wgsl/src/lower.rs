//! Takes a kernel through the passes.

use crate::family::Family;
use crate::limits::{VARIABLE_BYTES, variables_fit};
use crate::options::Effort;
use crate::passes::extract::extract;
use crate::passes::pipeline::{Given, PIPELINE, Pass};
use crate::unit::Unit;
use crate::{Options, level};
use clport_ir::{Kernel, Module};
use clport_source::Diagnostic;

/// Of a function's room, for its scalars and vectors.
const SCALAR_BYTES: u64 = 512;

/// Sees the unit after each pass.
pub trait Observer {
    /// Whether the verifier runs between the passes.
    const VERIFIES: bool;

    fn after(&mut self, _pass: &Pass, _unit: &Unit, _kernel: &Kernel) {}
    /// What it has seen so far was an attempt that is given up.
    fn forget(&mut self) {}
}

impl Observer for () {
    const VERIFIES: bool = cfg!(debug_assertions);
}

pub fn lower<O: Observer>(
    module: &Module,
    kernel: &Kernel,
    options: &Options,
    family: Option<&Family>,
    observer: &mut O,
) -> Result<Unit, Diagnostic> {
    module.check_supported(&kernel.name)?;
    let attempt = |effort, variable_bytes, observer: &mut O| {
        let (module, kernel) = extract(module, kernel);
        let Options { target, launch, loop_budget, .. } = options;
        let (launch, loop_budget) = (launch.as_ref(), *loop_budget);
        let given =
            Given { kernel: &kernel, target, launch, family, effort, loop_budget, variable_bytes };
        run_passes(Unit::new(module, kernel.function), &given, observer)
    };
    let is_large = family.is_some_and(|family| family.least_items.is_some());
    let effort = if is_large { Effort::Tuned } else { options.effort() };
    let unit = attempt(effort, VARIABLE_BYTES - SCALAR_BYTES, observer)?;
    let may_do_better = options.optimize || options.launch.is_some();
    if !may_do_better || variables_fit(&unit) {
        return Ok(unit);
    }
    // Unrolling, gangs and stored pointers all multiply variables, or bring them together.
    observer.forget();
    attempt(Effort::Plain, 0, observer)
}

fn run_passes<O: Observer>(
    mut unit: Unit,
    given: &Given,
    observer: &mut O,
) -> Result<Unit, Diagnostic> {
    let mut reached = level::Level::Source;
    for pass in PIPELINE {
        debug_assert_eq!(pass.takes, reached);
        (pass.run)(&mut unit, given);
        reached = pass.gives;
        unit.first_error()?;
        if O::VERIFIES
            && let Err(fault) = level::verify(&unit, reached)
        {
            return Err(crate::our_fault(format!("the pass `{}` broke the IR {fault}", pass.name)));
        }
        observer.after(pass, &unit, given.kernel);
    }
    Ok(unit)
}
