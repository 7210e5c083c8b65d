//! What a sub-group or a group does together. Each stands where the whole group arrives, under at most
//! one condition of its own, so there is no doubt about who takes part.

use super::Generator;
use super::types::{Int, UINT};

const REACHES: [&str; 3] = ["reduce", "scan_inclusive", "scan_exclusive"];

impl Generator {
    /// The kernel's attribute, if it is to have one. A driver has a size of its own otherwise.
    pub fn sub_group_size(&mut self) -> String {
        let size = self.is_modern.then(|| self.pick(&[2, 4, 8, 16, 32, 64]));
        size.map_or(String::new(), |it| {
            format!("__attribute__((intel_reqd_sub_group_size({it})))\n")
        })
    }

    pub fn together(&mut self) -> String {
        let ty = Int { lanes: 1, ..self.int() };
        let (x, reach) = (format!("({ty}){}", self.expr(ty, 1)), self.pick(&REACHES));
        let op = self.pick(&["add", "min", "max"]);
        let (condition, call) = match self.random.u32(..7) {
            0 if ty.bytes >= 4 => ("1".into(), format!("work_group_{reach}_{op}({x})")),
            0 | 1 => (self.of_sub_group(), format!("sub_group_{reach}_{op}({x})")),
            2 => {
                let source = format!("{} % get_sub_group_size()", self.expr(UINT, 1));
                (self.of_sub_group(), format!("sub_group_shuffle({x}, {source})"))
            }
            _ => (self.condition(1), self.among_some(&x, reach)),
        };
        let mix = self.mix("joint", ty);
        format!("if ({condition}) {{ {ty} joint = {call}; {mix} }}")
    }

    /// A condition that each sub-group agrees on.
    fn of_sub_group(&mut self) -> String {
        let voted = format!("sub_group_any(hash % {} == 0)", self.random.u32(2..9));
        self.pick(&["1", "get_sub_group_id() % 2 == 0", &voted]).into()
    }

    fn among_some(&mut self, x: &str, reach: &str) -> String {
        let op = self.pick(&["add", "mul", "min", "max", "and", "or", "xor"]);
        match self.random.u32(..5) {
            0 => format!("sub_group_broadcast_first({x})"),
            1 => format!("sub_group_ballot_inclusive_scan(sub_group_ballot({x} & 1))"),
            2 => format!("sub_group_clustered_reduce_{op}({x}, 2)"),
            _ => format!("sub_group_non_uniform_{reach}_{op}({x})"),
        }
    }
}
