//! The functions that we supply, written in OpenCL C.

use clport_ir::{FunctionId, Module};

/// Adds the library function `name`, and what it calls, to `module`, unless it is there already.
pub fn link(_module: &mut Module, _name: &str) -> Option<FunctionId> {
    None
}
