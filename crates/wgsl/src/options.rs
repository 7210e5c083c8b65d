use clport_ir::Scalar;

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

/// A device's features and limits. The default is what every browser has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub int64: bool,
    /// Used only together with `int64`, without which a `double`'s bits cannot be reached.
    pub float64: bool,
    /// WGSL's `fma` is known to round once.
    pub fused_fma: bool,
    /// WGSL's `exp2` is known to be within 2 ULP for every argument.
    pub precise_exp2: bool,
    /// WGSL's packed halves are known to round to nearest even, and to keep subnormals and infinities.
    pub precise_half: bool,
    /// It may divide by multiplying with an inverse, which is flushed to zero for a huge divisor.
    pub inverts_divisors: bool,
    /// The driver's optimiser is known to get some integer expressions wrong.
    pub misfolds_integers: bool,
    /// The driver may end a long loop early, so the shader must check and set the status word.
    pub cuts_loops: bool,
    /// The driver takes minutes over code that others compile in a second, so it is kept short.
    pub compiles_slowly: bool,
    pub max_storage_buffers: u32,
    pub max_group_items: u32,
    pub max_group_size: [u32; 3],
    pub max_local_bytes: u32,
    pub max_groups: u32,
}

impl Default for Target {
    fn default() -> Self {
        Target {
            int64: false,
            float64: false,
            fused_fma: false,
            precise_exp2: false,
            precise_half: false,
            inverts_divisors: false,
            misfolds_integers: false,
            cuts_loops: false,
            compiles_slowly: false,
            max_storage_buffers: 8,
            max_group_items: 256,
            max_group_size: [256, 256, 64],
            max_local_bytes: 16384,
            max_groups: 65535,
        }
    }
}

impl Target {
    /// Whether the device has no arithmetic for it, even at another width.
    pub(crate) fn emulates(&self, scalar: Scalar) -> bool {
        match scalar {
            Scalar::F16 => true,
            Scalar::F64 => !(self.float64 && self.int64),
            Scalar::I64 | Scalar::U64 => !self.int64,
            _ => false,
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
}
