//! How far results are from the right ones.

use crate::{Case, Precision, inputs::Input};
use std::fmt;

const SHOWN_FAILURES: usize = 4;

/// The outcome of sweeping one case in one type. It prints as a list of its first failures.
#[derive(Default)]
pub struct Verdict {
    /// In ULP. For `double`, the distance from the correctly rounded result.
    pub worst: f64,
    failures: Vec<String>,
}

impl Verdict {
    pub(crate) fn new(
        case: &Case,
        bound: f64,
        flushes: bool,
        inputs: &[Input],
        results: &[f64],
    ) -> Self {
        let mut verdict = Verdict::default();
        for (&input, &got) in inputs.iter().zip(results) {
            let Input { precision, x, y, z, n } = input;
            // A rounded reference may itself be half a unit off.
            let allowed = precision.choose(bound, (bound - 0.5).max(0.0));
            let errors = right_answers(case, input, flushes)
                .map(|wanted| error(case, precision, got, wanted));
            let error = errors.fold(f64::INFINITY, f64::min);
            verdict.worst = verdict.worst.max(error);
            if error > allowed {
                let wanted = (case.reference)(input);
                let arguments = format!("x = {x:e}, y = {y:e}, z = {z:e}, n = {n}");
                verdict.failures.push(format!("{got:e} for {wanted:e} at {arguments}"));
            }
        }
        verdict
    }

    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} wrong results", self.failures.len())?;
        let step = self.failures.len().div_ceil(SHOWN_FAILURES).max(1);
        self.failures.iter().step_by(step).try_for_each(|failure| write!(out, "\n    {failure}"))
    }
}

/// Infinite where a special value is wrong: an infinity, a NaN, or the sign of a zero.
fn error(case: &Case, precision: Precision, got: f64, wanted: f64) -> f64 {
    let nearest = precision.round(wanted);
    if case.signed_zeros && wanted == 0.0 && got.to_bits() != wanted.to_bits() {
        return f64::INFINITY;
    }
    if got.is_finite() && nearest.is_finite() {
        let wanted = if case.bound(precision) == Some(0.0) { nearest } else { wanted };
        return (got - wanted).abs() / precision.ulp(wanted);
    }
    if got == nearest || (got.is_nan() && wanted.is_nan()) { 0.0 } else { f64::INFINITY }
}

/// The reference, and what OpenCL also allows a device that flushes subnormals to zero.
fn right_answers(case: &Case, input: Input, flushes: bool) -> impl Iterator<Item = f64> {
    let choices = move |value: f64, limit: f64| {
        let may_flush = flushes && value != 0.0 && value.abs() < limit;
        [value, 0.0, -0.0].into_iter().take(if may_flush { 3 } else { 1 })
    };
    let least = input.precision.least_normal();
    // A result may be flushed before it is rounded up to the least normal number.
    let least_result = least.next_up();
    choices(input.x, least)
        .flat_map(move |x| choices(input.y, least).map(move |y| Input { x, y, ..input }))
        .flat_map(move |input| choices(input.z, least).map(move |z| Input { z, ..input }))
        .flat_map(move |input| choices((case.reference)(input), least_result))
}
