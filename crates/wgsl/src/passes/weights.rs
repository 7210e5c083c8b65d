//! How much code a block stands for: its expression nodes, with those of the functions that it calls.

use crate::ir_ext::for_each_callee;
use crate::recipe::Meaning;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashMap;

/// Only one of the ways in which its helper can store a piece is taken.
const PIECE_STORE: usize = 40;
/// A tried `fma` is one operation on nearly every GPU. Its software still counts a little, for the others.
const TRIED_FMA: usize = 150;

#[derive(Default)]
pub struct Weights(FxHashMap<FunctionId, usize>);

impl Weights {
    pub fn of(unit: &Unit) -> Weights {
        let mut weights = Weights::default();
        unit.functions().iter().for_each(|(id, _)| weights.add(unit, *id));
        weights
    }

    /// Of the entry point, as a GPU is likely to run it.
    pub fn at_run_time(unit: &Unit) -> usize {
        let mut weights = Weights::default();
        for (id, survey) in unit.functions() {
            weights.add(unit, id);
            if survey.globals.iter().any(|it| unit.meanings.get(it) == Some(&Meaning::Fuses)) {
                weights.0.insert(id, TRIED_FMA);
            }
        }
        weights.function(unit.entry)
    }

    /// Its callees come first.
    pub fn add(&mut self, unit: &Unit, function: FunctionId) {
        let survey = unit.survey(function);
        let callees = survey.callees.iter().map(|&callee| self.function(callee));
        let weight = callees.fold(survey.nodes, usize::saturating_add);
        let most = if unit.piece_stores.contains_key(&function) { PIECE_STORE } else { usize::MAX };
        self.0.insert(function, weight.min(most));
    }

    pub fn function(&self, id: FunctionId) -> usize {
        self.0.get(&id).copied().unwrap_or(0)
    }

    pub fn block(&self, block: &[Stmt]) -> usize {
        let mut total = 0usize;
        walk_exprs(block, &mut |_| total += 1);
        for_each_callee(block, &mut |callee| total = total.saturating_add(self.function(callee)));
        total
    }
}
