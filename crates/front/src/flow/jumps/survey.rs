//! Where a block's labels are, and how far back its jumps reach.

use crate::flow::{Labels, Marker};
use clport_ir::{Block, Stmt, walk_stmts_mut};
use std::collections::BTreeSet;

/// The labels that may be sought at some point.
pub type Sought = BTreeSet<u32>;

/// The labels within some statements. They are numbered in order, so they form a range.
#[derive(Clone, Copy, Default)]
pub struct Within(pub Option<(u32, u32)>);

/// A statement of a block.
pub struct Item {
    pub stmt: Stmt,
    pub labels: Within,
    /// Those of its labels that this or a later statement of the block jumps to.
    pub revisited: Vec<u32>,
    /// How many statements later the last such jump is.
    pub reach: usize,
}

impl Within {
    pub fn contains(self, label: u32) -> bool {
        self.0.is_some_and(|(first, last)| (first..=last).contains(&label))
    }

    pub fn and(self, later: Within) -> Within {
        Within(self.0.zip(later.0).map(|(a, b)| (a.0, b.1)).or(self.0).or(later.0))
    }

    pub fn of(items: &[Item]) -> Within {
        items.iter().fold(Within::default(), |all, item| all.and(item.labels))
    }

    /// Removes its labels from `sought`, and gives them.
    pub fn take_from(self, sought: &mut Sought) -> Sought {
        let Some((first, last)) = self.0 else { return Sought::new() };
        sought.extract_if(first..=last, |_| true).collect()
    }
}

impl Labels {
    pub(super) fn within(&self, block: &[Stmt]) -> Within {
        let mut all = Within::default();
        self.visit(block, |marker| {
            if let Marker::Label(label) = marker {
                all = all.and(Within(Some((label, label))));
            }
        });
        all
    }

    pub(super) fn items(&self, block: Block) -> Vec<Item> {
        let mut items: Vec<Item> = Vec::with_capacity(block.len());
        // The items that hold labels, by their last one.
        let mut holders: Vec<(u32, usize)> = Vec::new();
        for (index, stmt) in block.into_iter().enumerate() {
            let (labels, targets) =
                (self.within(std::slice::from_ref(&stmt)), self.unresolved_jumps(&stmt));
            holders.extend(labels.0.map(|(_, last)| (last, index)));
            items.push(Item { stmt, labels, revisited: Vec::new(), reach: 0 });
            for target in targets {
                let holder = holders.get(holders.partition_point(|&(last, _)| last < target));
                if let Some(&(_, at)) = holder.filter(|&&(_, at)| items[at].labels.contains(target))
                {
                    items[at].revisited.push(target);
                    items[at].reach = index - at;
                }
            }
        }
        items
    }

    /// The targets of the jumps in `stmt` that none of its blocks can serve by itself.
    fn unresolved_jumps(&self, stmt: &Stmt) -> Vec<u32> {
        if let Some(Marker::Goto(target)) = self.marker(stmt) {
            return vec![target];
        }
        let mut targets = Vec::new();
        stmt.blocks(|inner| {
            let own = self.within(inner);
            self.visit(inner, |marker| match marker {
                Marker::Goto(target) if !own.contains(target) => targets.push(target),
                _ => {}
            });
        });
        targets
    }
}

/// Numbers the labels in the order in which they stand, and gives the last number.
pub fn renumber(labels: &Labels, block: &mut Block) -> u32 {
    // A label in code that is never evaluated has no place; its jumps leave the function.
    let mut numbers = vec![u32::MAX; labels.count as usize + 1];
    let mut last = 0;
    labels.visit(block, |marker| {
        if let Marker::Label(old) = marker {
            last += 1;
            numbers[old as usize] = last;
        }
    });
    walk_stmts_mut(block, &mut |stmt| match labels.marker(stmt) {
        Some(Marker::Label(old)) => {
            *stmt = labels.encode(Marker::Label(numbers[old as usize]), stmt.span)
        }
        Some(Marker::Goto(old)) => {
            *stmt = labels.encode(Marker::Goto(numbers[old as usize]), stmt.span)
        }
        None => {}
    });
    last
}

/// `first`, and the statements up to the last jump back into any of them.
pub fn with_reach(first: Item, rest: &mut impl Iterator<Item = Item>) -> Vec<Item> {
    let mut remaining = first.reach;
    let mut group = vec![first];
    while remaining > 0
        && let Some(next) = rest.next()
    {
        remaining = next.reach.max(remaining - 1);
        group.push(next);
    }
    group
}
