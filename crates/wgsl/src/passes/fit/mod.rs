//! Passes that keep a shader within what a browser's compiler accepts. Each leaves usual code alone.

pub mod expressions;
pub mod nesting;
pub mod overrides;
pub mod parameters;
