//! Names that people bring from host C, CUDA and later versions of OpenCL.

/// What to write in place of an undeclared name.
pub fn foreign_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "threadIdx" => "this is CUDA; in OpenCL, `threadIdx.x` is `get_local_id(0)`",
        "blockIdx" => "this is CUDA; in OpenCL, `blockIdx.x` is `get_group_id(0)`",
        "blockDim" => "this is CUDA; in OpenCL, `blockDim.x` is `get_local_size(0)`",
        "gridDim" => "this is CUDA; in OpenCL, `gridDim.x` is `get_num_groups(0)`",
        "__syncthreads" => "this is CUDA; in OpenCL, write `barrier(CLK_LOCAL_MEM_FENCE)`",
        "__shared__" => "this is CUDA; in OpenCL, write `__local`",
        "__global__" => "this is CUDA; in OpenCL, write `__kernel`",
        "__device__" => "this is CUDA; in OpenCL, a helper function needs no keyword",
        "atomicAdd" => "this is CUDA; in OpenCL, write `atomic_add`",
        "malloc" | "calloc" | "free" | "alloca" => {
            "a kernel cannot allocate: use an array of fixed length, or a buffer from the host"
        }
        "memcpy" | "memset" | "memcmp" | "strlen" | "strcpy" | "strcmp" => {
            "OpenCL C has no C library: write the loop"
        }
        "rand" | "srand" | "random" => {
            "OpenCL C has no random numbers: hash the work-item's id with a seed from the host"
        }
        "assert" => "OpenCL C has no `assert`: use `printf`, or set a flag in a buffer",
        _ => return None,
    })
}

/// OpenCL C's name for a type as a host program spells it.
pub fn host_type(name: &str) -> Option<&str> {
    Some(match name {
        "int8_t" => "char",
        "uint8_t" | "byte" => "uchar",
        "int16_t" => "short",
        "uint16_t" => "ushort",
        "int32_t" => "int",
        "uint32_t" => "uint",
        "int64_t" => "long",
        "uint64_t" => "ulong",
        _ => name.strip_prefix("cl_")?,
    })
}

pub fn is_opencl_2_type(name: &str) -> bool {
    const TYPES: [&str; 10] = [
        "atomic_half",
        "pipe",
        "queue_t",
        "ndrange_t",
        "clk_event_t",
        "reserve_id_t",
        "image2d_depth_t",
        "image2d_array_depth_t",
        "image2d_msaa_t",
        "image2d_array_msaa_t",
    ];
    TYPES.contains(&name)
}
