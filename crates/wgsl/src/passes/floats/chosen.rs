//! What a comparison may choose between.

use super::graph::{Graph, Kind, ValueId};
use clport_ir::GlobalId;
use rustc_hash::FxHashSet;

/// The sorts of value that some branch or `?:` may choose. One that is computed twice is two values
/// here and one to the driver, so they are told apart only by kind, and loads by their object.
pub struct Chosen<'a> {
    graph: &'a Graph<'a>,
    kinds: FxHashSet<(std::mem::Discriminant<Kind>, Option<GlobalId>)>,
}

impl<'a> Chosen<'a> {
    pub fn of(graph: &'a Graph<'a>) -> Self {
        let (mut seen, mut pending) = (FxHashSet::default(), graph.chosen.clone());
        let mut kinds = FxHashSet::default();
        while let Some(id) = pending.pop() {
            let value = &graph.values[id];
            kinds.extend(Self::sort(&value.kind));
            pending.extend(
                value.inputs.iter().filter(|&&input| value.kind.passes_on() && seen.insert(input)),
            );
        }
        Chosen { graph, kinds }
    }

    fn sort(kind: &Kind) -> Option<(std::mem::Discriminant<Kind>, Option<GlobalId>)> {
        match kind {
            Kind::Constant(_) => None,
            Kind::Load(address) => Some((std::mem::discriminant(kind), Some(address.object))),
            _ => Some((std::mem::discriminant(kind), None)),
        }
    }

    pub fn includes(&self, value: ValueId) -> bool {
        let is_chosen = |id: ValueId| {
            Self::sort(&self.graph.values[id].kind).is_some_and(|it| self.kinds.contains(&it))
        };
        self.graph
            .sources(value, None)
            .is_none_or(|all| all.iter().any(|source| is_chosen(source.value)))
    }
}
