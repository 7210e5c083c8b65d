//! Lays `if`s that are nested too deep side by side, each under a flag.
//!
//! ```text
//! if (a) { f(); if (b) g(); h(); }   →   t = a; if (t) f(); u = 0; if (t) u = b; if (u) g(); …
//! ```

use crate::ir_ext::*;
use crate::limits::TINT_DEPTH;
use crate::passes::barriers::{Barriers, guard::guard};
use crate::survey::Survey;
use crate::unit::Unit;
use crate::usage::{Usage, for_each_mention};
use clport_ir::*;
use rustc_hash::FxHashMap;

/// Leaves room for an expression, which Tint's parser counts too.
const DEEPEST: u32 = TINT_DEPTH / 2;
/// An `if` that is no deeper than this stays as it is.
const KEPT_DEPTH: u32 = 8;

pub fn run(unit: &mut Unit) {
    let barriers = Barriers::of(unit);
    unit.edit_bodies(|unit, function, body| {
        if depth_in_tint(body) > DEEPEST {
            let usage = Survey::of(body).usage;
            Flattener { unit, function, usage, barriers: &barriers }.flatten(body);
        }
    });
}

/// A statement counts, and so does its block.
pub fn depth_in_tint(block: &[Stmt]) -> u32 {
    let depth = |stmt: &Stmt| match &stmt.kind {
        StmtKind::If(_, yes, no) => {
            let is_chain = matches!(no[..], [Stmt { kind: StmtKind::If(..), .. }]);
            (2 + depth_in_tint(yes)).max(if is_chain { 1 } else { 2 } + depth_in_tint(no))
        }
        kind => {
            let (own, mut deepest) = (if let StmtKind::Switch(..) = kind { 3 } else { 2 }, 0);
            stmt.blocks(|inner| deepest = deepest.max(own + depth_in_tint(inner)));
            deepest
        }
    };
    block.iter().map(depth).max().unwrap_or(0)
}

struct Flattener<'a> {
    unit: &'a mut Unit,
    function: FunctionId,
    usage: Usage,
    barriers: &'a Barriers,
}

impl Flattener<'_> {
    fn flatten(&mut self, block: &mut Block) {
        self.under(None, std::mem::take(block), block);
    }

    fn under(&mut self, flag: Option<&Expr>, block: Block, out: &mut Block) {
        let mut waiting = Vec::new();
        for mut stmt in block {
            // To move a barrier would undo the proof that the whole group meets it.
            let may_move = !self.barriers.in_stmt(&stmt);
            let is_deep = depth_in_tint(std::slice::from_ref(&stmt)) > KEPT_DEPTH;
            match stmt.kind {
                StmtKind::If(condition, yes, no) if is_deep && may_move => {
                    self.flush(flag, &mut waiting, out);
                    let taken = self.flag(flag, condition, out);
                    self.under(Some(&taken), yes, out);
                    if !no.is_empty() {
                        let other = self.flag(flag, not(taken), out);
                        self.under(Some(&other), no, out);
                    }
                }
                _ => {
                    stmt.blocks_mut(|inner| self.flatten(inner));
                    waiting.push(stmt);
                }
            }
        }
        self.flush(flag, &mut waiting, out);
    }

    /// Not by `&&`, a long chain of which takes SwiftShader minutes to compile.
    fn flag(&mut self, outer: Option<&Expr>, condition: Expr, out: &mut Block) -> Expr {
        let Some(outer) = outer else {
            return self.unit.bind(self.function, "taken", condition, out);
        };
        let taken = self.unit.bind(self.function, "taken", Expr::bool(false), out);
        out.push(when(outer.clone(), vec![assign(taken.clone(), condition)]));
        taken
    }

    fn flush(&mut self, flag: Option<&Expr>, waiting: &mut Block, out: &mut Block) {
        let Some(flag) = flag.filter(|_| !waiting.is_empty()) else { return out.append(waiting) };
        let mut inside = FxHashMap::<VarId, u32>::default();
        for_each_mention(waiting, |var| *inside.entry(var).or_default() += 1);
        let outlives = |var| inside.get(&var).copied().unwrap_or(0) < self.usage.get(var).mentions;
        guard(self.unit, self.function, (flag, std::mem::take(waiting)), &outlives, out);
    }
}
