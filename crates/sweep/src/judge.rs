//! How far results are from the right ones.

use crate::{Case, Precision, inputs::Input};
use std::fmt;

const SHOWN_FAILURES: usize = 4;

/// The outcome of sweeping one case in one type. It prints as a list of its first failures.
#[derive(Default)]
pub struct Verdict {
    /// In ULP. For `double`, the distance from the correctly rounded result.
    pub worst: f64,
    /// Results that have the wrong sign and are zero, and are right otherwise.
    pub wrong_zeros: usize,
    failures: Vec<String>,
}

impl Verdict {
    pub(crate) fn new(case: &Case, bound: f64, inputs: &[Input], results: &[f64]) -> Self {
        let mut verdict = Verdict::default();
        for (&input, &got) in inputs.iter().zip(results) {
            let Input { precision, x, y, z, n } = input;
            let wanted = (case.reference)(input);
            // A rounded reference may itself be half a unit off.
            let allowed = precision.choose(bound, (bound - 0.5).max(0.0));
            let error_from = |wanted| error(precision, got, wanted, bound == 0.0);
            let error = error_from(wanted);
            if error > allowed && flushed(case, input).any(|other| error_from(other) <= allowed) {
                continue;
            }
            verdict.worst = verdict.worst.max(error);
            let wrong_zero = wanted == 0.0 && got.to_bits() == (-wanted).to_bits();
            verdict.wrong_zeros += usize::from(wrong_zero);
            if error > allowed {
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

fn error(precision: Precision, got: f64, wanted: f64, round_first: bool) -> f64 {
    let nearest = precision.round(wanted);
    if got.is_finite() && nearest.is_finite() {
        let wanted = if round_first { nearest } else { wanted };
        return (got - wanted).abs() / precision.ulp(wanted);
    }
    if got == nearest || (got.is_nan() && wanted.is_nan()) { 0.0 } else { f64::INFINITY }
}

/// The other results that OpenCL allows a device that flushes subnormal `float`s to zero.
fn flushed(case: &Case, input: Input) -> impl Iterator<Item = f64> {
    let flushes = input.precision == Precision::Float;
    let choices = move |value: f64| {
        let subnormal = flushes && value != 0.0 && value.abs() < input.precision.least_normal();
        [value, 0.0, -0.0].into_iter().take(if subnormal { 3 } else { 1 })
    };
    choices(input.x)
        .flat_map(move |x| choices(input.y).map(move |y| Input { x, y, ..input }))
        .flat_map(move |input| choices(input.z).map(move |z| Input { z, ..input }))
        .flat_map(move |input| choices((case.reference)(input)))
}
