//! Makes a program from a seed: records, helper functions, and a kernel that hashes all its state.

mod atomics;
mod exprs;
mod kernel;
mod launch;
mod memory;
mod places;
mod stmts;
mod together;
mod types;

use crate::program::{Node, Program};
use launch::Shape;
use places::{Pointer, PointerType, SLICE, Variable};
use stmts::Context;
use types::{Int, Record, Type, UINT};

#[derive(Default)]
pub struct Generator {
    random: fastrand::Rng,
    /// What this program may use. With everything in each, the typed forms of memory would never occur.
    uses_long: bool,
    puns: bool,
    /// It is OpenCL C 3.0, which few native drivers have all of.
    is_modern: bool,
    /// Only a light kernel is tuned for speed in every way.
    is_light: bool,
    shape: Shape,
    /// The lines of the job's `[buffers]`, and the names of those that are not compared.
    buffers: String,
    ignored: Vec<String>,
    records: Vec<Record>,
    /// `__constant` arrays, which every function sees.
    tables: Vec<Variable>,
    pointer_types: Vec<PointerType>,
    helpers: Vec<Helper>,
    scope: Scope,
    names: u32,
}

#[derive(Clone)]
struct Helper {
    name: String,
    result: Type,
    values: Vec<Type>,
    pointers: Vec<PointerType>,
    has_barrier: bool,
}

#[derive(Default)]
struct Scope {
    in_kernel: bool,
    variables: Vec<Variable>,
    pointers: Vec<Pointer>,
    /// Those of the pointers that neighbours have their own slices beside.
    shared: Vec<Pointer>,
    /// Loop counters that the whole group agrees on.
    uniform: Vec<String>,
    /// The statements that leave the function.
    exit: String,
}

/// In OpenCL C 1.2.
pub fn generate(seed: u64) -> Program {
    program(seed, false)
}

/// With the optional features of OpenCL C 3.0.
pub fn modern(seed: u64) -> Program {
    program(seed, true)
}

fn program(seed: u64, is_modern: bool) -> Program {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut generator = Generator {
        uses_long: random.u32(..3) == 0,
        puns: random.bool(),
        is_light: random.u32(..3) == 0,
        is_modern,
        random,
        ..Generator::default()
    };
    let aliases = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"];
    let aliases = aliases
        .map(|name| Node::Line(format!("typedef {name} __attribute__((may_alias)) any_{name};")));
    let mut parts: Vec<_> = aliases.into_iter().filter(|_| generator.puns).collect();
    let enable = |kind| format!("#pragma OPENCL EXTENSION cl_khr_int64_{kind}_atomics : enable");
    parts.extend(["base", "extended"].map(|kind| Node::Line(enable(kind))));
    parts.extend((0..generator.random.u32(..3)).map(|_| Node::Line(generator.record())));
    let read_only = generator.pick(&[None, Some("__constant"), Some("const __global")]);
    for space in ["__global", "__local", "__private"].into_iter().chain(read_only) {
        // A generic pointer can choose only among slices of one type.
        let same = generator.pointer_types.first().map(|first| first.element.clone());
        let same = same.filter(|_| is_modern && !generator.one_in(4));
        let element = same.unwrap_or_else(|| generator.value_type());
        parts.extend((space == "__constant").then(|| Node::Line(generator.table(&element))));
        generator.pointer_types.push(PointerType { space, element });
    }
    generator.shape = generator.shape();
    parts.push(Node::Line(generator.shape.macros()));
    let helpers = generator.random.u32(..if generator.is_light { 2 } else { 4 });
    parts.extend((0..helpers).map(|_| generator.helper()));
    let (kernel, launch) = generator.kernel();
    parts.push(kernel);
    Program { seed, code: Node::Fixed(parts), launch }
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// A statement that stirs a lane of `value` into the function's `hash`.
    fn mix(&mut self, value: &str, ty: Int) -> String {
        let lane = if ty.lanes > 1 {
            format!("({value}).s{:x}", self.random.usize(..ty.lanes))
        } else {
            value.into()
        };
        let high = if ty.bytes == 8 { format!(" + (uint)({lane} >> 32)") } else { String::new() };
        format!("hash = hash * 31 + (uint){lane}{high};")
    }

    /// As [`Self::mix`], for any one integer in an object.
    fn mix_part(&mut self, object: &str, ty: &Type) -> String {
        let (leaf, int) = self.pick(&self.leaves(object, ty));
        self.mix(&leaf, int)
    }

    /// Adds a `__constant` array, and gives its declaration.
    fn table(&mut self, element: &Type) -> String {
        let of_len = |len| Type::Array(Box::new(element.clone()), len);
        let (name, values) =
            (self.fresh("table"), self.initializer_of(&of_len(SLICE), Self::constant));
        self.tables.push(Variable::fixed(&name, of_len(SLICE)));
        // A large table is kept in another way than a small one.
        let len = self.pick(&[SLICE, SLICE + 4096 / self.most_bytes(element)]);
        format!("__constant {} = {values};", of_len(len).declare(&name))
    }

    /// Declares `hash`, some variables, and pointers in each kind of place.
    fn locals(&mut self) -> Vec<String> {
        let mut lines = vec![format!("uint hash = {};", self.expr(UINT, 0))];
        for _ in 0..self.random.u32(1..4) {
            let (name, ty) = (self.fresh("v"), self.any_type());
            lines.push(format!("{} = {};", ty.declare(&name), self.initializer(&ty)));
            self.scope.variables.push(Variable { name, ty, writable: true });
        }
        for _ in 0..self.random.usize(..=self.scope.pointers.len().min(2)) {
            let (name, ty) = (self.fresh("p"), self.pick(&self.scope.pointers.clone()).ty);
            let ty = self.perhaps_generic(ty);
            let [first, second] = [(); 2].map(|_| self.pointer(&ty, 1));
            let (declaration, text) = match self.random.u32(..5) {
                0 => (
                    format!("{} = {{ {first}, {second} }};", ty.declare(&format!("{name}[2]"))),
                    format!("{name}[LANE & 1]"),
                ),
                1 => (
                    format!("struct {{ char c; {}; }} {name} = {{ 1, {first} }};", ty.declare("p")),
                    format!("{name}.p"),
                ),
                _ => (format!("{} = {first};", ty.declare(&name)), name),
            };
            lines.push(declaration);
            self.scope.pointers.push(Pointer { text, ty, assignable: true });
        }
        lines
    }

    fn helper(&mut self) -> Node {
        let helper = Helper {
            name: self.fresh("helper"),
            result: self.value_type(),
            values: (0..self.random.u32(1..3)).map(|_| self.value_type()).collect(),
            pointers: (0..self.random.u32(..3))
                .map(|_| {
                    let ty = self.pick(&self.pointer_types.clone());
                    self.perhaps_generic(ty)
                })
                .collect(),
            has_barrier: self.one_in(3),
        };
        self.scope = Scope { variables: self.tables.clone(), ..Scope::default() };
        let mut params = Vec::new();
        for ty in helper.values.clone() {
            let name = self.fresh("a");
            params.push(ty.declare(&name));
            self.scope.variables.push(Variable { name, ty, writable: true });
        }
        for ty in helper.pointers.clone() {
            let text = self.fresh("q");
            params.push(ty.declare(&text));
            self.scope.pointers.push(Pointer { text, ty, assignable: true });
        }
        params.extend(helper.has_barrier.then(|| "__local uint *board".into()));
        let signature = helper.result.declare(&format!("{}({})", helper.name, params.join(", ")));
        let open = format!("{signature} {{\n{}", self.locals().join("\n"));
        let (leaf, ty) = self.pick(&self.leaves("result", &helper.result));
        let (result, hash) = (self.value(&helper.result, 1), self.converted("hash", UINT, ty));
        self.scope.exit = format!(
            "{} = {result}; {leaf} ^= {hash}; return result;",
            helper.result.declare("result")
        );
        let context = Context {
            depth: 2,
            together: helper.has_barrier,
            in_loop: None,
            may_return: Some(helper.has_barrier),
        };
        let body = self.stmts(context, 4);
        self.helpers.push(helper);
        Node::Block(open, body, format!("{}\n}}", self.scope.exit))
    }

    /// A helper that `allowed` takes, and that this scope has the pointers for.
    fn callable(&mut self, allowed: impl Fn(&Helper) -> bool) -> Option<Helper> {
        let has =
            |ty: &PointerType| self.scope.pointers.iter().any(|pointer| ty.takes(&pointer.ty));
        let helpers =
            self.helpers.iter().filter(|helper| allowed(helper) && helper.pointers.iter().all(has));
        self.random.choice(helpers.cloned().collect::<Vec<_>>())
    }

    fn call(&mut self, helper: &Helper, depth: u32) -> String {
        let mut arguments: Vec<_> = helper.values.iter().map(|ty| self.value(ty, depth)).collect();
        arguments.extend(helper.pointers.iter().map(|ty| self.pointer(ty, depth)));
        arguments.extend(helper.has_barrier.then(|| "board".into()));
        format!("{}({})", helper.name, arguments.join(", "))
    }
}
