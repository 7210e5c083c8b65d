//! What generic pointers add: a pointer's objects may lie in several address spaces, and it can be asked which.

use super::analysis::{Cell, Facts};
use super::pointees::{Form, Pointees, Target};
use super::rewrite::Rewriter;
use crate::Content;
use crate::ir_ext::by;
use crate::unit::{Home, Unit};
use clport_ir::*;

pub const NAMED_SPACES: [Space; 3] = [Space::Global, Space::Local, Space::Private];

pub fn has_generic_pointers(unit: &Unit) -> bool {
    unit.module.types.all().iter().any(|(_, ty)| matches!(ty, Type::Pointer(Space::Generic, _)))
}

/// One of [`NAMED_SPACES`]: where the kernel takes an object to be, even one that was moved to a buffer.
pub fn space_in_source(unit: &Unit, id: GlobalId) -> Space {
    match unit.homes.get(&id) {
        _ if unit.private_scratch == Some(id) => Space::Private,
        Some(Home::Storage { content: Content::Pool { parts, .. }, .. }) if parts.is_empty() => {
            Space::Local
        }
        // A buffer may be given for a `__constant` pointer and a `__global` one.
        _ => unit.module.globals[id].space.min(Space::Global),
    }
}

impl Facts {
    pub fn space_of(&self, target: Target) -> Space {
        target.global().map_or(Space::Private, |id| self.spaces[id.index()])
    }

    /// With null in place of the targets that are not in `space`.
    pub fn within(&self, space: Space, mut pointees: Pointees) -> Pointees {
        let count = pointees.targets.len();
        pointees.targets.retain(|&target| self.space_of(target) == space);
        pointees.null |= pointees.targets.len() < count;
        pointees.blurred(0)
    }

    /// The other cells that a pointer kept in `cell` may be read from, through a union or an integer.
    pub fn kindred_cells(&self, cell: Cell, pointees: &Pointees) -> Vec<(Cell, Pointees)> {
        match cell {
            Cell::Other(Space::Generic) => {
                let named = |space| (Cell::Other(space), self.within(space, pointees.clone()));
                NAMED_SPACES.map(named).into()
            }
            Cell::Other(space) if self.has_generic_pointers && space != Space::Constant => {
                vec![(Cell::Other(Space::Generic), pointees.clone())]
            }
            _ => Vec::new(),
        }
    }
}

impl Rewriter<'_> {
    /// The integer for `pointer` if it points into `space`, and else for null.
    pub fn if_within(&mut self, space: Space, pointer: &Expr, form: Form) -> Expr {
        let all = self.facts.pointees(&self.unit.module, self.instance, pointer);
        let kept = self.facts.within(space, all.clone());
        let null = Expr::zero(form.ty().unwrap_or(TypeId::U32));
        let value = self.encoded(pointer, form).unwrap_or(null.clone());
        if kept.targets == all.targets {
            return value;
        }
        // The tags of one space follow one another.
        let tags = kept.targets.iter().filter_map(|target| self.tags.get(&target.global()?));
        let [Some(first), Some(last)] =
            [tags.clone().min_by_key(|tag| tag.number), tags.max_by_key(|tag| tag.number)]
        else {
            return null;
        };
        let tag = by(value.clone(), BinaryOp::ShiftRight, first.shift.into());
        let past_first = by(tag, BinaryOp::Subtract, first.number.into());
        by(past_first, BinaryOp::LessEqual, (last.number - first.number).into()).select(value, null)
    }
}
