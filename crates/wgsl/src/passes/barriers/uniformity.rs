//! Which values WGSL's compilers will accept as the same for a whole group. It is never more generous
//! than Tint, and it describes the function as it will be once [`super::mask`] has rewritten it.

use super::Barriers;
use crate::ir_ext::*;
use crate::passes::flows::Flows;

use crate::unit::Unit;
use crate::usage::Usage;
use clport_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// What has not settled after this many rounds is taken to vary, which is always safe.
pub const MAX_ROUNDS: usize = 16;

/// What a function's callers, taken together, hand it.
#[derive(Default)]
pub struct Entry {
    pub masked: bool,
    /// By position.
    pub varying_params: FxHashSet<usize>,
}

/// The globals and functions whose value may differ between work-items.
pub struct Sources {
    globals: FxHashSet<GlobalId>,
    functions: FxHashSet<FunctionId>,
}

impl Sources {
    pub fn of(unit: &Unit) -> Sources {
        let changes = |(id, global): &(GlobalId, &Global)| {
            matches!(global.space, Space::Local | Space::Private) || unit.written.contains(id)
        };
        let globals = unit.module.globals.iter().filter(changes).map(|(id, _)| id).collect();
        let mut sources = Sources { globals, functions: FxHashSet::default() };
        for (id, survey) in unit.functions().iter() {
            let mut varies = survey.callees.iter().any(|callee| sources.functions.contains(callee));
            walk_exprs(&unit.module.functions[*id].body, &mut |node| {
                varies |= sources.includes(node)
            });
            if varies {
                sources.functions.insert(*id);
            }
        }
        sources
    }

    fn includes(&self, node: &Expr) -> bool {
        match &node.kind {
            ExprKind::WorkItem(query, _) => matches!(query, Query::GlobalId | Query::LocalId),
            ExprKind::Global(id) => self.globals.contains(id),
            ExprKind::Call(function, _) => self.functions.contains(function),
            ExprKind::Deref(_) => true,
            _ => false,
        }
    }
}

/// Jumps that only some work-items take, and that come before a barrier.
#[derive(Default)]
pub struct DivergentJumps {
    pub returns: bool,
    /// Loops and switches that they leave or repeat, numbered in the order in which they begin.
    pub targets: FxHashSet<usize>,
}

impl DivergentJumps {
    pub fn is_empty(&self) -> bool {
        !self.returns && self.targets.is_empty()
    }
}

pub struct Uniformity<'a> {
    pub barriers: &'a Barriers,
    sources: &'a Sources,
    varying: FxHashSet<VarId>,
    pub divergent_jumps: DivergentJumps,
    /// The mask that each variable is declared under.
    declared_under: FxHashMap<VarId, usize>,
    /// Loops and switches without a barrier that work-items leave at different times.
    divergent: FxHashSet<usize>,
    enclosing: Vec<Enclosing>,
    next_target: usize,
    next_mask: usize,
    some_returned: bool,
}

struct Enclosing {
    number: usize,
    is_loop: bool,
    holds_barrier: bool,
}

#[derive(Clone, Copy)]
struct Flow {
    /// Numbers the mask that this code will run under; 0 for none.
    mask: usize,
    /// Inside a statement that only some work-items enter, and that stays as it is.
    divergent: bool,
}

impl<'a> Uniformity<'a> {
    /// With `gives_up`, every variable that changes is taken to vary.
    pub fn of(
        function: &Function,
        usage: &Usage,
        entry: &Entry,
        barriers: &'a Barriers,
        sources: &'a Sources,
        gives_up: bool,
    ) -> Self {
        let pointed_at = function.vars.ids().filter(|&var| usage.get(var).address_taken);
        let mask = usize::from(entry.masked);
        let mut this = Uniformity {
            barriers,
            sources,
            varying: entry
                .varying_params
                .iter()
                .map(|&index| function.params[index])
                .chain(pointed_at)
                .collect(),
            divergent_jumps: DivergentJumps::default(),
            declared_under: function.params.iter().map(|&param| (param, mask)).collect(),
            divergent: FxHashSet::default(),
            enclosing: Vec::new(),
            next_target: 0,
            next_mask: 0,
            some_returned: false,
        };
        let mut flows = Flows::of(&function.body);
        for round in 0.. {
            if round == if gives_up { 0 } else { MAX_ROUNDS } {
                this.varying
                    .extend(usage.iter().filter(|(_, used)| used.is_mutable()).map(|(var, _)| var));
            }
            flows.spread(&mut this.varying);
            let known = this.varying.len() + this.divergent.len();
            (this.next_target, this.next_mask, this.some_returned) = (0, 2, false);
            this.block(&function.body, Flow { mask, divergent: false });
            if known == this.varying.len() + this.divergent.len() {
                break;
            }
        }
        this
    }

    pub fn is_varying(&self, var: VarId) -> bool {
        self.varying.contains(&var)
    }

    /// Under a mask a call is made only for the work-items that are in it.
    pub fn varies(&self, expr: &Expr, masked: bool) -> bool {
        expr.any(&|node| match node.kind {
            ExprKind::Var(var) => self.is_varying(var),
            ExprKind::Call(..) if masked => true,
            _ => self.sources.includes(node),
        })
    }

    /// Whether any of the statement's own expressions varies.
    pub fn stmt_varies(&self, stmt: &Stmt, masked: bool) -> bool {
        let mut varies = false;
        stmt.exprs(|expr| varies = varies || self.varies(expr, masked));
        varies
    }

    fn block(&mut self, block: &Block, flow: Flow) {
        for stmt in block {
            self.stmt(stmt, flow);
        }
    }

    fn stmt(&mut self, stmt: &Stmt, flow: Flow) {
        let varies = flow.divergent || self.stmt_varies(stmt, flow.mask != 0);
        let holds_barrier = self.barriers.in_stmt(stmt);
        self.divergent_jumps.returns |= holds_barrier && self.some_returned;
        if let Some(var) = stmt.declared() {
            self.declared_under.insert(var, flow.mask);
            if varies || !matches!(stmt.kind, StmtKind::Declare(..)) {
                self.varying.insert(var);
            }
        }
        match &stmt.kind {
            StmtKind::Assign(place, _) => {
                let escapes_mask = |var: &VarId| self.declared_under.get(var) != Some(&flow.mask);
                let var = root_var(place).filter(|var| varies || escapes_mask(var));
                self.varying.extend(var);
            }
            StmtKind::If(..) | StmtKind::Loop(_) | StmtKind::Switch(..) => {
                self.compound(stmt, flow, varies, holds_barrier)
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(_)
                if flow.divergent || flow.mask != 0 =>
            {
                self.jump(&stmt.kind);
            }
            _ => {}
        }
    }

    fn compound(&mut self, stmt: &Stmt, flow: Flow, varies: bool, holds_barrier: bool) {
        let (number, is_target) = (self.next_target, !matches!(stmt.kind, StmtKind::If(..)));
        let is_loop = matches!(stmt.kind, StmtKind::Loop(_));
        if is_target {
            self.next_target += 1;
            self.enclosing.push(Enclosing { number, is_loop, holds_barrier });
            if holds_barrier && varies && !is_loop {
                self.divergent_jumps.targets.insert(number);
            }
        }
        // A loop's body and step share one mask; the arms of an `if` each have their own.
        let shared_mask = self.next_mask;
        self.next_mask += 1;
        stmt.blocks(|block| {
            let own_mask = if is_loop { shared_mask } else { self.next_mask };
            self.next_mask += 1;
            let inner = match holds_barrier {
                true if varies => Flow { mask: own_mask, ..flow },
                true => flow,
                false => Flow {
                    divergent: varies
                        || flow.mask != 0
                        || is_target && self.divergent.contains(&number),
                    ..flow
                },
            };
            self.block(block, inner);
        });
        if is_target {
            self.enclosing.pop();
        }
    }

    fn jump(&mut self, jump: &StmtKind) {
        let is_return = matches!(jump, StmtKind::Return(_));
        self.some_returned |= is_return;
        for outer in self.enclosing.iter().rev() {
            let is_target = matches!(jump, StmtKind::Break)
                || matches!(jump, StmtKind::Continue) && outer.is_loop;
            if !outer.holds_barrier {
                self.divergent.insert(outer.number);
            } else if is_target {
                self.divergent_jumps.targets.insert(outer.number);
            } else {
                self.divergent_jumps.returns |= is_return && outer.is_loop;
            }
            if is_target {
                break;
            }
        }
    }
}
