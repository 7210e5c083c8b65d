//! A `GPUDevice`, in the translator's terms.

use clport_wgsl::{Adapter, Driver, Target};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Device {
    is_software: bool,
    is_swift_shader: bool,
    storage_buffers: u32,
    group_items: u32,
    group_size: [u32; 3],
    local_bytes: u32,
    groups: u32,
}

impl Device {
    pub fn target(&self) -> Target {
        let driver = match (self.is_software, self.is_swift_shader) {
            (false, _) => Driver::Unknown,
            (true, true) => Driver::SwiftShader,
            // Any other software adapter may be an old lavapipe.
            (true, false) => Driver::Lavapipe { cuts_loops: true },
        };
        let Device { storage_buffers, group_items, group_size, local_bytes, groups, .. } = *self;
        let (int64, float64) = (false, false);
        Adapter {
            driver,
            int64,
            float64,
            storage_buffers,
            group_items,
            group_size,
            local_bytes,
            groups,
        }
        .target()
    }
}
