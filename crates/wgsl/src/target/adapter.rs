//! The one place where an adapter becomes a target.

use super::{SubGroups, Target};
use serde::Deserialize;

const NVIDIA: u32 = 0x10de;
/// AMD, Apple and Intel, whose GPUs round a multiply-add once.
const FUSING_VENDORS: [u32; 3] = [0x1002, 0x106b, 0x8086];

#[derive(Clone, Copy)]
enum Driver {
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

/// What an adapter's shaders are compiled for in the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Backend {
    Vulkan,
    Metal,
    /// Direct3D, or whatever a browser has chosen.
    #[default]
    Other,
}

/// An adapter, as wgpu or WebGPU describes it. A browser tells little more than its limits.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Adapter {
    /// Its name or architecture, in any case.
    pub name: String,
    /// The PCI number.
    pub vendor: u32,
    pub backend: Backend,
    pub is_software: bool,
    /// Whether a trial showed it to end a long loop early; `None` if there was none.
    pub cuts_loops: Option<bool>,
    pub int64: bool,
    pub int64_atomics: bool,
    pub float64: bool,
    pub sub_groups: Option<SubGroups>,
    pub float16: bool,
    pub storage_buffers: u32,
    pub group_items: u32,
    pub group_size: [u32; 3],
    pub local_bytes: u32,
    pub groups: u32,
}

impl Adapter {
    /// A GPU with every feature, for which the passes choose the most code of their own.
    pub fn desktop() -> Adapter {
        Adapter {
            vendor: NVIDIA,
            backend: Backend::Vulkan,
            int64: true,
            int64_atomics: true,
            float64: true,
            sub_groups: Some(SubGroups {
                least: 32,
                most: 32,
                goes_by_rows: true,
                is_standard: false,
            }),
            float16: true,
            storage_buffers: 32,
            group_items: 1024,
            group_size: [1024, 1024, 64],
            local_bytes: 48 << 10,
            groups: 65535,
            ..Adapter::default()
        }
    }

    /// What most GPUs give a page that asks for all they have.
    pub fn roomy_browser() -> Adapter {
        Adapter {
            storage_buffers: 8,
            group_items: 1024,
            group_size: [1024, 1024, 64],
            local_bytes: 32 << 10,
            groups: 65535,
            ..Adapter::default()
        }
    }

    fn driver(&self) -> Driver {
        let is_named = |name| self.name.to_lowercase().contains(name);
        match (self.backend, self.cuts_loops) {
            _ if is_named("swiftshader") => Driver::SwiftShader,
            // A browser may leave it unnamed.
            (_, Some(false)) if self.is_software && !is_named("llvmpipe") => Driver::SwiftShader,
            (_, tried) if self.is_software => Driver::Lavapipe { cuts_loops: tried != Some(false) },
            (Backend::Vulkan, _) if self.vendor == NVIDIA => Driver::NvidiaVulkan,
            // Not DX12, which has only `mad` for floats, and is free to split that.
            (Backend::Vulkan | Backend::Metal, _) if FUSING_VENDORS.contains(&self.vendor) => {
                Driver::FusingGpu
            }
            _ => Driver::Unknown,
        }
    }

    pub fn target(&self) -> Target {
        let unknown = Target {
            int64: self.int64,
            int64_atomics: self.int64 && self.int64_atomics,
            float64: self.int64 && self.float64,
            sub_groups: self.sub_groups,
            max_storage_buffers: self.storage_buffers,
            max_group_items: self.group_items,
            max_group_size: self.group_size,
            max_local_bytes: self.local_bytes,
            max_groups: self.groups,
            ..Target::default()
        };
        match self.driver() {
            Driver::Unknown => unknown,
            Driver::NvidiaVulkan => Target {
                fused_fma: true,
                may_be_browser: false,
                precise_exp2: true,
                precise_half: true,
                // Its one barrier instruction orders all memory, for its OpenCL as well.
                orders_stores: true,
                sub_groups: self.sub_groups.map(|it| SubGroups { goes_by_rows: true, ..it }),
                float16: self.float16,
                splits_fma: false,
                misrounds_doubles: false,
                misrounds_uints: false,
                loses_loads: false,
                ..unknown
            },
            Driver::FusingGpu => Target {
                fused_fma: true,
                may_be_browser: false,
                misrounds_doubles: false,
                miscounts_loops: false,
                misfolds_integers: false,
                misrounds_uints: false,
                loses_loads: false,
                ..unknown
            },
            Driver::Lavapipe { cuts_loops } => Target {
                // So old a version also gets the sign of some widened integers wrong.
                int64: self.int64 && !cuts_loops,
                int64_atomics: unknown.int64_atomics && !cuts_loops,
                // It flushes subnormal doubles to zero, which OpenCL forbids.
                float64: false,
                float16: self.float16 && !cuts_loops,
                cuts_loops,
                miscounts_loops: false,
                misfolds_integers: false,
                misrounds_uints: false,
                loses_loads: false,
                ..unknown
            },
            Driver::SwiftShader => Target { float64: false, compiles_slowly: true, ..unknown },
        }
    }
}
