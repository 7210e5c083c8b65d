/// Whether OpenCL C itself declares `name` as a type. C's keywords are not counted.
pub fn is_builtin_type(name: &str) -> bool {
    is_vector_type(name) || NAMED.contains(&name)
}

pub(crate) fn is_vector_type(name: &str) -> bool {
    let element = name.trim_end_matches(|c: char| c.is_ascii_digit());
    matches!(&name[element.len()..], "2" | "3" | "4" | "8" | "16") && ELEMENTS.contains(&element)
}

const ELEMENTS: [&str; 11] =
    ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"];

const NAMED: [&str; 18] = [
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
];
