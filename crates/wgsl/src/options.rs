use crate::Target;

const LARGE_LAUNCH_ITEMS: u128 = 1 << 16;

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
    /// A multiple of `local`.
    pub global: [u32; 3],
    pub local: [u32; 3],
    pub offset: [u32; 3],
    /// One for each parameter of the kernel.
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// A buffer, or an image with its header. Arguments with one `id` are one buffer.
    Buffer {
        id: u32,
        bytes: u64,
        /// An image's channel order and type, if the shader may rely on them.
        format: Option<[u32; 2]>,
    },
    Null,
    Local {
        bytes: u32,
    },
    /// A scalar, vector, struct or sampler. Its value is not part of the shader.
    Value,
}

impl Launch {
    pub fn groups(&self) -> [u32; 3] {
        [0, 1, 2].map(|d| self.global[d] / self.local[d].max(1))
    }

    pub(crate) fn work_items(&self) -> u128 {
        self.global.iter().copied().map(u128::from).product()
    }
}
