//! Joins one work-item's stores to neighbouring bytes: a pixel's channels, a `vstore`, or the passes of a
//! loop that was unrolled. The words that they fill are stored whole, and need no atomic.
//!
//! ```text
//! p[i] = r; p[i + 1] = g; p[i + 2] = b;   →   store_3_bytes(i, r | g << 8 | b << 16);
//! ```

use super::{Access, Joiner, Piece, branches, join_in_bodies, runs};
use crate::analysis::sum::Sum;
use crate::ir_ext::by;
use crate::options::Effort;
use crate::unit::Unit;
use clport_ir::*;
use rustc_hash::FxHashMap;

/// Their values wait in registers until the last.
const MOST_STORES: usize = 48;

pub fn run(unit: &mut Unit, effort: Effort) {
    if !unit.piece_stores.is_empty() {
        join_in_bodies(unit, effort, |joiner, body| joiner.join_stores(body));
    }
}

#[derive(Clone)]
struct Store {
    /// In its block.
    position: usize,
    piece: Piece,
    address: Sum,
}

impl Store {
    fn is_apart_from(&self, address: &Sum, bytes: u32) -> bool {
        let past = address.past(&self.address);
        past.is_some_and(|past| past >= self.piece.bytes as i32 || past <= -(bytes as i32))
    }
}

impl Joiner<'_> {
    fn join_stores(&mut self, block: &mut Block) {
        let runs: Vec<_> = self.store_groups(block).into_iter().flat_map(dense_runs).collect();
        let mut replaced = FxHashMap::default();
        runs.iter().for_each(|run| self.join(run, block, &mut replaced));
        for (position, mut stmt) in std::mem::take(block).into_iter().enumerate() {
            stmt.blocks_mut(|inner| self.join_stores(inner));
            match replaced.remove(&position) {
                Some(stmts) => block.extend(stmts),
                None => {
                    branches::store_after(self.unit, self.function, self.bystanders, stmt, block)
                }
            }
        }
    }

    /// Sets of stores that are known distances apart, and that may all wait for the last of them.
    fn store_groups(&self, block: &Block) -> Vec<Vec<Store>> {
        let (mut open, mut closed) = (Vec::<Vec<Store>>::new(), Vec::new());
        for (position, stmt) in block.iter().enumerate() {
            let store = Access::store(self.unit, stmt).and_then(|access| {
                Some(Store { position, piece: access.piece, address: access.address(self.sums)? })
            });
            closed.extend(open.extract_if(.., |group| !self.may_wait(group, stmt, store.as_ref())));
            let Some(store) = store else { continue };
            match open.iter_mut().find(|group| group[0].piece.buffer == store.piece.buffer) {
                Some(group) => group.push(store),
                None => open.push(vec![store]),
            }
        }
        closed.into_iter().chain(open).collect()
    }

    /// Whether `group` may be done after `stmt`, which may be a `store` itself.
    fn may_wait(&self, group: &[Store], stmt: &Stmt, store: Option<&Store>) -> bool {
        let buffer = group[0].piece.buffer;
        let is_apart =
            |address: &Sum, bytes| group.iter().all(|it| it.is_apart_from(address, bytes));
        let may_load = |load: Access| {
            load.address(self.sums).is_some_and(|it| is_apart(&it, load.piece.bytes))
        };
        match store.filter(|store| store.piece.buffer == buffer) {
            Some(store) => {
                group.len() < MOST_STORES
                    && is_apart(&store.address, store.piece.bytes)
                    && !self.bystanders.reads(self.unit, stmt, buffer, &may_load)
            }
            None => self.bystanders.leave_alone(self.unit, stmt, buffer, &may_load),
        }
    }

    /// Each store of `run` only computes its value, and the last is followed by one store of them all.
    fn join(&mut self, run: &[Store], block: &mut Block, replaced: &mut FxHashMap<usize, Block>) {
        let (mut start, mut values) = (None, Vec::new());
        for store in run {
            let StmtKind::Call { arguments, .. } = &mut block[store.position].kind else {
                continue;
            };
            let (mut arguments, out) =
                (arguments.drain(..), replaced.entry(store.position).or_default());
            if let Some(index) = arguments.next().filter(|_| start.is_none()) {
                let at = by(index, BinaryOp::Multiply, store.piece.step.into());
                start = Some(self.unit.bind(self.function, "at", at, out));
            }
            let words = arguments.map(|it| self.unit.bind(self.function, "piece", it, out));
            values.push((Vec::from_iter(words), store.piece.bytes));
        }
        let (Some(start), Some(last)) = (start, run.iter().map(|it| it.position).max()) else {
            return;
        };
        let bytes = values.iter().map(|value| value.1).sum();
        let words = runs::pack(values.iter().map(|(words, bytes)| (&words[..], *bytes)));
        let place = self.sums.place_in_word(&run[0].address);
        let store = runs::store(self.unit, run[0].piece.buffer, (start, place), bytes, words);
        replaced.entry(last).or_default().push(store.at(block[last].span));
    }
}

/// The sets of several stores that leave no gap, each by address.
fn dense_runs(mut group: Vec<Store>) -> Vec<Vec<Store>> {
    let origin = group[0].address.clone();
    group.sort_by_key(|store| store.address.past(&origin));
    let runs = group.chunk_by(|a, b| b.address.past(&a.address) == Some(a.piece.bytes as i32));
    runs.filter(|run| run.len() > 1).map(<[Store]>::to_vec).collect()
}
