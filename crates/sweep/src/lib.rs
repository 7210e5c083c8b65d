//! Measures the error of each math built-in, as run by the `clport` command.

mod cases;
mod inputs;
mod judge;
mod precision;
mod reference;
mod run;

pub use cases::{CASES, Case};
pub use judge::Verdict;
pub use precision::Precision;
pub use run::Sweep;
