//! Random OpenCL kernels that are valid, race-free and fully defined, so that any difference between
//! two engines is a fault; and the means to run them and to shrink one that fails.

mod formulas;
mod generate;
mod judge;
mod pictures;
mod program;

pub use formulas::formulas;
pub use generate::{generate, modern};
pub use judge::{Judge, Verdict};
pub use pictures::pictures;
pub use program::Program;
