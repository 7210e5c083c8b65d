//! Tells `sim` and the back end of types that may lie at any address, which the IR's types cannot.

use crate::context::Context;
use crate::types::Qualified;

impl Context<'_> {
    /// `ty` is what a `typedef` names.
    pub fn note_alignment(&mut self, ty: Qualified) {
        let plain = self.ir_type(ty.ty);
        // A struct that is not defined yet may turn out to need any alignment.
        let is_undefined = self.module.types.size(plain) == 0;
        if ty.align.is_some_and(|align| is_undefined || align < self.module.types.align(plain)) {
            let loosest = &mut self.module.loosest_alignment;
            *loosest = (*loosest).min(ty.align).or(ty.align);
        }
    }
}
