/// Whether OpenCL C itself declares `name` as a type. C's keywords are not counted.
pub fn is_builtin_type(name: &str) -> bool {
    is_vector_type(name) || NAMED.contains(&name) || atomic_value_type(name).is_some()
}

/// The name of the type that an atomic type holds: `int` for `atomic_int`.
pub fn atomic_value_type(name: &str) -> Option<&str> {
    match name.strip_prefix("atomic_")? {
        "flag" => Some("int"),
        held @ ("int" | "uint" | "long" | "ulong" | "float" | "double" | "size_t" | "ptrdiff_t"
        | "intptr_t" | "uintptr_t") => Some(held),
        _ => None,
    }
}

pub(crate) fn is_vector_type(name: &str) -> bool {
    let element = name.trim_end_matches(|c: char| c.is_ascii_digit());
    matches!(&name[element.len()..], "2" | "3" | "4" | "8" | "16") && ELEMENTS.contains(&element)
}

const ELEMENTS: [&str; 11] =
    ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"];

const NAMED: [&str; 20] = [
    "uchar",
    "ushort",
    "uint",
    "ulong",
    "half",
    "size_t",
    "ptrdiff_t",
    "intptr_t",
    "uintptr_t",
    "image1d_t",
    "image1d_array_t",
    "image1d_buffer_t",
    "image2d_t",
    "image2d_array_t",
    "image3d_t",
    "sampler_t",
    "event_t",
    "cl_mem_fence_flags",
    "memory_order",
    "memory_scope",
];
