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
    out[0] = rows[opaque_2(u32(quotient & opaque(1lu))) * 6];
    out[1] = rows[opaque_2(u32(n[2])) & 1];
    out[2] = i32((n[3] & opaque(1lu)) != 0lu);
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque(x: u64) -> u64 {
    return x ^ u64(params.zero);
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque_2(x: u32) -> u32 {
    return x ^ params.zero;
}
