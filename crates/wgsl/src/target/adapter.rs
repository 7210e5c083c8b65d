//! The one place where an adapter becomes a target.

use super::Target;

/// What is known of an adapter's driver. A browser tells only whether it is a software one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    Unknown,
    NvidiaVulkan,
    /// A GPU of AMD, Apple or Intel, under Vulkan or Metal.
    FusingGpu,
    /// Old versions end all loops after 65,535 passes, and report no error.
    Lavapipe {
        cuts_loops: bool,
    },
    SwiftShader,
}

/// An adapter, as wgpu or WebGPU describes it.
#[derive(Clone, Copy, Debug)]
pub struct Adapter {
    pub driver: Driver,
    pub int64: bool,
    pub float64: bool,
    pub storage_buffers: u32,
    pub group_items: u32,
    pub group_size: [u32; 3],
    pub local_bytes: u32,
    pub groups: u32,
}

impl Adapter {
    pub fn target(&self) -> Target {
        let unknown = Target {
            int64: self.int64,
            float64: self.int64 && self.float64,
            max_storage_buffers: self.storage_buffers,
            max_group_items: self.group_items,
            max_group_size: self.group_size,
            max_local_bytes: self.local_bytes,
            max_groups: self.groups,
            ..Target::default()
        };
        match self.driver {
            Driver::Unknown => unknown,
            Driver::NvidiaVulkan => Target {
                fused_fma: true,
                precise_exp2: true,
                precise_half: true,
                splits_fma: false,
                misrounds_doubles: false,
                misrounds_uints: false,
                loses_loads: false,
                ..unknown
            },
            Driver::FusingGpu => Target {
                fused_fma: true,
                misrounds_doubles: false,
                misfolds_integers: false,
                misrounds_uints: false,
                loses_loads: false,
                ..unknown
            },
            Driver::Lavapipe { cuts_loops } => Target {
                // So old a version also gets the sign of some widened integers wrong.
                int64: self.int64 && !cuts_loops,
                // It flushes subnormal doubles to zero, which OpenCL forbids.
                float64: false,
                cuts_loops,
                misfolds_integers: false,
                misrounds_uints: false,
                loses_loads: false,
                ..unknown
            },
            Driver::SwiftShader => Target { float64: false, compiles_slowly: true, ..unknown },
        }
    }
}
