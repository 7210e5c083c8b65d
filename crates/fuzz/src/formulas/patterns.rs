//! Forms of expression that have one right value. In each, a letter after `$` stands for:
//!
//! | letter | what |
//! | --- | --- |
//! | `a`, `b` | expressions of the pattern's type; each is the same wherever it occurs |
//! | `x`, `y`, `z` | variables or constants of that type, likewise |
//! | `k`, `n` | a constant of that type; a count below its width |
//! | `c`, `d` | conditions |
//! | `i`, `f` | an integer and a float, of any type |
//! | `T`, `U` | the type; an unsigned one that holds it, since signed overflow is undefined |
//! | `r`, `o` | a rounding mode; a comparison |

pub const INTEGERS: &[&str] = &[
    "($U)$a + ($U)$b",
    "($U)$a - ($U)$b",
    "($U)$a * ($U)$b",
    "($U)$a * ($U)$k",
    "-($U)$a",
    "$a / (($b | 2) & ~1)",
    "$a % (($b | 2) & ~1)",
    "$a / ($k == 0 || $k == -1 ? 2 : $k)",
    "$a % ($k == 0 || $k == -1 ? 2 : $k)",
    "($U)$a << $n",
    "($U)$a << $b",
    "$a >> $n",
    "$a >> $b",
    "($T)(($U)$a << $n) >> $n",
    "($U)$a << 8 | ($U)$a >> 8 & 0xff",
    "$a >> $n & $k",
    "$a & $b",
    "$a | $b",
    "$a ^ $b",
    "~$a",
    "$a & $k | $b & ~$k",
    "min($a, $b)",
    "max($a, $b)",
    "($U)max($a, $b) - ($U)$a",
    "clamp($a, min($x, $y), max($x, $y))",
    "abs(($T)($a | 1))",
    "abs_diff($a, $b)",
    "add_sat($a, $b)",
    "sub_sat($a, $b)",
    "hadd($a, $b)",
    "mul_hi($a, $b)",
    "rotate($a, $b)",
    "clz($a)",
    "popcount($a)",
    "($a > 0) - ($a < 0)",
    "$a $o $b ? $a : $b",
    "$c ? $a : $b",
    "$c",
    "-$c",
    "$i",
    "$i",
    "$i",
    "convert_$T_sat($i)",
    "convert_$T_sat$r($f)",
    "convert_$T_sat$r($f)",
];

/// Only variables and constants are added or multiplied, since a driver may fuse or reorder more.
pub const FLOATS: &[&str] = &[
    "$x + $y",
    "$x - $y",
    "$x * $y",
    "fma($x, $y, $z)",
    "fdim($x, $y)",
    "fmod($x, $y)",
    "-$a",
    "fabs($a)",
    "sign($a)",
    "copysign($a, isnan($x) ? $k > 0 : $x)",
    "fmin($a, $b)",
    "fmax($a, $b)",
    "fmin(fmax($a, $x), $y)",
    "maxmag($a, $b)",
    "floor($a)",
    "ceil($a)",
    "trunc($a)",
    "rint($a)",
    "round($a)",
    "$a $o $b ? $a : $b",
    "$a $o $x ? $x : $a",
    "$c ? $a : $b",
    "$c",
    "$i",
    "$f",
    "convert_$T$r($i)",
    "convert_$T$r($f)",
];

pub const CONDITIONS: &[&str] =
    &["$a $o $b", "$a $o $b", "$a $o $k", "!($a $o $b)", "!$a", "$c && $d", "$c || $d"];

pub const FLOAT_CONDITIONS: &[&str] = &[
    "$a $o $a",
    "isnan($a)",
    "isinf($a)",
    "isfinite($a)",
    "isordered($a, $b)",
    "islessgreater($a, $b)",
];
