//! The predefined macros that no option changes. The build script shares this module.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

macro_rules! constants {
    ($($name:literal $digits:literal)*) => {&[$(
        ($name, $digits),
        (concat!($name, "_F"), concat!($digits, "f")),
        (concat!($name, "_H"), concat!($digits, "h")),
    )*]};
}

/// Names and values, under their line of documentation.
#[rustfmt::skip]
pub(super) const GROUPS: &[(&str, &[(&str, &str)])] = &[
    ("Makes a barrier or fence order this kind of memory.", &[
        ("CLK_LOCAL_MEM_FENCE", "1"), ("CLK_GLOBAL_MEM_FENCE", "2"),
    ]),
    ("A pointer to nothing.", &[
        ("NULL", "((void *)0)"),
    ]),
    ("A limit of an integer type.", &[
        ("CHAR_BIT", "8"), ("CHAR_MAX", "127"), ("CHAR_MIN", "(-128)"), ("SCHAR_MAX", "127"),
        ("SCHAR_MIN", "(-128)"), ("UCHAR_MAX", "255"), ("SHRT_MAX", "32767"),
        ("SHRT_MIN", "(-32768)"), ("USHRT_MAX", "65535"), ("INT_MAX", "2147483647"),
        ("INT_MIN", "(-2147483647 - 1)"), ("UINT_MAX", "0xffffffff"),
        ("LONG_MAX", "0x7fffffffffffffffL"), ("LONG_MIN", "(-0x7fffffffffffffffL - 1)"),
        ("ULONG_MAX", "0xffffffffffffffffUL"),
    ]),
    ("A special floating-point value.", &[
        ("INFINITY", "__builtin_astype(0x7f800000, float)"),
        ("HUGE_VALF", "__builtin_astype(0x7f800000, float)"),
        ("HUGE_VAL", "__builtin_astype(0x7ff0000000000000, double)"),
        ("NAN", "__builtin_astype(0x7fffffff, float)"), ("MAXFLOAT", "0x1.fffffep127f"),
    ]),
    ("What `ilogb` gives for 0 or for a NaN.", &[
        ("FP_ILOGB0", "(-2147483647 - 1)"), ("FP_ILOGBNAN", "2147483647"),
    ]),
    ("A property of `float`.", &[
        ("FLT_DIG", "6"), ("FLT_MANT_DIG", "24"), ("FLT_MAX_10_EXP", "38"), ("FLT_MAX_EXP", "128"),
        ("FLT_MIN_10_EXP", "(-37)"), ("FLT_MIN_EXP", "(-125)"), ("FLT_MAX", "0x1.fffffep127f"),
        ("FLT_MIN", "0x1p-126f"), ("FLT_EPSILON", "0x1p-23f"), ("FLT_RADIX", "2"),
    ]),
    ("A property of `double`.", &[
        ("DBL_DIG", "15"), ("DBL_MANT_DIG", "53"), ("DBL_MAX_10_EXP", "308"),
        ("DBL_MAX_EXP", "1024"), ("DBL_MIN_10_EXP", "(-307)"), ("DBL_MIN_EXP", "(-1021)"),
        ("DBL_MAX", "0x1.fffffffffffffp1023"), ("DBL_MIN", "0x1p-1022"), ("DBL_EPSILON", "0x1p-52"),
        ("DBL_RADIX", "2"),
    ]),
    ("A property of `half`.", &[
        ("HALF_DIG", "3"), ("HALF_MANT_DIG", "11"), ("HALF_MAX_10_EXP", "4"),
        ("HALF_MAX_EXP", "16"), ("HALF_MIN_10_EXP", "(-4)"), ("HALF_MIN_EXP", "(-13)"),
        ("HALF_MAX", "0x1.ffcp15h"), ("HALF_MIN", "0x1p-14h"), ("HALF_EPSILON", "0x1p-10h"),
        ("HALF_RADIX", "2"),
    ]),
    ("A part of a sampler; join one of each kind with `|`.", &[
        ("CLK_NORMALIZED_COORDS_FALSE", "0"), ("CLK_NORMALIZED_COORDS_TRUE", "1"),
        ("CLK_ADDRESS_NONE", "0"), ("CLK_ADDRESS_CLAMP_TO_EDGE", "2"), ("CLK_ADDRESS_CLAMP", "4"),
        ("CLK_ADDRESS_REPEAT", "6"), ("CLK_ADDRESS_MIRRORED_REPEAT", "8"),
        ("CLK_FILTER_NEAREST", "0x10"), ("CLK_FILTER_LINEAR", "0x20"),
    ]),
    ("An order of an image's channels.", &[
        ("CLK_R", "0x10b0"), ("CLK_A", "0x10b1"), ("CLK_RG", "0x10b2"), ("CLK_RA", "0x10b3"),
        ("CLK_RGB", "0x10b4"), ("CLK_RGBA", "0x10b5"), ("CLK_BGRA", "0x10b6"),
        ("CLK_ARGB", "0x10b7"), ("CLK_INTENSITY", "0x10b8"), ("CLK_LUMINANCE", "0x10b9"),
        ("CLK_Rx", "0x10ba"), ("CLK_RGx", "0x10bb"), ("CLK_RGBx", "0x10bc"),
    ]),
    ("A type of an image's channels.", &[
        ("CLK_SNORM_INT8", "0x10d0"), ("CLK_SNORM_INT16", "0x10d1"), ("CLK_UNORM_INT8", "0x10d2"),
        ("CLK_UNORM_INT16", "0x10d3"), ("CLK_UNORM_SHORT_565", "0x10d4"),
        ("CLK_UNORM_SHORT_555", "0x10d5"), ("CLK_UNORM_INT_101010", "0x10d6"),
        ("CLK_SIGNED_INT8", "0x10d7"), ("CLK_SIGNED_INT16", "0x10d8"),
        ("CLK_SIGNED_INT32", "0x10d9"), ("CLK_UNSIGNED_INT8", "0x10da"),
        ("CLK_UNSIGNED_INT16", "0x10db"), ("CLK_UNSIGNED_INT32", "0x10dc"),
        ("CLK_HALF_FLOAT", "0x10dd"), ("CLK_FLOAT", "0x10de"),
    ]),
    ("Describes the device or its language.", &[
        ("__OPENCL_VERSION__", "120"), ("__OPENCL_C_VERSION__", "120"), ("CL_VERSION_1_0", "100"),
        ("CL_VERSION_1_1", "110"), ("CL_VERSION_1_2", "120"), ("CL_VERSION_2_0", "200"),
        ("CL_VERSION_3_0", "300"), ("__ENDIAN_LITTLE__", "1"), ("__IMAGE_SUPPORT__", "1"),
        ("__STDC__", "1"), ("__STDC_VERSION__", "199901L"),
    ]),
    ("A mathematical constant: a `double`, with `_F` a `float`, with `_H` a `half`.", constants! {
        "M_E" "2.718281828459045" "M_LOG2E" "1.4426950408889634" "M_LOG10E" "0.4342944819032518"
        "M_LN2" "0.6931471805599453" "M_LN10" "2.302585092994046" "M_PI" "3.141592653589793"
        "M_PI_2" "1.5707963267948966" "M_PI_4" "0.7853981633974483" "M_1_PI" "0.3183098861837907"
        "M_2_PI" "0.6366197723675814" "M_2_SQRTPI" "1.1283791670955126"
        "M_SQRT2" "1.4142135623730951" "M_SQRT1_2" "0.7071067811865476"
    }),
];

/// The value and the documentation.
pub(super) fn find(name: &str) -> Option<(&'static str, &'static str)> {
    static INDEX: LazyLock<FxHashMap<&str, (&str, &str)>> = LazyLock::new(|| {
        let group = |&(doc, macros): &(_, &'static [_])| {
            macros.iter().map(move |&(name, value)| (name, (value, doc)))
        };
        let mut index = FxHashMap::with_capacity_and_hasher(200, Default::default());
        index.extend(GROUPS.iter().flat_map(group));
        index
    });
    INDEX.get(name).copied()
}
