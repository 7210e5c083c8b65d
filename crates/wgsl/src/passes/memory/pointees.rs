//! What is known of a pointer's value, and the integer that is enough to stand for it.

use super::offset::{Offset, gcd};
use crate::ir_ext::innermost;
use clport_ir::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Target {
    Global(GlobalId),
    /// A variable of this function, or one that a caller lends it through this parameter.
    Private(VarId, TypeId),
}

impl Target {
    pub fn global(self) -> Option<GlobalId> {
        match self {
            Target::Global(id) => Some(id),
            Target::Private(..) => None,
        }
    }

    pub fn ty(self, module: &Module) -> TypeId {
        match self {
            Target::Global(id) => module.globals[id].ty,
            Target::Private(_, ty) => ty,
        }
    }
}

/// The pointer is null, or `residue + k * stride` bytes into one of `targets`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pointees {
    /// Sorted.
    pub targets: Vec<Target>,
    pub null: bool,
    pub stride: u32,
    pub residue: i64,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// Always the same place, so it needs no value at all.
    Fixed(Target, i64),
    /// An `i32` that counts steps of `unit` bytes from `residue`.
    Index { target: Target, unit: u32, residue: i64 },
    /// A `u32` of the object's tag and a byte offset; see [`super::flat`].
    Flat,
}

impl Pointees {
    pub fn start_of(target: Target) -> Self {
        Pointees { targets: vec![target], ..Pointees::default() }
    }

    pub fn null() -> Self {
        Pointees { null: true, ..Pointees::default() }
    }

    /// Knows less of the offset: only its remainder by `stride`, or a divisor of that.
    pub fn blurred(mut self, stride: u64) -> Self {
        let stride = gcd(self.stride.into(), stride);
        self.stride = u32::try_from(stride).unwrap_or(1);
        if self.targets.is_empty() {
            (self.stride, self.residue) = (0, 0);
        } else if self.stride > 0 {
            self.residue = self.residue.rem_euclid(self.stride.into());
        }
        self
    }

    pub fn moved<I>(mut self, offset: &Offset<I>) -> Self {
        self.residue = self.residue.wrapping_add(offset.constant);
        self.blurred(offset.stride())
    }

    /// True if that changed it.
    pub fn include(&mut self, other: &Pointees) -> bool {
        let outline = |it: &Pointees| (it.targets.len(), it.null, it.stride, it.residue);
        let before = outline(self);
        self.null |= other.null;
        if !other.targets.is_empty() {
            if self.targets.is_empty() {
                (self.stride, self.residue) = (other.stride, other.residue);
            }
            for target in &other.targets {
                if let Err(at) = self.targets.binary_search(target) {
                    self.targets.insert(at, *target);
                }
            }
            let apart = self.residue.abs_diff(other.residue);
            *self = std::mem::take(self).blurred(gcd(other.stride.into(), apart));
        }
        outline(self) != before
    }

    /// Forgets any part of the stride that is coarser than whole elements and whole pointees.
    pub fn in_steps(self, module: &Module, pointee_size: u32) -> Self {
        let sizes = self
            .targets
            .iter()
            .map(|target| module.types.size(innermost(&module.types, target.ty(module))));
        let common_multiple =
            |a: u64, b: u32| (a / gcd(a, b.max(1).into())).saturating_mul(b.max(1).into());
        let step = sizes.fold(pointee_size.into(), common_multiple);
        self.blurred(step)
    }

    pub fn is_flat(&self) -> bool {
        self.null || self.targets.len() != 1
    }

    pub fn form(&self, module: &Module, pointee_size: u32) -> Form {
        if self.is_flat() {
            return Form::Flat;
        }
        if self.stride == 0 {
            return Form::Fixed(self.targets[0], self.residue);
        }
        let stepped = self.clone().in_steps(module, pointee_size);
        Form::Index { target: self.targets[0], unit: stepped.stride, residue: stepped.residue }
    }

    /// The same, as the callee that receives it in `param` sees it.
    pub fn lent_as(mut self, param: VarId) -> Self {
        if self.is_flat() {
            self.targets.retain(|target| matches!(target, Target::Global(_)));
        } else if let Target::Private(root, _) = &mut self.targets[0] {
            *root = param;
        }
        self
    }
}
