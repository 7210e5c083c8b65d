//! A kernel's values, and where each may come from.

use crate::analysis::Site;
use clport_ir::{Expr, GlobalId, Id};
use rustc_hash::FxHashSet;

pub type ValueId = Id<Value>;

/// How many values one question may look at. Past that it gets the careful answer.
const PATIENCE: usize = 48;

pub struct Value {
    pub kind: Kind,
    /// An operation's operands. Any other kind is one of these, moved unchanged or with a new sign.
    pub inputs: Vec<ValueId>,
    /// Where it is written, if it can be hidden there.
    pub site: Option<Site>,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    /// A variable, a parameter, a choice or a vector's parts.
    Either,
    /// With its sign changed, or taken off.
    Flipped,
    /// One lane of a vector.
    Lane(u8),
    /// Its inputs' lanes in another order.
    Shuffled,
    /// The same bits as another type.
    Bits,
    /// An id, or the result of an atomic.
    Unknown,
    /// From memory. Its inputs are the stores that the driver may forward to it.
    Load(Address),
    /// The sorts of number that it may be, as the traits of [`super::rules`].
    Constant(u8),
    /// An integer or a truth, which the driver may be able to work out.
    Derived,
    /// Hidden already.
    Opaque,
    Sum,
    Product,
    /// An integer as a float.
    Whole,
    /// Any other operation on floats, a built-in too.
    Computed,
}

/// Two loads are of different places if they differ in a step that both know.
#[derive(Clone, PartialEq)]
pub struct Address {
    pub object: GlobalId,
    pub steps: Vec<Option<u64>>,
}

/// An operand, with its value.
pub type Operand<'a> = (&'a Expr, ValueId);

/// An expression that computes, as it stands in the IR.
pub struct Operation<'a> {
    pub expr: &'a Expr,
    pub operands: Vec<Operand<'a>>,
}

#[derive(Default)]
pub struct Graph<'a> {
    pub values: clport_ir::Arena<Value>,
    pub operations: Vec<Operation<'a>>,
    /// The arguments of each statement that calls a built-in.
    pub calls: Vec<Vec<Operand<'a>>>,
    /// What is assigned, returned or an arm of `?:`, and so may be chosen by a comparison.
    pub chosen: Vec<ValueId>,
}

/// A value that is not just moved from another.
#[derive(Clone, Copy)]
pub struct Source {
    pub value: ValueId,
    pub lane: Option<u8>,
    pub may_be_flipped: bool,
}

impl Kind {
    /// Whether its inputs reach its users unchanged but for sign and order.
    pub fn passes_on(&self) -> bool {
        matches!(
            self,
            Kind::Either
                | Kind::Flipped
                | Kind::Lane(_)
                | Kind::Shuffled
                | Kind::Bits
                | Kind::Load(_)
        )
    }
}

impl Graph<'_> {
    pub fn add(&mut self, kind: Kind, inputs: Vec<ValueId>, site: Option<Site>) -> ValueId {
        self.values.add(Value { kind, inputs, site })
    }

    /// All that `value` may be; `None` if that is too much to tell.
    pub fn sources(&self, value: ValueId, lane: Option<u8>) -> Option<Vec<Source>> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![Source { value, lane, may_be_flipped: false }];
        while let Some(source) = pending.pop() {
            if !seen.insert((source.value, source.lane, source.may_be_flipped)) {
                continue;
            }
            let Value { kind, inputs, .. } = &self.values[source.value];
            if seen.len() + inputs.len() > PATIENCE {
                return None;
            }
            let next = match *kind {
                Kind::Flipped => Source { may_be_flipped: true, ..source },
                Kind::Lane(lane) => Source { lane: Some(lane), ..source },
                Kind::Shuffled | Kind::Load(_) => Source { lane: None, ..source },
                _ => source,
            };
            found.extend((!kind.passes_on() || matches!(kind, Kind::Load(_))).then_some(source));
            pending.extend(
                inputs.iter().filter(|_| kind.passes_on()).map(|&value| Source { value, ..next }),
            );
        }
        Some(found)
    }
}
