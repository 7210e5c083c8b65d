//! Whether a driver may find that two values are one.

use super::graph::{Graph, Kind, Operand, Source, ValueId};
use crate::ir_ext::has_call;
use crate::passes::counted::split_constant;
use clport_ir::{Expr, ExprKind};

/// Pairs of values that one question may compare. Past that, any two are alike.
const PATIENCE: usize = 200;
/// And how deep it may go. A loop makes a cycle, and a browser's worker has a small stack.
const DEPTH: usize = 32;

pub struct Likeness<'a> {
    graph: &'a Graph<'a>,
    left: usize,
    depth: usize,
}

impl<'a> Likeness<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Self {
        Likeness { graph, left: PATIENCE, depth: 0 }
    }

    /// They may be equal, but for their signs.
    pub fn are_alike(&mut self, a: Operand, b: Operand) -> bool {
        !are_neighbours(a.0, b.0) && self.values((a.1, None), (b.1, None), false)
    }

    /// One may be the other with its sign changed.
    pub fn are_opposite(&mut self, a: Operand, b: Operand) -> bool {
        !are_neighbours(a.0, b.0) && self.values((a.1, None), (b.1, None), true)
    }

    fn values(
        &mut self,
        a: (ValueId, Option<u8>),
        b: (ValueId, Option<u8>),
        opposite: bool,
    ) -> bool {
        let Some((these, those)) = self.graph.sources(a.0, a.1).zip(self.graph.sources(b.0, b.1))
        else {
            return true;
        };
        let pairs = these.iter().flat_map(|a| those.iter().map(move |b| (a, b)));
        pairs
            .filter(|(a, b)| !opposite || a.may_be_flipped || b.may_be_flipped)
            .any(|(a, b)| self.sources(a, b))
    }

    fn sources(&mut self, a: &Source, b: &Source) -> bool {
        let Some(left) = self.left.checked_sub(1) else { return true };
        self.left = left;
        let (x, y) = (&self.graph.values[a.value], &self.graph.values[b.value]);
        let agree = |a: Option<u64>, b: Option<u64>| a.zip(b).is_none_or(|(a, b)| a == b);
        match (&x.kind, &y.kind) {
            (Kind::Load(p), Kind::Load(q)) => {
                let step = |it: &Source, steps: &[Option<u64>], at| match steps.get(at) {
                    Some(&step) => step,
                    None => it.lane.filter(|_| at == steps.len()).map(u64::from),
                };
                let mut depths = 0..=p.steps.len().max(q.steps.len());
                p.object == q.object
                    && depths.all(|at| agree(step(a, &p.steps, at), step(b, &q.steps, at)))
            }
            (Kind::Constant(_), Kind::Constant(_)) => true,
            (Kind::Constant(_) | Kind::Load(_), _) | (_, Kind::Constant(_) | Kind::Load(_)) => {
                false
            }
            (Kind::Unknown, _) | (_, Kind::Unknown) => x.kind == y.kind,
            _ if a.value == b.value && a.lane == b.lane => true,
            _ if self.depth == DEPTH => {
                self.left = 0;
                true
            }
            // Whatever the operations, since a driver may spell one as another.
            _ => {
                self.depth += 1;
                let is_alike = self.is_made_from(a, b) && self.is_made_from(b, a);
                self.depth -= 1;
                is_alike
            }
        }
    }

    /// Each operand of `a` that is no constant may be one of `b`'s.
    fn is_made_from(&mut self, a: &Source, b: &Source) -> bool {
        let graph = self.graph;
        let is_constant = |value| matches!(graph.values[value].kind, Kind::Constant(_));
        let operands = |it: &Source| {
            let value = &graph.values[it.value];
            let lane = it.lane.filter(|_| value.kind != Kind::Computed);
            value.inputs.iter().map(move |&input| (input, lane))
        };
        let mut varying = operands(a).filter(|operand| !is_constant(operand.0));
        varying.all(|x| operands(b).any(|y| self.values(x, y, false)))
    }
}

/// As `a[i]` and `a[i + 1]`, within one expression.
fn are_neighbours(a: &Expr, b: &Expr) -> bool {
    let (ExprKind::Index(p, i), ExprKind::Index(q, j)) = (&a.kind, &b.kind) else { return false };
    let ((i, from), (j, to)) = (split_constant(i), split_constant(j));
    let is_memory = matches!(a.root().kind, ExprKind::Global(_));
    is_memory && !has_call(a) && (p == q && i == j && from != to || are_neighbours(p, q))
}
