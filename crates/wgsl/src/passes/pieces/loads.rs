//! Joins the loads of neighbouring bytes in one block, so that each word is read once.
//!
//! ```text
//! y = p[i] + p[i + 1] + p[i + 2];   →   w = load_3_bytes(i); y = (w & 255) + (w >> 8 & 255) + (w >> 16 & 255);
//! ```

use super::{Access, Joiner, Piece, join_in_bodies, runs};
use crate::analysis::Site;
use crate::analysis::sum::Sum;
use crate::ir_ext::*;
use crate::options::Effort;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};
use rustc_hash::FxHashMap;

/// A vector of words.
const MOST_BYTES: i64 = 16;
/// Each load is held against so many groups, so that a long block costs no more than its length.
const MOST_OPEN_GROUPS: usize = 64;

pub fn run(unit: &mut Unit, effort: Effort) {
    if !unit.piece_loads.is_empty() {
        join_in_bodies(unit, effort, |joiner, body| joiner.join_loads(body));
    }
}

struct Load {
    /// Of its index.
    site: Site,
    piece: Piece,
    address: Sum,
}

struct Run {
    buffer: GlobalId,
    bytes: u32,
    place: Option<u32>,
    /// The variable that holds it, from its first load on.
    words: Option<Expr>,
}

impl Joiner<'_> {
    fn join_loads(&mut self, block: &mut Block) {
        // For each load that is joined: its run, and the byte at which it starts there.
        let (mut runs, mut joined) = (Vec::new(), FxHashMap::default());
        for group in self.load_groups(block) {
            self.cut_into_runs(group, &mut runs, &mut joined);
        }
        for mut stmt in std::mem::take(block) {
            let mut replace = |node: &mut Expr| {
                if let Some(load) = Access::load(self.unit, node)
                    && let Some((run, offset)) = joined.remove(&Site::of(load.index()))
                {
                    let piece = load.piece;
                    *node = self.cut_out(&mut runs[run], offset, piece, node, block).at(node.span);
                }
            };
            stmt.exprs_mut(|expr| expr.walk_mut(&mut replace));
            stmt.blocks_mut(|inner| self.join_loads(inner));
            block.push(stmt);
        }
    }

    /// Sets of loads that are known distances apart, and that may all be done at the first of them.
    fn load_groups(&self, block: &Block) -> Vec<Vec<Load>> {
        let (mut open, mut closed) = (Vec::<Vec<Load>>::new(), Vec::new());
        for stmt in block {
            for load in self.certain_loads(stmt) {
                let is_near = |group: &&mut Vec<Load>| {
                    group[0].piece.buffer == load.piece.buffer
                        && load.address.past(&group[0].address).is_some()
                };
                match open.iter_mut().rev().find(is_near) {
                    Some(group) => group.push(load),
                    None => open.push(vec![load]),
                }
                closed.extend((open.len() > MOST_OPEN_GROUPS).then(|| open.remove(0)));
            }
            let one = std::slice::from_ref(stmt);
            let may_leave =
                has_loop_jump(one) || any_stmt(one, &|it| matches!(it.kind, StmtKind::Return(_)));
            closed.extend(open.extract_if(.., |group| {
                let buffer = group[0].piece.buffer;
                may_leave
                    || self.unit.written.contains(&buffer)
                        && !self.bystanders.leave_alone(self.unit, stmt, buffer, &|_| true)
            }));
        }
        closed.into_iter().chain(open).collect()
    }

    /// Those that are done whenever `stmt` is reached.
    fn certain_loads(&self, stmt: &Stmt) -> Vec<Load> {
        let (mut loads, mut pending) = (Vec::new(), Vec::new());
        if !matches!(stmt.kind, StmtKind::Loop(_)) {
            stmt.exprs(|expr| pending.push(expr));
        }
        while let Some(expr) = pending.pop() {
            loads.extend(Access::load(self.unit, expr).and_then(|it| {
                Some(Load {
                    site: Site::of(it.index()),
                    piece: it.piece,
                    address: it.address(self.sums)?,
                })
            }));
            match &expr.kind {
                ExprKind::Select(first, ..)
                | ExprKind::Binary(LogicalAnd | LogicalOr, first, _) => pending.push(first),
                _ => expr.operands(|operand| pending.push(operand)),
            }
        }
        loads
    }

    /// A run is made where it reads fewer words than its loads would.
    fn cut_into_runs(
        &self,
        mut group: Vec<Load>,
        runs: &mut Vec<Run>,
        joined: &mut FxHashMap<Site, (usize, u32)>,
    ) {
        let origin = group[0].address.clone();
        let offset = |load: &Load| i64::from(load.address.past(&origin).unwrap_or(0));
        group.sort_by_key(offset);
        let mut rest = &group[..];
        while let [first, ..] = rest {
            // A short lies in one lane only if the run starts where one could.
            let fits = |load: &&Load| {
                let (from, bytes) = (offset(load) - offset(first), i64::from(load.piece.bytes));
                from + bytes <= MOST_BYTES && from % bytes == 0
            };
            let (loads, others) = rest.split_at(rest.iter().take_while(fits).count());
            let start = |load: &Load| (offset(load) - offset(first)) as u32;
            let bytes = loads.iter().map(|it| start(it) + it.piece.bytes).fold(0, u32::max);
            let place = self.sums.place_in_word(&first.address);
            let distinct = loads.chunk_by(|a, b| offset(a) == offset(b)).count();
            if distinct > (bytes + place.unwrap_or(3)).div_ceil(4) as usize {
                joined.extend(loads.iter().map(|load| (load.site, (runs.len(), start(load)))));
                runs.push(Run { buffer: first.piece.buffer, bytes, place, words: None });
            }
            rest = others;
        }
    }

    /// What takes the place of `call`. The first of a run loads it, at the end of `out`.
    fn cut_out(
        &mut self,
        run: &mut Run,
        offset: u32,
        piece: Piece,
        call: &mut Expr,
        out: &mut Block,
    ) -> Expr {
        let words = run.words.get_or_insert_with(|| {
            let index = take_operands(call).remove(0);
            let at = by(by(index, Multiply, piece.step.into()), Subtract, offset.into());
            let words = runs::load(self.unit, run.buffer, (at, run.place), run.bytes);
            self.unit.bind(self.function, "words", words, out)
        });
        let word = words.clone().lane((offset / 4) as u8).convert(call.ty);
        let (below, bits) = (u64::from(offset % 4 * 8), u64::from(piece.bytes * 8));
        match call.ty == TypeId::I32 {
            true => by(by(word, ShiftLeft, 32 - bits - below), ShiftRight, 32 - bits),
            false => by(by(word, ShiftRight, below), And, (1 << bits) - 1),
        }
    }
}
