// Assumes a buffer of its own for each pointer.

override group_size_x: u32 = 64;

struct Params {
    zero: u32,
}

@group(0) @binding(0) var<storage, read> n: array<u64>;
@group(0) @binding(1) var<storage, read> rows: array<i32>;
@group(0) @binding(2) var<storage, read_write> out: array<i32>;
@group(0) @binding(3) var<uniform> params: Params;

@compute @workgroup_size(group_size_x)
fn pick() {
    let quotient = n[0] / n[1];
    out[0] = rows[opaque_uint(u32(quotient & opaque_ulong(1lu))) * 6];
    out[1] = rows[opaque_uint(u32(n[2])) & 1];
    out[2] = i32((opaque_uint(u32(n[3])) & 1) != 0);
    out[3] = i32(u64(i64(n[4] << (u32(opaque_ulong(63lu)) & 63)) >> 63) == n[5]);
    out[4] = i32(u64(opaque_long(i64(rows[0])) << 31) == n[6]);
    out[5] = i32(u32(opaque_int(rows[1] << 8) | (i32(u32(rows[1]) & 0xffff) >> 8)) & 0xffff);
    out[6] = i32(rows[2] > 0) - opaque_int(i32(rows[2] < 0));
    out[7] = i32(max(n[7], n[8]) - opaque_ulong(n[7]) == 1lu);
    out[8] = i32(opaque_long(i64(n[9] << 3)) < 100li);
    out[9] = opaque_int(i32(u64(bitcast<f32>(rows[3])) >> (u32(opaque_ulong(0lu)) & 63)));
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque_ulong(x: u64) -> u64 {
    return x ^ u64(params.zero);
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque_uint(x: u32) -> u32 {
    return x ^ params.zero;
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque_long(x: i64) -> i64 {
    return bitcast<i64>(bitcast<u64>(x) ^ u64(params.zero));
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque_int(x: i32) -> i32 {
    return bitcast<i32>(bitcast<u32>(x) ^ params.zero);
}
