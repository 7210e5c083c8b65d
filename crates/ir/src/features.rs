//! What clport has of OpenCL's optional parts. The preprocessor's macros and the driver's answers
//! both come from [`FEATURES`], so a row is added when the thing works on every engine.

/// An extension, or an optional feature of OpenCL C 3.0.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    /// Also the name of its macro.
    pub name: &'static str,
    /// The first `__OPENCL_C_VERSION__` under which the macro is defined.
    pub since: u32,
    /// Major and minor, as `CL_DEVICE_EXTENSIONS_WITH_VERSION` and `CL_DEVICE_OPENCL_C_FEATURES` give it.
    pub version: (u32, u32),
}

const fn extension(name: &'static str) -> Feature {
    Feature { name, since: 100, version: (1, 0) }
}

/// OpenCL C 2.0 has most of them without asking, and its compilers define their macros too.
const fn optional(name: &'static str) -> Feature {
    Feature { name, since: 200, version: (3, 0) }
}

pub const FEATURES: &[Feature] = &[
    extension("cl_khr_3d_image_writes"),
    extension("cl_khr_byte_addressable_store"),
    extension("cl_khr_fp16"),
    extension("cl_khr_fp64"),
    extension("cl_khr_global_int32_base_atomics"),
    extension("cl_khr_global_int32_extended_atomics"),
    extension("cl_khr_int64_base_atomics"),
    extension("cl_khr_int64_extended_atomics"),
    Feature { version: (2, 0), ..extension("cl_khr_integer_dot_product") },
    extension("cl_khr_local_int32_base_atomics"),
    extension("cl_khr_local_int32_extended_atomics"),
    extension("cl_khr_subgroup_ballot"),
    extension("cl_khr_subgroup_clustered_reduce"),
    extension("cl_khr_subgroup_extended_types"),
    extension("cl_khr_subgroup_non_uniform_arithmetic"),
    extension("cl_khr_subgroup_non_uniform_vote"),
    extension("cl_khr_subgroup_rotate"),
    extension("cl_khr_subgroup_shuffle"),
    extension("cl_khr_subgroup_shuffle_relative"),
    extension("cl_khr_subgroups"),
    // Not `cl_intel_subgroups`, though we have its functions: libraries take it for sub-groups of 8.
    extension("cl_intel_required_subgroup_size"),
    optional("__opencl_c_3d_image_writes"),
    optional("__opencl_c_atomic_order_acq_rel"),
    optional("__opencl_c_atomic_order_seq_cst"),
    optional("__opencl_c_atomic_scope_all_devices"),
    optional("__opencl_c_atomic_scope_device"),
    optional("__opencl_c_fp16"),
    optional("__opencl_c_fp64"),
    optional("__opencl_c_generic_address_space"),
    optional("__opencl_c_images"),
    Feature { since: 100, ..optional("__opencl_c_int64") },
    Feature { since: 100, ..optional("__opencl_c_integer_dot_product_input_4x8bit") },
    Feature { since: 100, ..optional("__opencl_c_integer_dot_product_input_4x8bit_packed") },
    optional("__opencl_c_program_scope_global_variables"),
    optional("__opencl_c_read_write_images"),
    optional("__opencl_c_subgroups"),
    optional("__opencl_c_work_group_collective_functions"),
];

impl Feature {
    pub fn named(name: &str) -> Option<&'static Feature> {
        FEATURES.iter().find(|feature| feature.name == name)
    }

    pub fn is_extension(&self) -> bool {
        self.name.starts_with("cl_")
    }
}
