//! What a shader is made for: a device's features, its limits and its driver's quirks.

mod adapter;
mod quirks;

pub use adapter::{Adapter, Backend};
pub use quirks::{WORKAROUNDS, Workaround};

use clport_ir::Scalar;
use serde::Deserialize;

/// The default is a browser: no features, the limits that WebGPU promises, and every quirk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    // Features.
    pub int64: bool,
    /// Every atomic operation, in buffers and in local memory. Used only together with `int64`.
    pub int64_atomics: bool,
    /// Used only together with `int64`, without which a `double`'s bits cannot be reached.
    pub float64: bool,
    /// WGSL's `fma` is known to round once.
    pub fused_fma: bool,
    /// It is not, but the runner tries it, and tells the shader by an `override`.
    pub tries_fma: bool,
    /// WGSL's `exp2` is known to be within 2 ULP for every argument.
    pub precise_exp2: bool,
    /// WGSL's packed halves are known to round to nearest even, and to keep subnormals and infinities.
    pub precise_half: bool,
    /// A `workgroupBarrier` is known to keep the group's stores to buffers in order too. wgpu's `storageBarrier`
    /// waits for the whole device.
    pub orders_stores: bool,
    pub sub_groups: Option<SubGroups>,
    /// It has `f16`, and its arithmetic on that is known to do the same, and to keep NaNs.
    pub float16: bool,

    // Limits.
    pub max_storage_buffers: u32,
    pub max_group_items: u32,
    pub max_group_size: [u32; 3],
    pub max_local_bytes: u32,
    pub max_groups: u32,
    /// The driver may end a long loop early, so the shader must check and set the status word.
    pub cuts_loops: bool,
    /// The driver takes minutes over code that others compile in a second, so it is kept short.
    pub compiles_slowly: bool,
    /// A browser's compiler may come before the driver, and make some plain code slow.
    pub may_be_browser: bool,

    // Quirks. Each is a row of `WORKAROUNDS`, which says what is done about it.
    /// It treats floats as real numbers: it regroups them, and loses NaNs.
    pub rewrites_floats: bool,
    /// It takes an `fma` apart, and regroups the parts.
    pub splits_fma: bool,
    /// It divides by multiplying with an inverse, which is flushed to zero for a huge divisor.
    pub inverts_divisors: bool,
    /// It gets `trunc` and `round` of a `double` wrong.
    pub misrounds_doubles: bool,
    /// It does not round every `u32` to the nearest `f32`.
    pub misrounds_uints: bool,
    /// It loses lanes of a quotient of integer vectors.
    pub loses_quotient_lanes: bool,
    /// It miscounts the passes of a loop whose step would take an unsigned counter out of its range.
    pub miscounts_loops: bool,
    /// It gets some expressions of native 64-bit integers wrong.
    pub misfolds_integers: bool,
    /// It loses what a loop loaded in its last pass, unless the runner keeps loop counters on.
    pub loses_loads: bool,
}

/// A device's own sub-groups. It takes those of a group of one dimension in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct SubGroups {
    /// The sizes that its driver may choose.
    pub least: u32,
    pub most: u32,
    /// It is known to do the same with any group, row by row. Others may cut it into tiles.
    #[serde(skip)]
    pub goes_by_rows: bool,
    /// Its compiler wants `enable subgroups`, as WGSL does. naga refuses that, and a runner of
    /// recipes adds it itself.
    #[serde(skip)]
    pub is_standard: bool,
}

impl SubGroups {
    /// Of any device whose own can hold a kernel's, for a runner that will ask it first.
    pub fn at_least(size: u32) -> SubGroups {
        SubGroups { least: size, most: 128, goes_by_rows: false, is_standard: false }
    }
}

impl Default for Target {
    fn default() -> Self {
        Target {
            int64: false,
            int64_atomics: false,
            float64: false,
            fused_fma: false,
            tries_fma: false,
            precise_exp2: false,
            precise_half: false,
            orders_stores: false,
            sub_groups: None,
            float16: false,
            max_storage_buffers: 8,
            max_group_items: 256,
            max_group_size: [256, 256, 64],
            max_local_bytes: 16384,
            max_groups: 65535,
            cuts_loops: false,
            compiles_slowly: false,
            may_be_browser: true,
            rewrites_floats: true,
            splits_fma: true,
            inverts_divisors: true,
            misrounds_doubles: true,
            misrounds_uints: true,
            loses_quotient_lanes: true,
            miscounts_loops: true,
            misfolds_integers: true,
            loses_loads: true,
        }
    }
}

impl Target {
    /// What a browser would make of this device: its limits, no features and every quirk.
    pub fn portable(self) -> Target {
        let Target {
            max_storage_buffers, max_group_items, max_group_size, max_local_bytes, ..
        } = self;
        Target {
            max_storage_buffers,
            max_group_items,
            max_group_size,
            max_local_bytes,
            ..self.shipped()
        }
    }

    /// As [`Self::portable`], with no more room than every browser has.
    pub fn shipped(self) -> Target {
        let Target { max_groups, cuts_loops, compiles_slowly, .. } = self;
        Target { max_groups, cuts_loops, compiles_slowly, ..Target::default() }
    }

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
