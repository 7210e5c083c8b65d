//! The variables of the modules that a caller launches on its own buffers.

use clport_ir::{GlobalId, Module};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use wgpu::Buffer;

/// A module is known by its list of variables.
type Kept = (Weak<[GlobalId]>, Buffer);

/// Each buffer is kept until its module is gone. Clones share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variables(Arc<Mutex<Vec<Kept>>>);

impl Variables {
    /// Lets `bind` use the buffer of `module`, or make it.
    pub fn with<T>(&self, module: &Module, bind: impl FnOnce(&mut Option<Buffer>) -> T) -> T {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|(list, _)| list.strong_count() > 0);
        let list = Arc::downgrade(&module.variables);
        let known = all.iter().position(|(other, _)| other.ptr_eq(&list));
        let mut buffer = known.map(|at| all.swap_remove(at).1);
        let result = bind(&mut buffer);
        all.extend(buffer.map(|buffer| (list, buffer)));
        result
    }
}
