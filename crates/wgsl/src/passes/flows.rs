//! Which variables are computed from which. An analysis that sweeps a body until it learns no more
//! would need a sweep for each link of `a = b; b = c; …`, so it follows these between sweeps.

use crate::ir_ext::root_var;
use crate::usage::for_each_mention;
use clport_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Flows(FxHashMap<VarId, Vec<VarId>>);

impl Flows {
    pub fn of(body: &[Stmt]) -> Flows {
        let mut flows = FxHashMap::<_, Vec<_>>::default();
        walk_stmts(body, &mut |stmt| {
            let set = match &stmt.kind {
                StmtKind::Assign(place, _) => root_var(place),
                _ => stmt.declared(),
            };
            if let Some(set) = set {
                for_each_mention(std::slice::from_ref(stmt), |var| {
                    flows.entry(var).or_default().push(set)
                });
            }
        });
        Flows(flows)
    }

    /// Adds to `vars` all that are computed from them.
    pub fn spread(&mut self, vars: &mut FxHashSet<VarId>) {
        let mut pending: Vec<_> = vars.iter().copied().collect();
        while let Some(var) = pending.pop() {
            pending
                .extend(self.0.remove(&var).into_iter().flatten().filter(|&set| vars.insert(set)));
        }
    }
}
