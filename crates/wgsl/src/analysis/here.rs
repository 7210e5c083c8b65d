//! What is known of variables at one point, over what is known of them everywhere.

use super::interval::Interval;
use clport_ir::VarId;
use rustc_hash::FxHashMap;

/// With the variable's version at the time.
type Fact = (Interval, u32);

#[derive(Default)]
pub struct Here {
    facts: FxHashMap<VarId, Fact>,
    versions: FxHashMap<VarId, u32>,
    undo: Vec<(VarId, Option<Fact>)>,
}

impl Here {
    fn version(&self, var: VarId) -> u32 {
        self.versions.get(&var).copied().unwrap_or(0)
    }

    pub fn get(&self, var: VarId) -> Option<Interval> {
        self.facts.get(&var).filter(|fact| fact.1 == self.version(var)).map(|fact| fact.0)
    }

    pub fn learn(&mut self, var: VarId, interval: Interval) {
        self.undo.push((var, self.facts.insert(var, (interval, self.version(var)))));
    }

    pub fn forget(&mut self, var: VarId) {
        *self.versions.entry(var).or_default() += 1;
    }

    /// A point to come back to.
    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    /// Goes back to `mark`, and gives what was learnt since, for [`Self::restore`].
    pub fn set_aside(&mut self, mark: usize) -> Vec<(VarId, Fact)> {
        let learnt = self.undo[mark..].iter().map(|it| (it.0, self.facts[&it.0])).collect();
        self.rewind(mark);
        learnt
    }

    /// A fact about a variable that has changed meanwhile no longer counts.
    pub fn restore(&mut self, facts: Vec<(VarId, Fact)>) {
        for (var, fact) in facts {
            self.undo.push((var, self.facts.insert(var, fact)));
        }
    }

    pub fn rewind(&mut self, mark: usize) {
        for (var, before) in self.undo.drain(mark..).rev() {
            match before {
                Some(fact) => self.facts.insert(var, fact),
                None => self.facts.remove(&var),
            };
        }
    }
}
