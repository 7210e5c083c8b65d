//! The shape of the launch, and the part of the job that describes it.

use super::Generator;
use super::places::SLICE;
use super::types::{Int, Type};

/// The groups that do any work.
pub const GROUPS: usize = 3;
/// The words of `input`, which nothing writes.
pub const INPUT_WORDS: usize = 64;

/// The size of a group and the number launched: small; too large for a browser; and so many that the
/// compiler tunes for speed.
const SMALL: [([usize; 2], usize); 3] = [([5, 1], GROUPS), ([5, 1], GROUPS), ([3, 2], GROUPS)];
const LARGE: [([usize; 2], usize); 4] =
    [([260, 1], GROUPS), ([13, 20], GROUPS), ([128, 1], 1 << 14), ([32, 4], 1 << 14)];

#[derive(Clone, Copy, Default)]
pub struct Shape {
    local: [usize; 2],
    launched: usize,
    /// The dimension along which the groups lie.
    axis: usize,
    offset: usize,
    /// By how much the last groups fall short of `local`.
    lacking: [usize; 2],
}

impl Shape {
    pub fn group_size(self) -> usize {
        self.local[0] * self.local[1]
    }

    /// `LANE` numbers a work-item in its group, and `ITEM` in the launch. `GROUP_IN_DISGUISE` equals
    /// `GROUP`, but no compiler can tell that it is uniform.
    pub fn macros(self) -> String {
        let Shape { local, axis, offset, .. } = self;
        let global = match offset {
            0 => format!("get_global_id({axis})"),
            _ => format!("(get_global_id({axis}) - get_global_offset({axis}))"),
        };
        let is_even = self.lacking == [0; 2];
        let (first, whole) = match is_even {
            true => ("GROUP * LANES".into(), "get_local_size"),
            false => (format!("GROUP * {}", self.group_size()), "get_enqueued_local_size"),
        };
        let (lanes, lane, item) = match local[1] {
            1 => ("get_local_size(0)", "get_local_id(0)", global.clone()),
            _ => (
                "(get_local_size(0) * get_local_size(1))",
                "(get_local_id(1) * get_local_size(0) + get_local_id(0))",
                format!("({first} + LANE)"),
            ),
        };
        format!(
            "#define LANES {lanes}\n#define LANE {lane}\n#define GROUP get_group_id({axis})\n\
             #define GROUP_IN_DISGUISE ({global} / {whole}({axis}))\n#define ITEM {item}"
        )
    }

    fn sizes(self) -> String {
        let (mut global, mut offset) = (self.local, [0; 2]);
        global[self.axis] *= self.launched;
        let global = [0, 1].map(|d| global[d] - self.lacking[d]);
        offset[self.axis] = self.offset;
        let dimensions = if self.local[1] > 1 { 2 } else { 1 };
        let sizes = [("global", global), ("local", self.local), ("offset", offset)];
        sizes.map(|(key, sizes)| format!("{key} = {:?}\n", &sizes[..dimensions])).concat()
    }
}

/// A kernel parameter, with its argument in the job.
pub struct Parameter {
    pub declaration: String,
    pub argument: String,
}

impl Generator {
    pub fn shape(&mut self) -> Shape {
        let has_small_tiles =
            matches!(self.pointer_types[1].element, Type::Int(int) if int.size() <= 4);
        let (local, launched) =
            if has_small_tiles && !self.one_in(4) { self.pick(&LARGE) } else { self.pick(&SMALL) };
        let axis = if local[1] > 1 { self.random.usize(..2) } else { 0 };
        let offset = if self.one_in(6) { 7 } else { 0 };
        // A group keeps two work-items.
        let lacking = match self.is_modern && self.one_in(2) {
            true => [self.random.usize(..local[0] - 1), self.random.usize(..local[1])],
            false => [0; 2],
        };
        Shape { local, launched, axis, offset, lacking }
    }

    /// Declares a buffer of random bytes with a slice for each work-item.
    pub fn slices_buffer(&mut self, name: &str, element: &Type, items: usize) {
        let is_padded = !matches!(element, Type::Int(int) if int.lanes != 3);
        self.random_buffer(name, "uchar", items * SLICE * self.most_bytes(element));
        // A store leaves padding undefined, so those buffers are judged through the hash alone.
        self.ignored.extend(is_padded.then(|| name.to_owned()));
    }

    pub fn random_buffer(&mut self, name: &str, ty: &str, len: usize) {
        let seed = self.random.u16(..);
        let content = format!("len = {len}, random = {{ seed = {seed} }}");
        self.buffers += &format!("{name} = {{ type = \"{ty}\", {content} }}\n");
    }

    /// A value for a parameter of this type.
    pub fn argument(&mut self, ty: Int) -> String {
        let mut lane = |_| format!("\"{:#x}\"", self.random.u64(..) >> (64 - 8 * ty.bytes));
        let lanes: Vec<_> = (0..ty.lanes).map(&mut lane).collect();
        if ty.lanes > 1 { format!("[{}]", lanes.join(", ")) } else { lanes.concat() }
    }

    pub fn launch(&self, parameters: &[Parameter]) -> String {
        let arguments: Vec<_> = parameters.iter().map(|it| it.argument.as_str()).collect();
        let ignored = self.ignored.iter().map(|name| format!("{name} = {{ ignore = true }}\n"));
        // The second launch finds what the first left in the variables of the program.
        let repeat = if self.is_modern { "repeat = 2\n" } else { "" };
        format!(
            "\n[buffers]\n{}\n[[launch]]\nkernel = \"test\"\n{}{repeat}args = [{}]\n\n[compare]\n{}",
            self.buffers,
            self.shape.sizes(),
            arguments.join(", "),
            ignored.collect::<String>(),
        )
    }
}
