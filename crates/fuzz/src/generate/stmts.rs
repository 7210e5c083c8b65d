//! Statements. Barriers stand only where the whole group arrives, though a compiler may not see that.

use super::Generator;
use super::places::Variable;
use super::types::{Type, UINT};
use crate::program::Node;

#[derive(Clone, Copy)]
pub struct Context {
    pub depth: u32,
    /// The whole group is here.
    pub together: bool,
    /// What jumps may be taken; the flag says whether the whole group must take one together.
    pub in_loop: Option<bool>,
    pub may_return: Option<bool>,
}

impl Generator {
    pub fn stmts(&mut self, context: Context, most: usize) -> Vec<Node> {
        (0..self.random.usize(most.div_ceil(3)..=most)).map(|_| self.stmt(context)).collect()
    }

    fn block(&mut self, open: String, context: Context, close: &str) -> Node {
        Node::Block(open, self.stmts(context, 3), close.into())
    }

    fn stmt(&mut self, context: Context) -> Node {
        if context.depth > 0 && self.one_in(3) {
            return self.compound(Context { depth: context.depth - 1, ..context });
        }
        let special = match self.random.u32(..17) {
            0 | 1 if context.together => Some(self.exchange()),
            2 | 3 => self.call_stmt(context),
            4 => self.jump(context),
            5 => self.move_pointer(),
            6 => Some(self.copy()),
            7 if self.scope.in_kernel => Some(self.atomic()),
            8 if self.scope.in_kernel => Some(self.sweep()),
            9 => self.walk(),
            10 => self.vector_access(),
            11 | 12 if context.together && self.is_modern => Some(self.together()),
            _ => None,
        };
        Node::Line(special.unwrap_or_else(|| self.assignment()))
    }

    fn assignment(&mut self) -> String {
        let (place, ty) = self.place(true, 2);
        let value = self.expr(ty, 2);
        match self.random.u32(..8) {
            0 if !ty.signed => format!("{place}{};", self.pick(&["++", "--"])),
            1 if !ty.signed => format!("{place} {}= {value};", self.pick(&["+", "-"])),
            2 | 3 => format!("{place} {}= {value};", self.pick(&["^", "|", ">>"])),
            4 if ty.lanes == 1 => {
                format!("(void)({} && ({place} ^= {value}, 1));", self.condition(1))
            }
            5 => self.mix(&value, ty),
            _ => format!("{place} = {value};"),
        }
    }

    fn copy(&mut self) -> String {
        match self.object(true, 1) {
            (_, Type::Array(..)) => self.assignment(),
            // Through a variable, since the value may overlap the place.
            (place, ty) => {
                format!("{{ {} = {}; {place} = copy; }}", ty.declare("copy"), self.value(&ty, 1))
            }
        }
    }

    fn move_pointer(&mut self) -> Option<String> {
        let movable: Vec<_> =
            self.scope.pointers.iter().filter(|pointer| pointer.assignable).cloned().collect();
        let pointer = self.random.choice(movable)?;
        Some(format!("{} = {};", pointer.text, self.pointer(&pointer.ty, 2)))
    }

    /// The same for a whole group. Only some of these are so to a compiler.
    pub fn uniform(&mut self) -> String {
        let known = format!("(uint)GROUP + {}u", self.random.u32(..4));
        let hidden = format!("(uint)GROUP_IN_DISGUISE + {}u", self.random.u32(..4));
        let counters =
            self.scope.uniform.iter().flat_map(|counter| {
                [format!("{known} + {counter}"), format!("{hidden} + {counter}")]
            });
        let choices: Vec<_> = counters.chain([known.clone(), hidden.clone()]).collect();
        format!("({})", self.pick(&choices))
    }

    fn jump(&mut self, context: Context) -> Option<String> {
        let (jump, as_one) = match self.one_in(3) {
            true => (self.scope.exit.clone(), context.may_return?),
            false => (self.pick(&["break;", "continue;"]).to_owned(), context.in_loop?),
        };
        let condition =
            if as_one { format!("{} % 3 == 0", self.uniform()) } else { self.condition(1) };
        (context.together || !as_one).then(|| format!("if ({condition}) {{ {jump} }}"))
    }

    fn call_stmt(&mut self, context: Context) -> Option<String> {
        let helper = self.callable(|helper| context.together || !helper.has_barrier)?;

        Some(format!(
            "{{ {} = {}; {} }}",
            helper.result.declare("got"),
            self.call(&helper, 1),
            self.mix_part("got", &helper.result)
        ))
    }

    fn compound(&mut self, outer: Context) -> Node {
        let context = Context { together: outer.together && !self.one_in(3), ..outer };
        let choice = if context.together { self.uniform() } else { self.expr(UINT, 2) };
        match self.random.u32(..9) {
            0 => self.block(format!("if ({choice} & 1) {{"), context, "}"),
            1 => Node::Fixed(vec![
                self.block(format!("if ({choice} & 2) {{"), context, ""),
                self.block("} else {".into(), context, "}"),
            ]),
            2 => self.switch(&choice, context),
            3 => self.goto(&choice, context),
            4 => self.scoped(outer),
            _ => self.repeat(&choice, context),
        }
    }

    fn scoped(&mut self, context: Context) -> Node {
        let (name, ty) = (self.fresh("t"), self.any_type());
        let open = format!("{{ {} = {};", ty.declare(&name), self.initializer(&ty));
        let close = format!("{} }}", self.mix_part(&name, &ty));
        self.scope.variables.push(Variable { name, ty, writable: true });
        let block = self.block(open, context, &close);
        self.scope.variables.pop();
        block
    }

    fn repeat(&mut self, choice: &str, context: Context) -> Node {
        let (i, count) = (
            self.fresh("i"),
            if self.one_in(2) {
                self.random.u32(1..4).to_string()
            } else {
                format!("{choice} % 4")
            },
        );
        let (open, close) = match self.random.u32(..6) {
            0 => (format!("{{ uint {i} = {count}; while ({i}--) {{"), "} }".into()),
            1 => (format!("{{ uint {i} = 0; do {{"), format!("}} while (++{i} < {count}); }}")),
            2 | 3 => (self.steps(&i, &count), "} }".into()),
            _ => (format!("for (uint {i} = 0; {i} < {count}; {i}++) {{"), "}".into()),
        };
        self.scope.variables.push(Variable::fixed(&i, Type::Int(UINT)));
        self.scope.uniform.extend(context.together.then_some(i));
        let block =
            self.block(open, Context { in_loop: Some(context.together), ..context }, &close);
        self.scope.uniform.pop_if(|_| context.together);
        self.scope.variables.pop();
        block
    }

    /// Opens a loop of about `count` passes that starts anywhere, and goes either way in steps of any size.
    fn steps(&mut self, i: &str, count: &str) -> String {
        let (ty, start) =
            self.pick(&[("int", "-7"), ("int", "5"), ("uint", "40"), ("uint", "0x7ffffffc")]);
        let (way, test) = self.pick(&[("+", "<"), ("+", "<="), ("-", ">"), ("-", ">=")]);
        let size = self.pick(&["1", "1", "3", "GROUP % 2 + 2"]);
        let more = self.pick(&["", " && GROUP != 1"]);
        format!(
            "{{ {ty} {i}_step = {size}, {i}_end = {start} {way} (({ty})({count}) * {i}_step - 1);\n\
             for ({ty} {i}_at = {start}; {i}_at {test} {i}_end{more}; {i}_at {way}= {i}_step) {{ uint {i} = {i}_at;"
        )
    }

    fn switch(&mut self, choice: &str, context: Context) -> Node {
        let mut labels = ["case 0:", "case 1: case 4:", "case 2:", "default:"];
        self.random.shuffle(&mut labels);
        let mut parts = vec![Node::Line(format!("switch ({choice} % 5) {{"))];
        for label in &labels[..self.random.usize(2..=4)] {
            let close = self.pick(&["} break;", "} break;", "}"]);
            parts.push(Node::Block(format!("{label} {{"), self.stmts(context, 2), close.into()));
        }
        parts.push(Node::Line("}".into()));
        Node::Fixed(parts)
    }

    fn goto(&mut self, choice: &str, context: Context) -> Node {
        let (label, count) = (self.fresh("label"), self.fresh("n"));
        match self.random.u32(..3) {
            0 => self.block(
                format!("if ({choice} & 1) goto {label};\n{{"),
                context,
                &format!("}}\n{label}:;"),
            ),
            1 => self.block(
                format!("{{ uint {count} = {choice} % 3;\n{label}: {{"),
                context,
                &format!("}} if ({count}--) goto {label}; }}"),
            ),
            // Into the middle of a loop.
            _ => {
                let context = Context { together: false, in_loop: None, ..context };
                let open = format!(
                    "{{ uint {count} = 0; if ({choice} & 1) goto {label};\nfor (; {count} < 2; {count}++) {{ {{"
                );
                Node::Fixed(vec![
                    self.block(open, context, ""),
                    self.block(format!("}} {label}: {{"), context, "} } }"),
                ])
            }
        }
    }
}
