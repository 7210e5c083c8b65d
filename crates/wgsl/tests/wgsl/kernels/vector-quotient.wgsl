// Assumes a buffer of its own for each pointer.

override group_size_x: u32 = 64;

struct Params {
    n: i32,
    zero: u32,
}

@group(0) @binding(0) var<storage, read_write> points: array<vec2i>;
@group(0) @binding(1) var<storage, read_write> weights: array<vec2f>;
@group(0) @binding(2) var<uniform> params: Params;

@compute @workgroup_size(group_size_x)
fn halve() {
    points[0] = divide_int2(vec2i(params.n), vec2i(2)) + remainder_int2(points[1], points[2]);
    weights[0] = divide(weights[0], weights[1]);
}

fn divide_int2(a: vec2i, b: vec2i) -> vec2i {
    return vec2i(a.x / b.x, a.y / b.y);
}

fn remainder_int2(a: vec2i, b: vec2i) -> vec2i {
    return vec2i(a.x % b.x, a.y % b.y);
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque_float2(x: vec2f) -> vec2f {
    return bitcast<vec2f>(bitcast<vec2u>(x) + params.zero);
}

fn divide(a: vec2f, b: vec2f) -> vec2f {
    return select(a, a * 0.25, abs(b) > vec2f(8.507059e37)) / select(b,
        b * opaque_float2(vec2f(0.25)), abs(b) > vec2f(8.507059e37));
}
