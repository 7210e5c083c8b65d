//! Statements that go through memory in the ways that real kernels do.

use super::Generator;
use super::launch::INPUT_WORDS;
use super::places::{REACH, SLICE};
use super::types::{Type, UINT};

pub const FENCES: &str = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";

impl Generator {
    /// A statement that the whole group must reach.
    pub fn exchange(&mut self) -> String {
        match self.random.u32(..8) {
            0 => self.tally(),
            1 if self.scope.in_kernel => self.group_copy(),
            _ => self.read_neighbour(),
        }
    }

    /// Reads a neighbour's memory, while nobody writes.
    fn read_neighbour(&mut self) -> String {
        let neighbour = format!("(LANE + {}) % LANES", self.random.u32(1..5));
        let Some(slice) = self.random.choice(self.scope.shared.clone()) else {
            return format!("board[LANE] = hash;\n{FENCES}\nhash += board[{neighbour}];\n{FENCES}");
        };
        let (start, index) = (slice.text, self.index(SLICE, 0));
        let place = format!("({start} - LANE * {SLICE})[{neighbour} * {SLICE} + {index}]");
        format!("{FENCES}\n{}\n{FENCES}", self.mix_part(&place, &slice.ty.element))
    }

    fn group_copy(&mut self) -> String {
        let count = self.random.usize(1..=4);
        let copy = format!("async_work_group_copy(board, input + GROUP, {count}, 0)");
        let wait = format!("{{ event_t copied = {copy}; wait_group_events(1, &copied); }}");
        format!("{wait}\n{FENCES}\nhash += board[LANE % {count}];\n{FENCES}")
    }

    /// A long loop over `input`, whose length only the launch knows.
    pub fn sweep(&mut self) -> String {
        let (i, ty) = (self.fresh("i"), self.pick(&["int", "uint"]));
        let (start, bound) = (self.index(9, 2), self.index(INPUT_WORDS, 2));
        let step = self.pick(&["++", "++", " += 3"]);
        let head = format!("{ty} {i} = {start}, {i}_end = {bound}; {i} < {i}_end; {i}{step}");
        format!("for ({head}) hash = hash * 5 + input[{i}];")
    }

    /// Moves a pointer along its elements.
    pub fn walk(&mut self) -> Option<String> {
        let ty = self.pointer_type(false)?;
        let (from, at) = (self.fresh("from"), self.fresh("at"));
        let start = format!("{} = {};", ty.declare(&from), self.pointer(&ty, 1));
        let (first, condition, step, element) = match self.random.u32(..3) {
            0 => (from.clone(), format!("{at} < {from} + {REACH}"), "++", format!("(*{at})")),
            1 => (from.clone(), format!("{at} - {from} != {REACH}"), " += 1", format!("{at}[0]")),
            _ => (format!("{from} + {REACH}"), format!("{at} > {from}"), "--", format!("{at}[-1]")),
        };
        let (leaf, int) = self.pick(&self.leaves(&element, &ty.element));
        let mut body = self.mix(&leaf, int);
        if ty.is_writable() {
            body += &format!(" {leaf} ^= {};", self.converted("hash", UINT, int));
        }
        let at_first = format!("{} = {first}", ty.declare(&at));
        Some(format!("{{ {start} for ({at_first}; {condition}; {at}{step}) {{ {body} }} }}"))
    }

    /// `vload` or `vstore`, at any alignment that its lanes allow.
    pub fn vector_access(&mut self) -> Option<String> {
        let ty = self.pointer_type(false)?;
        let Type::Int(element) = ty.element else { return None };
        let available = if element.lanes == 3 { 3 } else { REACH * element.lanes };
        let lanes = self.random.choice([2, 3, 4, 8, 16]).filter(|&lanes| lanes <= available)?;
        let (vector, lane) = (element.with_lanes(lanes), element.with_lanes(1));
        let (pointer, skipped) = (self.pointer(&ty, 1), self.index(available - lanes + 1, 1));
        let address = format!("({} {lane} *){pointer} + {skipped}", ty.space);
        Some(match ty.is_writable() && self.one_in(2) {
            true => format!("vstore{lanes}({}, 0, {address});", self.leaf(vector, 1)),
            false => self.mix(&format!("vload{lanes}(0, {address})"), vector),
        })
    }
}
