use clport_source::{Diagnostic, Span};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shader {
    pub wgsl: String,
    pub manifest: Manifest,
    /// In order of line.
    #[serde(skip)]
    pub source_map: Vec<MappedLine>,
    pub warnings: Vec<Diagnostic>,
    /// Every loop is known to end, so a host may turn off its own loop counters.
    pub loops_are_finite: bool,
}

/// Where a line of WGSL came from.
#[derive(Clone, Debug)]
pub struct MappedLine {
    /// Counted from 1.
    pub line: u32,
    pub span: Span,
    /// Why it reads as it does, where that is not obvious.
    pub reason: Option<&'static str>,
}

/// All that a host needs to launch a shader. Every binding is in group 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    pub kernel: String,
    pub entry_point: String,
    /// Its `@workgroup_size`; with `overrides`, their default.
    pub workgroup_size: [u32; 3],
    /// Dispatch the global size divided by this, rounded up. For a shader that was made for a launch, it
    /// may be more than `workgroup_size`, where one invocation stands for several work-items. It differs
    /// from the local size where that is too large for the device, or another shape is faster.
    pub items_per_workgroup: [u32; 3],
    /// Empty when the shader was made for a launch.
    pub overrides: Vec<Override>,
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Override {
    pub name: String,
    pub meaning: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Binding {
    pub binding: u32,
    pub name: String,
    pub access: Access,
    /// The bound buffer is a multiple of 4 bytes, and at least this large.
    pub min_bytes: u32,
    #[serde(flatten)]
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Uniform,
    Read,
    ReadWrite,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "content", rename_all = "snake_case")]
pub enum Content {
    /// The buffer given for this parameter, by position.
    Buffer { parameter: usize },
    /// Several buffers in one, because the device has too few bindings. The host copies them in,
    /// and out again if the access is `ReadWrite`. With no parts, it is scratch space that stands in
    /// for local memory.
    Pool { parts: Vec<PoolPart>, bytes: u64 },
    /// The kernel's large `__constant` tables. The host fills it with these words.
    Tables { words: Vec<u32> },
    /// The variables of the program. The host makes one buffer of so many `bytes` for all its kernels,
    /// which starts with these words and then zeros, and keeps it from one launch to the next.
    Variables { words: Vec<u32>, bytes: u64 },
    /// Arguments passed by value and facts about the launch; see [`Manifest::dispatches`].
    Values { fields: Vec<ValueField> },
    /// Zeroed by the host. Word 0 counts the words that calls asked for, dropped ones too, and word 1
    /// the dropped calls. Records follow: 1 + the format's index, the global id in three words, then
    /// one word for each lane, or two (low first) for a 64-bit one. A zero word ends them.
    Printf,
    /// One word, zeroed by the host, of [`LOOP_BUDGET_SPENT`] and [`LOOP_CUT_SHORT`].
    Status,
}

pub const LOOP_BUDGET_SPENT: u32 = 1;
pub const LOOP_CUT_SHORT: u32 = 2;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PoolPart {
    pub parameter: usize,
    pub offset: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ValueField {
    pub name: String,
    pub offset: u32,
    #[serde(flatten)]
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "value", rename_all = "snake_case")]
pub enum Value {
    /// An argument's bytes, as C lays them out.
    Argument { parameter: usize, bytes: u32 },
    /// An argument of 8- or 16-bit lanes, each extended to 32 bits.
    Widened { parameter: usize, lanes: u32, lane_bytes: u32, signed: bool },
    /// Three words.
    GlobalOffset,
    /// Three words: the group that this dispatch starts at, when a launch needs several.
    FirstGroup,
    /// Three words: the groups of the whole launch.
    NumGroups,
    /// Three words: the global id of this dispatch's first work-item. This, `ItemsLeft` and `Start` are only in
    /// a [`Recipe`](crate::recipe::Recipe) for many launches.
    FirstItem,
    /// Three words: the global size, less the work-items before this dispatch's first.
    ItemsLeft,
    /// Three words.
    GlobalSize,
    /// One word: where a parameter's buffer starts in its binding, in `unit`s of bytes. All ones for null.
    Start { parameter: usize, unit: u32 },
    /// One word: the number of dimensions.
    WorkDim,
    /// One word, always 0. The driver cannot know that, and so cannot reassociate across it.
    Zero,
}
