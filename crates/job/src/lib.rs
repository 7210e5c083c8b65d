//! Job files, the plans made from them, and the judging of results. Nothing here knows an engine
//! or does I/O.

mod benchmark;
mod device;
mod element;
mod image;
mod outcome;
mod plan;

pub use benchmark::Benchmark;
pub use element::{Element, Lane};
pub use image::Image;
pub use outcome::{Engine, Missing, Outcome, Printed, Settings};
pub use plan::{Argument, Buffer, Include, Launch, Plan, Program};
