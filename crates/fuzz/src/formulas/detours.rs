//! Ways for a value to travel that a driver sees through, and a translator must too.

use super::numbers::{Kind, Number};

/// Statements that leave `$a` in the variable `$r`. `$m` is a place in a buffer that is the work-item's own.
pub const DETOURS: &[&str] = &[
    "$T $r = $a;",
    "$T $r = same_$T($a);",
    "$T $r; put_$T(&$r, $a);",
    "$T $r = 0; if (item < 1000) $r = $a;",
    "$T $r = 1; for (int k = 0; k < 2; k++) $r = $a;",
    "$T $r_all[2] = { 0, $a }; $T $r = $r_all[1];",
    "$T $r_all[4] = { 0 }; $r_all[item % 4] = $a; $T $r = $r_all[item % 4];",
    "struct { int a; $T b; } $r_both = { 1, $a }; $T $r = $r_both.b;",
    "$T2 $r_pair = ($T2)(0, $a); $T $r = $r_pair.yx.x;",
    "$m = $a; $T $r = $m;",
];

const FOR_ANY_TYPE: &str = "\
$T same_$T($T x) { return x; }
void put_$T($T *to, $T x) { *to = x; }
";

const FOR_FLOATS: &str = "\
$T add_$T($T x, $T y) { return x + y; }
$T subtract_$T($T x, $T y) { return x - y; }
$T multiply_$T($T x, $T y) { return x * y; }
$T fused_$T($T x, $T y, $T z) { return fma(x, y, z); }
$T add_often_$T($T sum, $T x, int n) { for (int k = 0; k < n; k++) sum += x; return sum; }
$T compensated_$T($T sum, $T x, $T y) {
    $T lost = 0;
    for (int k = 0; k < 2; k++) {
        $T term = (k ? y : x) - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    return lost;
}
";

/// The functions that patterns and detours call.
pub fn helpers(ty: Number) -> String {
    let of_floats = if ty.kind == Kind::Float { FOR_FLOATS } else { "" };
    [FOR_ANY_TYPE, of_floats].concat().replace("$T", &ty.to_string())
}
