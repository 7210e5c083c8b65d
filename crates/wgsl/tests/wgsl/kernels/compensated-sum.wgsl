// Assumes a buffer of its own for each pointer.

override group_size_x: u32 = 64;

struct Params {
    n: i32,
    zero: u32,
}

@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;
@group(0) @binding(2) var<uniform> params: Params;

@compute @workgroup_size(group_size_x)
fn sums() {
    var sum = x[0];
    var lost = opaque(0.0);
    for (var i = 1; i < params.n; i++) {
        let y = opaque(x[1] - lost);
        let next = opaque(sum + y);
        lost = opaque(opaque(next - distinct(sum)) - distinct(y));
        sum = next;
    }
    out[0] = sum;
    let s = opaque(x[0] + x[1]);
    let b = opaque(s - x[0]);
    out[1] = opaque(x[0] - opaque(s - b)) + opaque(x[1] - b);
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque(x_2: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x_2) + params.zero);
}

// Gives x, in a way that keeps the driver from taking it for the same number.
fn distinct(x_2: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x_2) ^ params.zero);
}
