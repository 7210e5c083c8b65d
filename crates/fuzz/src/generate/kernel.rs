//! The kernel: it gives each work-item its slices of memory, runs statements, and hashes the outcome.

use super::places::{Pointer, PointerType, SLICE, Variable};
use super::stmts::Context;
use super::types::{Type, UINT};
use super::{Generator, Scope};
use crate::program::Node;

/// The groups that do any work.
const GROUPS: usize = 3;
/// The size of a group, and the number launched: small; too large for a browser; and so many that the
/// compiler tunes for speed.
const SHAPES: [(usize, usize); 3] = [(5, GROUPS), (260, GROUPS), (128, 1 << 14)];
/// No generated type is larger.
const MAX_ELEMENT_BYTES: usize = 512;

impl Generator {
    /// The kernel, and the part of the job that launches it.
    pub fn kernel(&mut self) -> (Node, String) {
        self.scope = Scope { in_kernel: true, ..Scope::default() };
        let given = ["(uint)get_global_id(0)", "seed"].map(|name| Variable {
            name: name.into(),
            ty: Type::Int(UINT),
            writable: false,
        });
        self.scope.variables.extend(given);
        let has_small_tiles =
            matches!(self.pointer_types[1].element, Type::Int(int) if int.size() <= 4);
        let (group, launched) = if has_small_tiles { self.pick(&SHAPES) } else { SHAPES[0] };
        let buffers = ["a", "b"].map(|name| self.pointer_types[0].declare(name)).join(", ");
        let mut lines = vec![
            format!(
                "__kernel void test({buffers}, __global uint *counters, __global uint *out, uint seed) {{"
            ),
            format!("__local uint board[{group}];"),
            format!("if (get_group_id(0) >= {GROUPS}) return;"),
        ];
        let mut slices = Vec::new();
        for ty in self.pointer_types.clone() {
            for buffer in &["a", "b"][..self.random.usize(1..=2)] {
                slices.push(self.slice(&ty, buffer, group, &mut lines));
            }
        }
        self.scope.shared =
            slices.iter().filter(|slice| slice.ty.space != "__private").cloned().collect();
        self.scope.pointers = slices.clone();
        lines.extend(self.locals());
        self.scope.exit = "out[get_global_id(0)] = hash; return;".into();
        let context = Context { depth: 3, together: true, in_loop: None, may_return: Some(true) };
        let mut body = self.stmts(context, 12);
        let elements = slices.iter().flat_map(|slice| {
            (0..SLICE).map(|i| (format!("{}[{i}]", slice.text), slice.ty.element.clone()))
        });
        let variables = self
            .scope
            .variables
            .iter()
            .map(|variable| (variable.name.clone(), variable.ty.clone()));
        for (place, ty) in elements.chain(variables).collect::<Vec<_>>() {
            let (leaf, int) = self.pick(&self.leaves(&place, &ty));
            body.push(Node::Line(self.mix(&leaf, int)));
        }
        (
            Node::Block(lines.join("\n"), body, format!("{}\n}}", self.scope.exit)),
            self.launch(group, launched),
        )
    }

    /// Declares this work-item's part of a new array, with every element set.
    fn slice(
        &mut self,
        ty: &PointerType,
        buffer: &str,
        group: usize,
        lines: &mut Vec<String>,
    ) -> Pointer {
        let (text, array) = (self.fresh("s"), self.fresh("array"));
        let declare = |len: usize| {
            format!("{} {};", ty.space, ty.element.declare(&format!("{array}[{len}]")))
        };
        let (declaration, start) = match ty.space {
            "__global" => (None, format!("{buffer} + get_global_id(0) * {SLICE}")),
            "__local" => {
                (Some(declare(group * SLICE)), format!("{array} + get_local_id(0) * {SLICE}"))
            }
            _ => (Some(declare(SLICE)), array.clone()),
        };
        let needs_values = declaration.is_some();
        lines.extend(declaration);
        lines.push(format!("{} = {start};", ty.declare(&text)));
        if needs_values {
            self.scope.variables.push(Variable {
                name: "k".into(),
                ty: Type::Int(UINT),
                writable: false,
            });
            lines.push(format!(
                "for (uint k = 0; k < {SLICE}; k++) {text}[k] = {};",
                self.value(&ty.element, 1)
            ));
            self.scope.variables.pop();
        }
        Pointer { text, ty: ty.clone(), assignable: false }
    }

    fn launch(&mut self, group: usize, launched: usize) -> String {
        let (items, global) = (group * GROUPS, group * launched);
        let element = match self.pointer_types[0].element {
            Type::Int(int) => int.size(),
            _ => MAX_ELEMENT_BYTES,
        };
        let len = items * SLICE * element;
        let data = |seed| {
            format!(
                "{{ type = \"uchar\", len = {len}, random = {{ seed = {seed}, min = 0, max = 255 }} }}"
            )
        };
        // A store leaves padding undefined, so those buffers are judged through the hash alone.
        let padded = !matches!(self.pointer_types[0].element, Type::Int(int) if int.lanes != 3);
        format!(
            "\n[buffers]\na = {}\nb = {}\ncounters = {{ type = \"uint\", len = 4, fill = 7 }}\nout = {{ type = \"uint\", len = {items} }}\n\n\
             [[launch]]\nkernel = \"test\"\nglobal = [{global}]\nlocal = [{group}]\nargs = [\"a\", \"b\", \"counters\", \"out\", {}]\n\n\
             [compare]\na = {{ ignore = {padded} }}\nb = {{ ignore = {padded} }}\n",
            data(1),
            data(2),
            self.random.u32(..),
        )
    }
}
