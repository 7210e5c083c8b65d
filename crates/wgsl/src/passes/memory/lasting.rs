//! Pointers that outlast a launch. A tag means something only within one kernel, but the buffer of the
//! program's variables has tag 0 in all, so pointers to those may be kept there.

use super::analysis::Cell;
use super::offset::{Base, split_place};
use super::pointees::{Pointees, Target};
use super::rewrite::Rewriter;
use crate::ir_ext::type_contains;
use crate::unit::Unit;
use clport_ir::*;
use clport_source::{Code, Diagnostic};

pub const KEEP_AN_INDEX: &str =
    "WebGPU has no addresses that outlive a launch: keep an index into the buffer instead";

/// What another kernel may have left in each cell.
pub fn left_by_others(unit: &Unit) -> Vec<(Cell, Pointees)> {
    let Some(variables) = unit.lasting_pointers else { return Vec::new() };
    let (types, mut cells) =
        (&unit.module.types, vec![Cell::Other(Space::Global), Cell::Other(Space::Generic)]);
    let may_reach = |ty| matches!(types.pointee(ty), Some((Space::Global | Space::Generic, _)));
    for (ty, _) in types.all().iter() {
        let fields = (0..).zip(types.record(ty).into_iter().flat_map(|record| &record.fields));
        cells.extend(fields.filter(|(_, it)| may_reach(it.ty)).map(|(at, _)| Cell::Field(ty, at)));
    }
    let anywhere = Pointees::start_of(Target::Global(variables)).blurred(1);
    cells.into_iter().map(|cell| (cell, anywhere.clone())).collect()
}

impl Rewriter<'_> {
    /// The objects that `place` may lie in, but for a variable that it names.
    fn holders(&self, place: &Expr) -> Vec<Target> {
        match split_place(&self.unit.module, place).0 {
            Base::Global(id) => vec![Target::Global(id)],
            Base::Pointer(pointer) if self.unit.module.types.pointee(pointer.ty).is_some() => {
                self.facts.pointees(&self.unit.module, self.instance, pointer).targets
            }
            _ => Vec::new(),
        }
    }

    /// Refuses to keep in a variable of the program a pointer that the next launch could not follow.
    pub fn check_kept(&mut self, place: &Expr, value: &Expr) {
        let Some(variables) = self.unit.lasting_pointers.map(Target::Global) else { return };
        let module = &self.unit.module;
        let is_pointer = |ty| module.types.pointee(ty).is_some();
        // Private and local memory end with the launch on any device.
        let is_buffer = |it: &Target| *it != variables && self.facts.space_of(*it) == Space::Global;
        let is_passing = |pointees: &Pointees| pointees.targets.iter().any(is_buffer);
        let may_hold_pointer =
            self.unit.disguises_pointers || type_contains(&module.types, value.ty, &is_pointer);
        let passes = match is_pointer(value.ty) {
            true => is_passing(&self.facts.pointees(module, self.instance, value)),
            false => may_hold_pointer && self.facts.cells.values().any(is_passing),
        };
        if passes && self.holders(place).contains(&variables) {
            let message = "a variable of the program cannot keep a pointer to a buffer or a table";
            self.unit.report(
                Diagnostic::error(Code::Unsupported, message).at(place.span).hint(KEEP_AN_INDEX),
            );
        }
    }

    /// `source` is a pointer that is read, or made from a number.
    pub fn check_provenance(&mut self, source: &Expr, pointees: &Pointees) {
        let is_buffer = |target: &Target| {
            let id = target.global().filter(|&id| self.unit.lasting_pointers != Some(id));
            id.is_some_and(|id| self.unit.homes.contains_key(&id))
                && self.facts.space_of(*target) == Space::Global
        };
        let in_buffer = source.is_place() && self.holders(source).iter().any(is_buffer);
        let from_number =
            matches!(&source.kind, ExprKind::Convert(number) if number.as_constant().is_none());
        let diagnostic = match (in_buffer, pointees.targets.is_empty()) {
            (true, false) => Diagnostic::warning(
                Code::Unsupported,
                "a pointer kept in a buffer is valid only in the launch that stored it",
            ),
            (true, true) => Diagnostic::error(
                Code::Unsupported,
                "a pointer that is read from a buffer, and that this kernel did not store",
            ),
            (false, true) if from_number => Diagnostic::error(
                Code::Unsupported,
                "a pointer made from a number that came from no pointer",
            ),
            _ => return,
        };
        self.unit.report(diagnostic.at(source.span).hint(KEEP_AN_INDEX));
    }
}
