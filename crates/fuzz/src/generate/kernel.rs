//! The kernel: it gives each work-item its slices of memory, runs statements, and hashes the outcome.

use super::launch::{GROUPS, INPUT_WORDS, Parameter};
use super::places::{Pointer, PointerType, SLICE, Variable};
use super::stmts::Context;
use super::types::{Type, UINT};
use super::{Generator, Scope};
use crate::program::Node;

#[derive(Default)]
struct Head {
    parameters: Vec<Parameter>,
    lines: Vec<String>,
}

impl Head {
    fn take(&mut self, declaration: String, argument: String) {
        self.parameters.push(Parameter { declaration, argument });
    }
}

impl Generator {
    /// The kernel, and the part of the job that launches it.
    pub fn kernel(&mut self) -> (Node, String) {
        self.scope = Scope { in_kernel: true, variables: self.tables.clone(), ..Scope::default() };
        let mut head = self.head();
        let mut slices = Vec::new();
        for (position, ty) in self.pointer_types.clone().iter().enumerate() {
            let fewest = usize::from(!self.is_light || position == 0);
            for _ in 0..self.random.usize(fewest..=fewest + 1) {
                slices.push(self.slice(ty, &mut head));
            }
        }
        let is_shared = |slice: &&Pointer| matches!(slice.ty.space, "__global" | "__local");
        self.scope.shared = slices.iter().filter(is_shared).cloned().collect();
        self.scope.pointers = slices.clone();
        head.lines.extend(self.locals());
        self.scope.exit = "out[ITEM] = hash; pieces[ITEM] = hash >> 3; return;".into();
        let (depth, most) = if self.is_light { (2, 3) } else { (3, 12) };
        let context = Context { depth, together: true, in_loop: None, may_return: Some(true) };
        let mut body = self.stmts(context, most);
        body.extend(self.hash_all(&slices));
        let declarations: Vec<_> = head.parameters.iter().map(|it| &*it.declaration).collect();
        let open = format!(
            "{}__kernel void test({}) {{\n{}",
            self.sub_group_size(),
            declarations.join(", "),
            head.lines.join("\n")
        );
        (Node::Block(open, body, format!("{}\n}}", self.scope.exit)), self.launch(&head.parameters))
    }

    /// What every kernel has.
    fn head(&mut self) -> Head {
        let (mut head, group) = (Head::default(), self.shape.group_size());
        for (name, space, ty, len) in [
            ("counters", "__global", "uint", 4),
            ("input", "const __global", "uint", INPUT_WORDS),
            ("out", "__global", "uint", group * GROUPS),
            ("pieces", "__global", self.pick(&["uchar", "ushort"]), group * GROUPS),
        ] {
            self.random_buffer(name, ty, len);
            head.take(format!("{space} {ty} *{name}"), format!("\"{name}\""));
        }
        if self.uses_long {
            self.random_buffer("wide_counters", "ulong", 4);
            head.take("__global ulong *wide_counters".into(), "\"wide_counters\"".into());
            head.lines.push("__local ulong wide_board[2];".into());
        }
        self.scope.variables.push(Variable::fixed("(uint)ITEM", Type::Int(UINT)));
        for (name, ty) in [("seed", UINT), ("given", self.int())] {
            head.take(format!("{ty} {name}"), self.argument(ty));
            self.scope.variables.push(Variable::fixed(name, Type::Int(ty)));
        }
        head.lines.push(format!("__local uint board[{group}];"));
        head.lines.push(format!("if (GROUP >= {GROUPS}) return;"));
        head
    }

    /// Declares this work-item's part of a new array, with every element set.
    fn slice(&mut self, ty: &PointerType, head: &mut Head) -> Pointer {
        let (text, array, group) = (self.fresh("s"), self.fresh("array"), self.shape.group_size());
        let declare = |len: usize| {
            format!("{} {};", ty.space, ty.element.declare(&format!("{array}[{len}]")))
        };
        let (start, needs_values) = match ty.space {
            "__private" => {
                head.lines.push(declare(SLICE));
                (array.clone(), true)
            }
            "__local" => {
                if self.one_in(3) {
                    head.take(ty.declare(&array), format!("{{ local = {} }}", group * SLICE));
                } else {
                    head.lines.push(declare(group * SLICE));
                }
                (format!("{array} + LANE * {SLICE}"), true)
            }
            "__constant" if self.one_in(2) => (self.tables[0].name.clone(), false),
            "__constant" => {
                self.slices_buffer(&array, &ty.element, 2);
                head.take(ty.declare(&array), format!("\"{array}\""));
                (format!("{array} + LANE % 2 * {SLICE}"), false)
            }
            "__global" if self.is_modern && self.one_in(3) => {
                let first = Type::Array(Box::new(ty.element.clone()), SLICE);
                let values = format!(" = {};", self.initializer_of(&first, Self::constant));
                let end = self.pick(&[";", &values]);
                head.lines
                    .push(format!("static {}", declare(group * GROUPS * SLICE).replace(';', end)));
                (format!("{array} + ITEM * {SLICE}"), false)
            }
            _ => {
                self.slices_buffer(&array, &ty.element, group * GROUPS);
                head.take(ty.declare(&array), format!("\"{array}\""));
                (format!("{array} + ITEM * {SLICE}"), false)
            }
        };
        head.lines.push(format!("{} = {start};", ty.declare(&text)));
        if needs_values {
            self.scope.variables.push(Variable::fixed("k", Type::Int(UINT)));
            let value = self.value(&ty.element, 1);
            head.lines.push(format!("for (uint k = 0; k < {SLICE}; k++) {text}[k] = {value};"));
            self.scope.variables.pop();
        }
        Pointer { text, ty: ty.clone(), assignable: false }
    }

    /// Stirs a part of all that the kernel may have changed into `hash`.
    fn hash_all(&mut self, slices: &[Pointer]) -> Vec<Node> {
        let elements = slices.iter().filter(|slice| slice.ty.is_writable()).flat_map(|slice| {
            (0..SLICE).map(|i| (format!("{}[{i}]", slice.text), slice.ty.element.clone()))
        });
        let variables = self.scope.variables.iter().filter(|variable| variable.writable);
        let variables = variables.map(|variable| (variable.name.clone(), variable.ty.clone()));
        let objects: Vec<_> = elements.chain(variables).collect();
        objects.iter().map(|(place, ty)| Node::Line(self.mix_part(place, ty))).collect()
    }
}
