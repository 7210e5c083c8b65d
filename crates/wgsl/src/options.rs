use crate::Target;
use clport_ir::image::HEADER_BYTES;
use clport_runtime::{Image, WorkSize};

pub(crate) const LARGE_LAUNCH_ITEMS: u128 = 1 << 16;

/// What a shader is made for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub target: Target,
    /// With none, sizes are `override`s and the shader's header says what else it assumes.
    pub launch: Option<Launch>,
    /// Prefer the faster form to the more readable one.
    pub optimize: bool,
    /// Ends each work-item's loops after this many passes in all, and says so in the status word.
    /// For hosts that cannot stop a shader.
    pub loop_budget: Option<u32>,
}

/// How much code may grow for speed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Effort {
    Plain,
    Fast,
    /// The launch is so large that longer code, and the time to compile it, pay for themselves.
    Tuned,
}

impl Options {
    pub(crate) fn effort(&self) -> Effort {
        let is_large = self.launch.as_ref().is_some_and(|it| it.work_items() >= LARGE_LAUNCH_ITEMS);
        match self.optimize {
            true if is_large && !self.target.compiles_slowly => Effort::Tuned,
            true => Effort::Fast,
            false => Effort::Plain,
        }
    }
}

/// The shape of one launch. Unused dimensions have size 1 and offset 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Launch {
    pub dimensions: u32,
    /// A multiple of `local`, unless the kernel takes remainders.
    pub global: [u32; 3],
    pub local: [u32; 3],
    pub offset: [u32; 3],
    /// One for each parameter of the kernel.
    pub arguments: Vec<Argument>,
}

/// An argument's value is no part of a shader.
pub type Argument = clport_runtime::Argument<Memory, ()>;

/// A buffer, or an image with its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    /// Arguments with one `id` are one buffer.
    pub id: u32,
    pub bytes: u64,
    /// An image's channel order and type, if the shader may rely on them.
    pub format: Option<[u32; 2]>,
}

impl Launch {
    /// `describe` gives a buffer's bytes, with no header, and its format if it is an image that
    /// clport keeps. Which buffer it is does not matter, but only which are the same.
    pub fn new<B: PartialEq, V>(
        WorkSize { dimensions, global, local, offset }: WorkSize,
        arguments: &[clport_runtime::Argument<B, V>],
        describe: impl Fn(&B) -> (u64, Option<Image>),
    ) -> Launch {
        let memory = |buffer: &B| {
            let (bytes, image) = describe(buffer);
            Memory {
                id: arguments.iter().take_while(|it| it.buffer() != Some(buffer)).count() as u32,
                bytes: bytes + image.map_or(0, |_| HEADER_BYTES as u64),
                format: image.map(|image| [image.order, image.channel]),
            }
        };
        let arguments = arguments.iter().map(|argument| argument.shape(memory)).collect();
        Launch { dimensions, global, local, offset, arguments }
    }

    pub fn groups(&self) -> [u32; 3] {
        [0, 1, 2].map(|d| self.global[d].div_ceil(self.local[d].max(1)))
    }

    /// With a smaller last group counted as a whole one, as the device runs it.
    pub(crate) fn work_items(&self) -> u128 {
        self.groups().into_iter().chain(self.local).map(u128::from).product()
    }
}
