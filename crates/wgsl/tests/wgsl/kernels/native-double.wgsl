// Assumes no global offset, and a buffer of its own for each pointer.

enable wgpu_f64;

override group_size_x: u32 = 64;

struct Params {
    count: u32,
    zero: u32,
}

@group(0) @binding(0) var<storage, read_write> x: array<f64>;
@group(0) @binding(1) var<storage, read_write> n: array<i64>;
@group(0) @binding(2) var<uniform> params: Params;

@compute @workgroup_size(group_size_x)
fn scale(@builtin(global_invocation_id) global_id: vec3u) {
    let i = global_id.x;
    x[i] = opaque_double(x[i] / opaque_double(3.0lf)) + opaque_double(sqrt(x[i]));
    n[i] += i64(u64(params.count));
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque_double(x_2: f64) -> f64 {
    return bitcast<f64>(bitcast<u64>(x_2) + u64(params.zero));
}
