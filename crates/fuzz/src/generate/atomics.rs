//! Atomics of 32 and 64 bits, as OpenCL 1.2 spells them and as C11 does. No result depends on their order.

use super::Generator;
use super::memory::FENCES;
use super::types::{Int, UINT};

const ULONG: Int = Int { bytes: 8, ..UINT };
const ORDERS: [&str; 5] = ["relaxed", "acquire", "release", "acq_rel", "seq_cst"];

impl Generator {
    /// Each counter has one kind of operation. Those of 64 bits are what a browser can do in a buffer.
    pub fn atomic(&mut self) -> String {
        let counter = self.random.usize(..4);
        if self.uses_long && self.one_in(2) {
            let op = [self.pick(&["add", "sub"]), "xor", "or", "and"][counter];
            return self.update(op, ("__global", "ulong"), &format!("wide_counters + {counter}"));
        }
        let op = ["add", "xor", "max", "min"][counter];
        self.update(
            op,
            ("__global", if op == "min" { "int" } else { "uint" }),
            &format!("counters + {counter}"),
        )
    }

    /// The group, or a part of it, updates local memory, and all read the outcome.
    pub fn tally(&mut self) -> String {
        let is_wide = self.uses_long && self.scope.in_kernel && self.one_in(2);
        let (board, types) =
            if is_wide { ("wide_board", ["long", "ulong"]) } else { ("board", ["int", "uint"]) };
        let (op, ty) = (self.pick(&["add", "sub", "or", "xor", "min", "max"]), self.pick(&types));
        let mut update = self.update(op, ("__local", ty), &format!("{board} + LANE % 2"));
        if self.one_in(3) {
            update = format!("if (hash & 8) {update}");
        }
        let outcome = match self.one_in(2) {
            true => format!("atomic_load((__local atomic_{} *){board} + 1)", types[1]),
            false => format!("{board}[1]"),
        };
        let read = self.mix(&outcome, if is_wide { ULONG } else { UINT });
        format!(
            "if (LANE < 2) {board}[LANE] = hash;\n{FENCES}\n{update}\n{FENCES}\n{read}\n{FENCES}"
        )
    }

    fn update(&mut self, op: &str, (space, ty): (&str, &str), at: &str) -> String {
        let is_wide = ty.ends_with("long");
        let value = self.expr(if is_wide { ULONG } else { UINT }, 1);
        let arguments = |kind: &str| format!("({space} {kind}{ty} *)({at}), ({ty}){value}");
        match self.random.u32(..4) {
            0 => format!("atomic_fetch_{op}({});", arguments("atomic_")),
            1 => {
                let order = self.pick(&ORDERS);
                let scope = if space == "__local" { "work_group" } else { "device" };
                let arguments = arguments("atomic_");
                format!(
                    "atomic_fetch_{op}_explicit({arguments}, memory_order_{order}, memory_scope_{scope});"
                )
            }
            _ => format!("{}_{op}({});", if is_wide { "atom" } else { "atomic" }, arguments("")),
        }
    }
}
