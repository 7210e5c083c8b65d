//! Finds the plain reads that may race with atomics, because an atomic checks what they saw:
//!
//! ```c
//! old = *p;  do { … } while (atomic_cmpxchg(p, old, new) != old);
//! if (x > *p) atomic_max(p, x);
//! ```

use super::Compiler;
use crate::code::Instr;
use clport_ir::{AtomicOp, Block, Function, StmtKind, walk_stmts};

impl Compiler<'_> {
    /// Marks each read since `start` that leads to a compare-and-swap with no barrier between.
    pub(super) fn mark_guesses_before_swaps(&mut self, start: usize) {
        let swaps = &self.frame.swaps;
        let mut swap_ahead = false;
        for (at, instr) in self.exe.code.iter_mut().enumerate().skip(start).rev() {
            match instr {
                Instr::Barrier(..) => swap_ahead = false,
                Instr::Load { is_guess, .. } => *is_guess |= swap_ahead,
                Instr::Jump(target, _) => {
                    let top = self.exe.labels[*target];
                    swap_ahead |= swaps.iter().any(|swap| (top..at).contains(swap));
                }
                _ => swap_ahead |= swaps.contains(&at),
            }
        }
    }

    /// Marks the reads since `start`, a condition's, if all it guards is an extreme.
    pub(super) fn mark_guesses_before_extreme(&mut self, start: usize, guarded: &Block) {
        let is_extreme = |kind: &StmtKind| {
            matches!(kind, StmtKind::Atomic { op: AtomicOp::Min | AtomicOp::Max, .. })
        };
        if guarded.iter().any(|stmt| is_extreme(&stmt.kind)) {
            for instr in &mut self.exe.code[start..] {
                if let Instr::Load { is_guess, .. } = instr {
                    *is_guess = true;
                }
            }
        }
    }
}

/// Whether it compares and swaps, and leaves the loop to its caller.
pub fn is_swap_wrapper(function: &Function) -> bool {
    let (mut swaps, mut loops) = (false, false);
    if !function.pure {
        walk_stmts(&function.body, &mut |stmt| {
            swaps |= matches!(stmt.kind, StmtKind::Atomic { op: AtomicOp::CompareExchange, .. });
            loops |= matches!(stmt.kind, StmtKind::Loop(_));
        });
    }
    swaps && !loops
}
