//! What the device says of itself.

use super::{PROFILE, VERSION, version, versioned};
use crate::fault::{Fault, Result};
use crate::info::Info;
use crate::memory::image_limits;
use crate::parameters::Question;
use crate::{Call, Handle, cl, queue};
use clport_ir::features::{FEATURES, Feature};
use clport_ir::sub_group;
use clport_runtime::{Abilities, PLATFORM_NAME};

/// On an adapter with smaller groups, one invocation stands for several work-items.
pub(crate) const MOST_GROUP_ITEMS: u64 = 1024;
pub(crate) const MOST_GROUP_SIZE: [u64; 3] = [1024, 1024, 64];
/// In bytes: that of a `long16`.
pub(crate) const BASE_ALIGN: u64 = 128;
/// WebGPU does not say how large a device is. Hosts size their launches by this.
const COMPUTE_UNITS: u32 = 32;
/// Nor does it say how much memory there is. This is the least that OpenCL allows.
const LARGEST_BUFFERS_IN_MEMORY: u64 = 4;

/// As their own drivers name them. Libraries choose their tiles by the maker of the hardware.
const VENDORS: [(u32, &str); 3] = [
    (0x1002, "Advanced Micro Devices, Inc."),
    (0x10de, "NVIDIA Corporation"),
    (0x8086, "Intel(R) Corporation"),
];
/// Every order and scope. With no shared virtual memory, that of all devices is that of this one.
const ATOMICS: u64 = cl::DEVICE_ATOMIC_ORDER_RELAXED
    | cl::DEVICE_ATOMIC_ORDER_ACQ_REL
    | cl::DEVICE_ATOMIC_ORDER_SEQ_CST
    | cl::DEVICE_ATOMIC_SCOPE_WORK_GROUP
    | cl::DEVICE_ATOMIC_SCOPE_DEVICE
    | cl::DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
/// The questions of `cl_khr_integer_dot_product`.
const DOT_PRODUCT_CAPABILITIES: u32 = 0x1073;
const VECTOR_DOT_ACCELERATION: u32 = 0x1074;
const PACKED_DOT_ACCELERATION: u32 = 0x1075;
/// The questions that ask whether the language has a feature.
const SUPPORT: [(u32, &str); 4] = [
    (cl::DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, "__opencl_c_generic_address_space"),
    (cl::DEVICE_IMAGE_SUPPORT, "__opencl_c_images"),
    (cl::DEVICE_PIPE_SUPPORT, "__opencl_c_pipes"),
    (
        cl::DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT,
        "__opencl_c_work_group_collective_functions",
    ),
];

impl Call<'_> {
    pub(crate) async fn device_info(&mut self, device: Handle, question: Question) -> Result<()> {
        self.check_device(device).await?;
        let fixed = identity(question.name)
            .or_else(|| language(question.name))
            .or_else(|| limit(question.name))
            .or_else(|| absent(question.name));
        let info = match (fixed, question.name) {
            (Some(info), _) => info,
            (_, cl::DEVICE_PLATFORM) => self.api.platform.into(),
            (_, cl::DEVICE_AVAILABLE) => self.backend.open().await.is_ok().into(),
            (_, name) => {
                self.backend.open().await.map_err(|_| Fault::quiet(cl::OUT_OF_RESOURCES))?;
                measured(name, &self.backend.abilities()).ok_or_else(|| question.unknown())?
            }
        };
        self.answer(question, info)
    }
}

/// What differs between engines and adapters.
fn measured(name: u32, abilities: &Abilities) -> Option<Info> {
    let vendor = VENDORS.iter().find(|(number, _)| *number == abilities.vendor);
    let extensions = FEATURES.iter().filter(|it| it.is_extension() && !abilities.lacks(it.name));
    Some(match name {
        cl::DEVICE_EXTENSIONS_WITH_VERSION => versioned(extensions.map(numbered)),
        cl::DEVICE_EXTENSIONS => {
            Vec::from_iter(extensions.map(|it| it.name)).join(" ").as_str().into()
        }
        cl::DEVICE_VENDOR => vendor.map_or(PLATFORM_NAME, |(_, name)| name).into(),
        cl::DEVICE_VENDOR_ID => abilities.vendor.into(),
        cl::DEVICE_NAME => abilities.name.as_str().into(),
        cl::DEVICE_LOCAL_MEM_SIZE => abilities.local_bytes.into(),
        cl::DEVICE_MAX_MEM_ALLOC_SIZE | cl::DEVICE_MAX_CONSTANT_BUFFER_SIZE => {
            abilities.buffer_bytes.into()
        }
        cl::DEVICE_GLOBAL_MEM_SIZE => (LARGEST_BUFFERS_IN_MEMORY * abilities.buffer_bytes).into(),
        _ => return None,
    })
}

fn identity(name: u32) -> Option<Info> {
    let all_modes = cl::FP_DENORM
        | cl::FP_INF_NAN
        | cl::FP_ROUND_TO_NEAREST
        | cl::FP_ROUND_TO_ZERO
        | cl::FP_ROUND_TO_INF
        | cl::FP_FMA;
    Some(match name {
        cl::DEVICE_TYPE => cl::DEVICE_TYPE_GPU.into(),
        cl::DEVICE_PROFILE => PROFILE.into(),
        cl::DEVICE_VERSION => VERSION.into(),
        cl::DEVICE_NUMERIC_VERSION => version(3, 0).into(),
        cl::DRIVER_VERSION => env!("CARGO_PKG_VERSION").into(),
        // The form that says that it has passed none.
        cl::DEVICE_LATEST_CONFORMANCE_VERSION_PASSED => "v0000-01-01-00".into(),
        cl::DEVICE_ADDRESS_BITS => 64u32.into(),
        cl::DEVICE_SINGLE_FP_CONFIG => (cl::FP_INF_NAN
            | cl::FP_ROUND_TO_NEAREST
            | cl::FP_FMA
            | cl::FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
            .into(),
        cl::DEVICE_DOUBLE_FP_CONFIG => all_modes.into(),
        cl::DEVICE_HALF_FP_CONFIG => {
            (cl::FP_DENORM | cl::FP_INF_NAN | cl::FP_ROUND_TO_NEAREST).into()
        }
        cl::DEVICE_LOCAL_MEM_TYPE => cl::LOCAL.into(),
        cl::DEVICE_EXECUTION_CAPABILITIES => cl::EXEC_KERNEL.into(),
        cl::DEVICE_QUEUE_ON_HOST_PROPERTIES => queue::PROPERTIES.into(),
        cl::DEVICE_ATOMIC_MEMORY_CAPABILITIES => ATOMICS.into(),
        cl::DEVICE_ATOMIC_FENCE_CAPABILITIES => {
            (ATOMICS | cl::DEVICE_ATOMIC_SCOPE_WORK_ITEM).into()
        }
        cl::DEVICE_REFERENCE_COUNT => 1u32.into(),
        cl::DEVICE_ENDIAN_LITTLE
        | cl::DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT
        | cl::DEVICE_COMPILER_AVAILABLE
        | cl::DEVICE_LINKER_AVAILABLE
        | cl::DEVICE_PREFERRED_INTEROP_USER_SYNC => true.into(),
        _ => return None,
    })
}

fn numbered(feature: &Feature) -> (&str, u32) {
    (feature.name, version(feature.version.0, feature.version.1))
}

fn language(name: u32) -> Option<Info> {
    let languages = [version(1, 0), version(1, 1), version(1, 2), version(3, 0)];
    Some(match name {
        // A later version may be named here only with all of its optional features.
        cl::DEVICE_OPENCL_C_VERSION => "OpenCL C 1.2 clport".into(),
        cl::DEVICE_OPENCL_C_ALL_VERSIONS => versioned(languages.map(|it| ("OpenCL C", it))),
        cl::DEVICE_OPENCL_C_FEATURES => {
            versioned(FEATURES.iter().filter(|it| !it.is_extension()).map(numbered))
        }
        // A bit for packed words, and one for vectors.
        DOT_PRODUCT_CAPABILITIES => 0b11u64.into(),
        // Six `cl_bool`s. WebGPU does not say whether the hardware has the instruction.
        VECTOR_DOT_ACCELERATION | PACKED_DOT_ACCELERATION => Info(vec![0; 24]),
        _ => {
            let (_, feature) = SUPPORT.iter().find(|(question, _)| *question == name)?;
            Feature::named(feature).is_some().into()
        }
    })
}

fn limit(name: u32) -> Option<Info> {
    Some(match name {
        cl::DEVICE_MAX_COMPUTE_UNITS => COMPUTE_UNITS.into(),
        cl::DEVICE_MAX_CLOCK_FREQUENCY => 1000u32.into(),
        cl::DEVICE_MAX_WORK_ITEM_DIMENSIONS => 3u32.into(),
        // A kernel may require sub-groups of one.
        cl::DEVICE_MAX_NUM_SUB_GROUPS => (MOST_GROUP_ITEMS as u32).into(),
        cl::DEVICE_SUB_GROUP_SIZES_INTEL => Info::words(&sub_group::SIZES.map(u64::from)),
        cl::DEVICE_MAX_WORK_GROUP_SIZE => MOST_GROUP_ITEMS.into(),
        cl::DEVICE_MAX_WORK_ITEM_SIZES => Info::words(&MOST_GROUP_SIZE),
        cl::DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => 32u64.into(),
        cl::DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=cl::DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE
        | cl::DEVICE_PREFERRED_VECTOR_WIDTH_HALF
        | cl::DEVICE_NATIVE_VECTOR_WIDTH_CHAR..=cl::DEVICE_NATIVE_VECTOR_WIDTH_HALF => 1u32.into(),
        cl::DEVICE_MAX_READ_IMAGE_ARGS => 128u32.into(),
        cl::DEVICE_MAX_WRITE_IMAGE_ARGS | cl::DEVICE_MAX_READ_WRITE_IMAGE_ARGS => 64u32.into(),
        cl::DEVICE_MAX_SAMPLERS => 16u32.into(),
        cl::DEVICE_MAX_CONSTANT_ARGS => 8u32.into(),
        cl::DEVICE_IMAGE2D_MAX_WIDTH | cl::DEVICE_IMAGE2D_MAX_HEIGHT => image_limits::SIDE.into(),
        cl::DEVICE_IMAGE3D_MAX_WIDTH..=cl::DEVICE_IMAGE3D_MAX_DEPTH
        | cl::DEVICE_IMAGE_MAX_ARRAY_SIZE => image_limits::DEPTH.into(),
        cl::DEVICE_IMAGE_MAX_BUFFER_SIZE => image_limits::BUFFER_PIXELS.into(),
        cl::DEVICE_MAX_PARAMETER_SIZE => 4096u64.into(),
        cl::DEVICE_MEM_BASE_ADDR_ALIGN => (8 * BASE_ALIGN as u32).into(),
        cl::DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => (BASE_ALIGN as u32).into(),
        cl::DEVICE_PROFILING_TIMER_RESOLUTION => 1000u64.into(),
        cl::DEVICE_PRINTF_BUFFER_SIZE
        | cl::DEVICE_MAX_GLOBAL_VARIABLE_SIZE
        | cl::DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE => (1u64 << 20).into(),
        _ => return None,
    })
}

/// What is optional and not there, as a zero of the right size.
fn absent(name: u32) -> Option<Info> {
    Some(match name {
        cl::DEVICE_BUILT_IN_KERNELS | cl::DEVICE_IL_VERSION => "".into(),
        cl::DEVICE_BUILT_IN_KERNELS_WITH_VERSION
        | cl::DEVICE_ILS_WITH_VERSION
        | cl::DEVICE_PARTITION_TYPE => Info::words(&[]),
        cl::DEVICE_GLOBAL_MEM_CACHE_SIZE
        | cl::DEVICE_PARENT_DEVICE
        | cl::DEVICE_PARTITION_AFFINITY_DOMAIN
        | cl::DEVICE_PARTITION_PROPERTIES
        | cl::DEVICE_QUEUE_ON_DEVICE_PROPERTIES
        | cl::DEVICE_DEVICE_ENQUEUE_CAPABILITIES
        | cl::DEVICE_SVM_CAPABILITIES => 0u64.into(),
        cl::DEVICE_ERROR_CORRECTION_SUPPORT
        | cl::DEVICE_GLOBAL_MEM_CACHE_TYPE
        | cl::DEVICE_GLOBAL_MEM_CACHELINE_SIZE
        | cl::DEVICE_HOST_UNIFIED_MEMORY
        | cl::DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT
        | cl::DEVICE_IMAGE_PITCH_ALIGNMENT
        | cl::DEVICE_MAX_ON_DEVICE_EVENTS
        | cl::DEVICE_MAX_ON_DEVICE_QUEUES
        | cl::DEVICE_MAX_PIPE_ARGS
        | cl::DEVICE_PARTITION_MAX_SUB_DEVICES
        | cl::DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS
        | cl::DEVICE_PIPE_MAX_PACKET_SIZE
        | cl::DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT
        | cl::DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT
        | cl::DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT
        | cl::DEVICE_QUEUE_ON_DEVICE_MAX_SIZE
        | cl::DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE
        | cl::DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => 0u32.into(),
        _ => return None,
    })
}
