//! How much code a block stands for: its expression nodes, with those of the functions that it calls.

use crate::ir_ext::for_each_callee;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashMap;

/// Only one of the ways in which its helper can store a piece is taken.
const PIECE_STORE: usize = 40;

#[derive(Default)]
pub struct Weights(FxHashMap<FunctionId, usize>);

impl Weights {
    pub fn of(unit: &Unit) -> Weights {
        let mut weights = Weights::default();
        unit.functions().iter().for_each(|(id, _)| weights.add(unit, *id));
        weights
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
