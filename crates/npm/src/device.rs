//! A `GPUDevice`, in the translator's terms.

use clport_wgsl::Target;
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
        Target {
            inverts_divisors: !self.is_software,
            // Any other software adapter may be an old lavapipe.
            cuts_loops: self.is_software && !self.is_swift_shader,
            compiles_slowly: self.is_software,
            max_storage_buffers: self.storage_buffers,
            max_group_items: self.group_items,
            max_group_size: self.group_size,
            max_local_bytes: self.local_bytes,
            max_groups: self.groups,
            ..Target::default()
        }
    }
}
