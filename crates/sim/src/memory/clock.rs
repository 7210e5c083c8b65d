//! A vector clock: for each work-item of a launch, its last stamp that is known to lie in the past.
//!
//! A lock hands a clock on a million times, a little larger each time. So a clock is a tree that shares
//! its parts with those that it was made from, and a join costs only what differs.

use super::stamp::Stamp;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Clock(Option<Rc<Node>>);

/// The bits of a key, the lowest first and without the highest, are the way to its node.
struct Node {
    stamp: Stamp,
    children: [Clock; 2],
}

impl Clock {
    /// `key` is not 0.
    pub fn of(key: u64, stamp: Stamp) -> Clock {
        let mut node = Node { stamp: 0, children: Default::default() };
        match key {
            1 => node.stamp = stamp,
            _ => node.children[key as usize % 2] = Clock::of(key / 2, stamp),
        }
        Clock(Some(Rc::new(node)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn get(&self, key: u64) -> Stamp {
        match &self.0 {
            None => 0,
            Some(node) if key == 1 => node.stamp,
            Some(node) => node.children[key as usize % 2].get(key / 2),
        }
    }

    pub fn join(&mut self, other: &Clock) {
        *self = self.joined(other);
    }

    /// Where the two are equal it takes the parts of `other`, so that the next join finds them the same.
    fn joined(&self, other: &Clock) -> Clock {
        let (Some(mine), Some(theirs)) = (&self.0, &other.0) else {
            return Clock(self.0.clone().or(other.0.clone()));
        };
        if Rc::ptr_eq(mine, theirs) {
            return other.clone();
        }
        let stamp = mine.stamp.max(theirs.stamp);
        let children = [0, 1].map(|side| mine.children[side].joined(&theirs.children[side]));
        let address = |clock: &Clock| clock.0.as_ref().map(Rc::as_ptr);
        let is_whole = |node: &&Rc<Node>| {
            node.stamp == stamp
                && node.children.iter().map(address).eq(children.iter().map(address))
        };
        let kept = [theirs, mine].into_iter().find(is_whole).cloned();
        Clock(Some(kept.unwrap_or_else(|| Rc::new(Node { stamp, children }))))
    }
}
