//! The predefined macros.

use super::macro_table::{GROUPS, find};
use crate::BuildOptions;
use clport_ir::features::{FEATURES, Feature};
use std::borrow::Cow;

pub(crate) fn macro_names() -> Vec<Cow<'static, str>> {
    let fixed = GROUPS.iter().flat_map(|(_, macros)| macros.iter().map(|&(name, _)| name));
    fixed.chain(FEATURES.iter().map(|feature| feature.name)).map(Cow::from).collect()
}

/// The body of the implementation's macro `name`.
pub(crate) fn predefined(
    name: &str,
    options: &BuildOptions,
    address_bits: u32,
) -> Option<&'static str> {
    let version = options.standard.unwrap_or(120);
    let is_opencl_2 = version >= 200;
    Some(match name {
        "__OPENCL_C_VERSION__" => match options.standard {
            Some(100) => "100",
            Some(110) => "110",
            Some(200) => "200",
            Some(300) => "300",
            _ => "120",
        },
        "__OPENCL_VERSION__" if options.standard == Some(200) => "200",
        "__OPENCL_VERSION__" if options.standard == Some(300) => "300",
        _ if Feature::named(name).is_some_and(|feature| version >= feature.since) => "1",
        "__FAST_RELAXED_MATH__" if options.fast_relaxed_math => "1",
        "CLK_IMAGE_MEM_FENCE" if is_opencl_2 => "2",
        "ATOMIC_VAR_INIT" if is_opencl_2 => "(value) => (value)",
        "ATOMIC_FLAG_INIT" if is_opencl_2 => "0",
        "as_size_t" | "as_uintptr_t" => ["as_uint", "as_ulong"][usize::from(address_bits == 64)],
        "as_ptrdiff_t" | "as_intptr_t" => ["as_int", "as_long"][usize::from(address_bits == 64)],
        "kernel_exec" | "__kernel_exec" => "(size, type) => __kernel",
        // clang's own, which code written against it uses unguarded.
        "__builtin_expect" => "(value, likely) => (value)",
        "__builtin_assume" | "__builtin_unreachable" | "__builtin_prefetch" => "(...) => ((void)0)",
        "__builtin_inff" | "__builtin_huge_valf" => "() => INFINITY",
        "__builtin_inf" | "__builtin_huge_val" => "() => HUGE_VAL",
        "__builtin_nanf" => "(code) => NAN",
        "__builtin_clz" => "(x) => ((int)clz((uint)(x)))",
        "__builtin_ctz" => "(x) => ((int)ctz((uint)(x)))",
        "__builtin_popcount" => "(x) => ((int)popcount((uint)(x)))",
        _ => return find(name).map(|(value, _)| value).or_else(|| clang_spelling(name)),
    })
}

/// What `__builtin_sqrtf` or `__FLT_MAX__` stands for.
fn clang_spelling(name: &str) -> Option<&'static str> {
    if let Some(function) = name.strip_prefix("__builtin_") {
        let is_meant = |known: &&str| matches!(function.strip_prefix(known), Some("" | "f"));
        return super::math::TABLE.iter().map(super::Builtin::name).find(is_meant);
    }
    let limit = name.strip_prefix("__")?.strip_suffix("__")?;
    let is_limit = ["FLT_", "DBL_", "INT_", "LONG_"].iter().any(|start| limit.starts_with(start));
    find(limit).filter(|_| is_limit).map(|(value, _)| value)
}
