//! Kernels of a few short formulas over awkward values. A driver knows such formulas by their shape
//! and rewrites them, which it seldom gets to do in the tangle of a whole generated program.

mod detours;
mod numbers;
mod patterns;

use crate::program::{Node, Program};
use numbers::{Kind, Number};
use std::collections::HashMap;

const ITEMS: usize = 128;
const FORMULAS: usize = 8;
/// Few, so that one often occurs twice in a formula.
const VARIABLES_PER_TYPE: usize = 2;
const IDS: [&str; 4] =
    ["get_global_id(0)", "get_global_id(0)", "get_global_size(0)", "get_global_linear_id()"];

struct Writer {
    random: fastrand::Rng,
    types: Vec<Number>,
    /// The formula that is being written, and the statements that must come before it.
    row: usize,
    detours: Vec<String>,
}

pub fn formulas(seed: u64) -> Program {
    let mut random = fastrand::Rng::with_seed(seed);
    // A width is listed as often as it should be chosen.
    let integers = &[8, 16, 32, 32, 64, 64][..if random.bool() { 4 } else { 6 }];
    let floats = &[32, 32, 32, 64, 64, 64][..if random.u32(..4) > 0 { 3 } else { 6 }];
    let both_signs = |&bits| [Kind::Signed, Kind::Unsigned].map(|kind| Number { kind, bits });
    let floats = floats.iter().map(|&bits| Number { kind: Kind::Float, bits });
    let types = integers.iter().flat_map(both_signs).chain(floats).collect();
    let mut writer = Writer { random, types, row: 0, detours: Vec::new() };
    let mut stored: Vec<_> = writer.types.iter().map(|ty| ty.stored()).collect();
    stored.dedup();
    let statements = (0..FORMULAS).map(|row| writer.statement(row)).collect();
    let mut helpers: Vec<_> = writer.types.iter().copied().map(detours::helpers).collect();
    helpers.sort();
    helpers.dedup();
    let code = Node::Block(helpers.concat() + &head(&stored), statements, "}".into());
    Program { seed, code, launch: writer.launch(&stored) }
}

/// Each type has a buffer to read its variables from, and one with a row for each formula.
fn head(stored: &[Number]) -> String {
    let buffers = |ty| format!("__global const {ty} *{ty}_in, __global {ty} *{ty}_out");
    let buffers: Vec<_> = stored.iter().map(buffers).collect();
    let mut text = format!("__kernel void test({}) {{\n", buffers.join(", "));
    text += "    uint item = get_global_id(0);\n";
    for ty in stored {
        for at in 0..VARIABLES_PER_TYPE {
            text += &format!("    {ty} {ty}_{at} = {ty}_in[{VARIABLES_PER_TYPE} * item + {at}];\n");
        }
    }
    text
}

impl Writer {
    fn launch(&mut self, stored: &[Number]) -> String {
        let (mut buffers, mut compared, mut arguments) = (String::new(), String::new(), Vec::new());
        for ty in stored {
            let values = (0..VARIABLES_PER_TYPE * ITEMS).map(|_| ty.listed(&mut self.random));
            let (values, len) = (Vec::from_iter(values).join(", "), FORMULAS * ITEMS);
            buffers += &format!("{ty}_in = {{ type = \"{ty}\", values = [{values}] }}\n");
            buffers += &format!("{ty}_out = {{ type = \"{ty}\", len = {len} }}\n");
            compared += &format!("{ty}_out = {{ ulp = 0 }}\n");
            arguments.extend([format!("{ty}_in"), format!("{ty}_out")]);
        }
        format!(
            "\n[buffers]\n{buffers}\n[[launch]]\nkernel = \"test\"\nglobal = [{ITEMS}]\n\
             args = {arguments:?}\n\n[compare]\n{compared}"
        )
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn any_type(&mut self, wanted: impl Fn(Kind) -> bool) -> Number {
        self.pick(&Vec::from_iter(self.types.iter().copied().filter(|ty| wanted(ty.kind))))
    }

    fn statement(&mut self, row: usize) -> Node {
        let (ty, depth) = (self.any_type(|_| true), self.random.u32(1..=3));
        self.row = row;
        // A chain takes one level to start.
        let value = self.expr(ty, depth + u32::from(ty.kind == Kind::Float));
        let detours = std::mem::take(&mut self.detours).join("\n  ");
        Node::Line(format!("{{ {detours}\n  {} = {value}; }}", self.result(ty)))
    }

    /// Of exactly the type `ty`, and bracketed.
    fn expr(&mut self, ty: Number, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let pattern =
            self.pick(if ty.kind == Kind::Float { patterns::FLOATS } else { patterns::INTEGERS });
        format!("(({ty})({}))", self.fill(pattern, ty, depth))
    }

    fn chain(&mut self, ty: Number, depth: u32) -> String {
        let pattern = self.pick(patterns::CHAINS);
        match depth.checked_sub(1) {
            Some(depth) => format!("(({ty})({}))", self.fill(pattern, ty, depth)),
            None => self.leaf(ty),
        }
    }

    /// The name of a variable that then holds `value`.
    fn detour(&mut self, ty: Number, value: &str) -> String {
        let name = format!("kept{}", self.detours.len());
        let text = self.pick(detours::DETOURS).replace("$T", &ty.to_string()).replace("$r", &name);
        self.detours.push(text.replace("$m", &self.result(ty)).replace("$a", value));
        name
    }

    fn result(&self, ty: Number) -> String {
        format!("{}_out[{} + item]", ty.stored(), self.row * ITEMS)
    }

    fn leaf(&mut self, ty: Number) -> String {
        if self.random.u32(..5) == 0 {
            return ty.constant(&mut self.random);
        }
        format!("(({ty}){}_{})", ty.stored(), self.random.usize(..VARIABLES_PER_TYPE))
    }

    fn condition(&mut self, depth: u32) -> String {
        let ty = self.any_type(|_| true);
        let is_special = ty.kind == Kind::Float && self.random.u32(..3) == 0;
        let pattern =
            self.pick(if is_special { patterns::FLOAT_CONDITIONS } else { patterns::CONDITIONS });
        format!("({})", self.fill(pattern, ty, depth))
    }

    fn fill(&mut self, pattern: &str, ty: Number, depth: u32) -> String {
        let (mut pieces, mut chosen) = (pattern.split('$'), HashMap::new());
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (letter, rest) in pieces.map(|piece| piece.split_at(1)) {
            text += chosen.entry(letter).or_insert_with(|| self.choose(letter, ty, depth));
            text += rest;
        }
        text
    }

    fn choose(&mut self, letter: &str, ty: Number, depth: u32) -> String {
        let less = self.random.u32(..=depth.min(1));
        match letter {
            "a" => self.expr(ty, depth),
            "b" => self.expr(ty, depth - less),
            "e" => self.chain(ty, depth),
            "g" => self.chain(ty, depth - less),
            "s" | "t" => match self.chain(ty, depth) {
                chain if chain.contains('*') || self.random.bool() => self.detour(ty, &chain),
                chain => chain,
            },
            "v" | "w" => {
                let value = self.expr(ty, depth);
                self.detour(ty, &value)
            }
            "h" => self.pick(&IDS).into(),
            "x" | "y" | "z" => self.leaf(ty),
            "k" => ty.constant(&mut self.random),
            "n" => {
                let any = self.random.u32(..ty.bits);
                self.pick(&[any, 1, ty.bits / 2, ty.bits / 2 - 1, ty.bits - 1]).to_string()
            }
            "c" | "d" => self.condition(depth - less),
            "i" | "f" => {
                let other = self.any_type(|kind| (kind == Kind::Float) == (letter == "f"));
                self.expr(other, depth)
            }
            "T" => ty.to_string(),
            "U" => ty.stored().to_string(),
            "r" => self.pick(&["", "_rte", "_rtz", "_rtp", "_rtn"]).into(),
            "o" => self.pick(&["<", "<=", ">", ">=", "==", "!="]).into(),
            _ => unreachable!("`patterns` explains every letter"),
        }
    }
}
