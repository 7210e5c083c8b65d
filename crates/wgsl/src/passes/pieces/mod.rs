//! WGSL has only words, so a byte or a short of a buffer is a *piece* of one: cut out of it by a load, and
//! put into it by two atomics. These passes join neighbouring pieces into *runs*, which move as words.

mod branches;
mod bystanders;
pub mod loads;
pub mod runs;
pub mod stores;

use crate::analysis::sum::Sum;
use crate::analysis::sums::Sums;
use crate::options::Effort;
use crate::survey::Survey;
use crate::unit::Unit;
use bystanders::Bystanders;
use clport_ir::*;

/// What a helper loads or stores. It takes an index, and for a store the words that hold the bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// For a load, it may be local memory too.
    pub buffer: GlobalId,
    /// The bytes from one index to the next.
    pub step: u32,
    pub bytes: u32,
}

/// A call to such a helper.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub function: FunctionId,
    pub piece: Piece,
    pub arguments: &'a [Expr],
}

impl<'a> Access<'a> {
    pub fn store(unit: &Unit, stmt: &'a Stmt) -> Option<Self> {
        let StmtKind::Call { function, arguments, .. } = &stmt.kind else { return None };
        let piece = *unit.piece_stores.get(function)?;
        Access { function: *function, piece, arguments }.if_movable(unit)
    }

    fn load(unit: &Unit, expr: &'a Expr) -> Option<Self> {
        let ExprKind::Call(function, arguments) = &expr.kind else { return None };
        let piece = *unit.piece_loads.get(function)?;
        Access { function: *function, piece, arguments }.if_movable(unit)
    }

    /// What is handed over across a fence, or maybe within a sub-group, stays as the author ordered it.
    fn if_movable(self, unit: &Unit) -> Option<Self> {
        let buffer = &self.piece.buffer;
        let is_shared = unit.sub_groups.is_some() && unit.written.contains(buffer);
        (!unit.handed_over.contains(buffer) && !is_shared).then_some(self)
    }

    pub fn index(&self) -> &'a Expr {
        &self.arguments[0]
    }

    /// In bytes.
    fn address(&self, sums: &Sums) -> Option<Sum> {
        Some(sums.get(self.index())?.clone().times(self.piece.step))
    }
}

/// One function, with what is known of it.
struct Joiner<'a> {
    unit: &'a mut Unit,
    function: FunctionId,
    sums: &'a Sums,
    bystanders: &'a Bystanders,
}

/// Offers each body that accesses several pieces.
fn join_in_bodies(unit: &mut Unit, effort: Effort, join: fn(&mut Joiner, &mut Block)) {
    if effort == Effort::Plain {
        return;
    }
    let bystanders = &Bystanders::of(unit);
    for (id, Survey { callees, usage, .. }) in unit.functions() {
        unit.edit_body(id, |unit, body| {
            let is_piece =
                |id| unit.piece_loads.contains_key(&id) || unit.piece_stores.contains_key(&id);
            if callees.into_iter().filter(|&callee| is_piece(callee)).count() > 1 {
                let sums = &Sums::of(unit, body, &usage);
                join(&mut Joiner { unit, function: id, sums, bystanders }, body);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::shader_of;
    use crate::{Argument, Launch, Memory, Options};

    /// The helpers for runs that `body` gets, in a launch of so many rows of 1,024.
    fn runs(body: &str, rows: u32) -> Vec<String> {
        let code = format!(
            "kernel void k(global const uchar *in, global uchar *out, int step) {{
                int x = get_global_id(0), at = get_global_id(1) * step + 3 * x; {body} }}"
        );
        let buffer = |id| Argument::Buffer(Memory { id, bytes: 1 << 24, format: None });
        let arguments = vec![buffer(0), buffer(1), Argument::Value(())];
        let launch = Launch {
            dimensions: 2,
            global: [1024, rows, 1],
            local: [64, 1, 1],
            offset: [0; 3],
            arguments,
        };
        let options = Options { launch: Some(launch), optimize: true, ..Options::default() };
        let wgsl = shader_of(&code, &options).wgsl;
        let names = wgsl.lines().filter_map(|line| line.strip_prefix("fn ")?.split_once("_bytes("));
        let mut names: Vec<_> = names.map(|it| it.0.to_owned()).collect();
        names.sort();
        names
    }

    #[test]
    fn a_pixel_moves_as_one_run_and_a_gang_joins_four() {
        let body = "vstore3(vload3(0, in + at).zyx, 0, out + at);";
        assert_eq!(runs(body, 1), ["in_load_3", "out_store_3"]);
        assert_eq!(runs(body, 1024), ["in_load_12", "out_store_12", "out_store_3"]);
    }

    #[test]
    fn indices_that_take_the_same_steps_stay_neighbours() {
        let body =
            "for (int y = 0; y < step; y++, at += step) vstore3(vload3(0, in + at), 0, out + at);";
        assert!(runs(body, 1024).contains(&"in_load_12".into()));
    }

    #[test]
    fn the_passes_of_a_loop_are_joined() {
        let body = "for (int i = 0; i < step; i++) out[at + i] = ~in[at + i];";
        assert_eq!(runs(body, 64), ["in_load_8", "out_store_8"]);
    }

    #[test]
    fn a_store_that_may_overlap_ends_a_run() {
        assert!(runs("out[at] = 1; out[step] = 2; out[at + 1] = 3;", 1).is_empty());
    }
}
