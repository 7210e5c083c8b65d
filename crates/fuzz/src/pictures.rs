//! Kernels that reach a picture as image libraries do: a byte pointer, a row's step and an offset, and
//! then bytes, `vstore`s and casts. A work-item owns one pixel of each row that it takes, which mostly
//! shares its words with its neighbours'.

use crate::program::{Node, Program};

/// The bytes of `src` that may be read on each side of a pixel.
const MARGIN: usize = 32;
/// Each with its size.
#[rustfmt::skip]
const TYPES: [(&str, usize); 12] = [
    ("uchar", 1), ("char", 1), ("ushort", 2), ("short", 2), ("uint", 4), ("ulong", 8),
    ("uchar2", 2), ("uchar4", 4), ("short4", 8), ("uint2", 8), ("uchar16", 16), ("int4", 16),
];
/// Global and local sizes: small; large enough for each kind of gang; and with groups too large for a browser.
const LAUNCHES: [&str; 6] = [
    "global = [96, 12]",
    "global = [1024, 1024]",
    "global = [1024, 1024]",
    "global = [2048, 1024]\nlocal = [16, 16]",
    "global = [1024, 1024]\nlocal = [8, 16]",
    "global = [512, 128]\nlocal = [512, 1]",
];
const HEAD: &str = "\
void put(__global uchar *at, uint value) { if (value & 64) at[0] = value; else at[0] = ~value; }
__kernel void test(__global const uchar *src, int src_step, int src_offset, __global uchar *dst, int dst_step,
                   int dst_offset, __global uchar *marks, int rows, int cols, int two) {
    int x = get_global_id(0), y0 = get_global_id(1) * 2;";

struct Painter {
    random: fastrand::Rng,
    /// The bytes of a pixel, and what each pixel's address is a multiple of.
    pixel: usize,
    align: usize,
}

pub fn pictures(seed: u64) -> Program {
    let mut random = fastrand::Rng::with_seed(seed);
    let pixel: usize = random.choice([1, 1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8, 16]).unwrap_or(1);
    let align = 1 << random.u32(..=pixel.trailing_zeros());
    let mut painter = Painter { random, pixel, align };
    Program { seed, code: painter.kernel(), launch: painter.launch() }
}

impl Painter {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn kernel(&mut self) -> Node {
        let pixel = self.pixel;
        let column = self.pick(&["x", "x", "x", "cols - 1 - x", "x < 2 ? 1 - x : x"]);
        let guard = self.pick(&["if (x < cols) {", "if (x >= cols) return;\n{"]);
        let advance = "from += src_step, to += dst_step";
        let rows = match self.random.u32(..4) {
            0 => format!("for (int y = y0, end = min(rows, y0 + 2); y < end; y++, {advance}) {{"),
            1 => format!("for (int y = y0, end = min(rows, y0 + two); y < end; ++y, {advance}) {{"),
            2 => format!("for (int y = y0, k = 0; k < 2; k++, y++, {advance}) if (y < rows) {{"),
            _ => "int y = y0;\nif (y < rows) {".into(),
        };
        let open = format!(
            "{HEAD}\n{guard}\nint from = mad24(y0, src_step, mad24(x, {pixel}, src_offset));\n\
             int to = y0 * dst_step + ({column}) * {pixel} + dst_offset;\nuint hash = x;\n{rows}\n\
             __global const uchar *in = src + from;\n__global uchar *out = dst + to;"
        );
        let body = (0..self.random.usize(2..6))
            .map(|_| self.stmt(if pixel > 4 { 1 } else { 2 }))
            .collect();
        Node::Block(open, body, "marks[y * cols + x] = hash ^ hash >> 8 ^ hash >> 16;\n}}}".into())
    }

    fn launch(&mut self) -> String {
        let (cols, rows) = (self.random.usize(2..90), self.random.usize(1..12));
        let mut layout = |margin: usize| {
            let [gap, start] = [(); 2].map(|()| self.align * self.pick(&[0, 0, 1, 2, 3, 4]));
            let step = cols * self.pixel + gap;
            (step, margin + start, start + rows * step + 2 * margin)
        };
        let ((src_step, src_offset, src), (dst_step, dst_offset, dst)) =
            (layout(MARGIN), layout(0));
        let buffers = [("src", src), ("dst", dst), ("marks", rows * cols)].map(|(name, len)| {
            let seed = self.random.u16(..);
            format!("{name} = {{ type = \"uchar\", len = {len}, random = {{ seed = {seed} }} }}\n")
        });
        format!(
            "\n[buffers]\n{}\n[[launch]]\n{}\nargs = [\"src\", {src_step}, {src_offset}, \"dst\", {dst_step}, \
             {dst_offset}, \"marks\", {rows}, {cols}, 2]\n",
            buffers.concat(),
            self.pick(&LAUNCHES),
        )
    }

    fn stmt(&mut self, depth: u32) -> Node {
        let (pixel, byte) = (self.pixel, self.random.usize(..self.pixel));
        Node::Line(match self.random.u32(..if depth > 0 { 12 } else { 10 }) {
            0 | 1 => self.every_byte(),
            2 => format!("out[{byte}] = {};", self.value()),
            3 => {
                let (ty, place) = self.cast("", "out", pixel);
                format!("{place} = ({ty})(({})({}));", lane(ty), self.value())
            }
            4 => self.vector_store(),
            5 => format!("put(out + {byte}, {});", self.value()),
            6 => {
                let end = self.pick(&["", " + two - 2"]);
                format!("for (int i = 0; i < {pixel}{end}; i++) out[i] += in[i] ^ hash;")
            }
            7..10 => format!("hash = hash * 31 + {};", self.value()),
            _ => return self.branch(depth - 1),
        })
    }

    fn branch(&mut self, depth: u32) -> Node {
        let condition = self.pick(&["hash & 4", "in[0] > 40", "x != 5", "two == 2", "x % 3 == 0"]);
        let mut side = |open: String| {
            let stmts = (0..self.random.usize(..3)).map(|_| self.stmt(depth)).collect();
            Node::Block(open, stmts, "}".into())
        };
        Node::Fixed(vec![side(format!("if ({condition}) {{")), side("else {".into())])
    }

    fn every_byte(&mut self) -> String {
        let mut bytes: Vec<_> = (0..self.pixel).collect();
        if self.random.bool() {
            self.random.shuffle(&mut bytes);
        }
        let spell = self.pick(&["out[#]", "dst[to + #]"]);
        let store =
            |byte: usize| format!("{} = {};", spell.replace('#', &byte.to_string()), self.value());
        bytes.into_iter().map(store).collect::<Vec<_>>().join("\n")
    }

    fn vector_store(&mut self) -> String {
        let Some((ty, lanes, at)) = self.vector(self.pixel) else { return self.every_byte() };
        let value = format!("vload{lanes}(0, (__global const {ty} *)in + 1) + ({ty})hash");
        format!("vstore{lanes}({value}, 0, (__global {ty} *)(out + {at}));")
    }

    /// A lane's type, a number of lanes and an offset, which fit in `room` bytes.
    fn vector(&mut self, room: usize) -> Option<(&'static str, usize, usize)> {
        let ((ty, size), lanes) = (self.pick(&TYPES[..5]), self.pick(&[2, 3, 3, 4, 4, 8]));
        let spare = room
            .checked_sub(size * lanes)
            .filter(|_| size <= self.align && size * lanes < MARGIN)?;
        Some((ty, lanes, self.random.usize(..=spare / size) * size))
    }

    /// A type, and a place of it that is aligned and within `room` bytes of `pointer`.
    fn cast(&mut self, qualifier: &str, pointer: &str, room: usize) -> (&'static str, String) {
        let fitting: Vec<_> = TYPES.into_iter().filter(|it| it.1 <= self.align).collect();
        let (ty, size) = self.pick(&fitting);
        let index = self.random.usize(..room / size);
        let ty_name = format!("__global {qualifier} {ty} *");
        (
            ty,
            match self.random.u32(..3) {
                0 => format!("(*({ty_name})({pointer} + {}))", index * size),
                1 => format!("(({ty_name}){pointer})[{index}]"),
                _ => format!("(({ty_name})({pointer} - (size_t)two * {size}))[two + {index}]"),
            },
        )
    }

    /// Of type `uint`.
    fn value(&mut self) -> String {
        let near = self.random.isize(-4..8);
        let read = match self.random.u32(..8) {
            0 | 1 => format!("in[{near}]"),
            2 => format!("(in[{near}] + 3 * src[from + {near} + 1] - (char)in[{near} + 2])"),
            3 => format!("out[{}]", self.random.usize(..self.pixel)),
            4 => format!("(hash & 8 ? in[{near}] : in[hash % 7])"),
            5 if let Some((ty, lanes, at)) = self.vector(MARGIN) => {
                let vector = format!("vload{lanes}(0, (__global const {ty} *)(in + {at}))");
                format!("(7u * {vector}.s0 + {vector}.s1 - {vector}.s{})", lanes - 1)
            }
            _ => match self.cast("const", "in", MARGIN) {
                (ty, place) if lane(ty) == ty => place,
                (_, place) => format!("({place}.s0 ^ {place}.s1)"),
            },
        };
        format!("(hash + (uint){read})")
    }
}

fn lane(ty: &str) -> &str {
    ty.trim_end_matches(|letter: char| letter.is_ascii_digit())
}
