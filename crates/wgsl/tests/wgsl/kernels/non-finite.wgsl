override group_size_x: u32 = 64;

struct Params {
    zero: u32,
}

@group(0) @binding(0) var<storage, read_write> x: array<f32>;
@group(0) @binding(1) var<uniform> params: Params;

@compute @workgroup_size(group_size_x)
fn non_finite() {
    let a = x[0];
    let b = x[1];
    x[2] = a - distinct(a);
    x[3] = b * opaque(0.0);
    x[4] = a * 2.0 - b;
    x[5] = select(b, a, a < distinct(b));
}

// Gives x, in a way that keeps the driver from taking it for the same number.
fn distinct(x_2: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x_2) ^ params.zero);
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque(x_2: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x_2) + params.zero);
}
