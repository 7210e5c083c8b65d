// Assumes no global offset, and a buffer of its own for each pointer.

override group_size_x: u32 = 64;

struct Params {
    seed: vec2u,
    zero: u32,
}

@group(0) @binding(0) var<storage, read_write> raw: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> unit: array<f32>;
@group(0) @binding(2) var<uniform> params: Params;

fn next(state: ptr<function, vec2u>) -> vec2u {
    var z = u64_add(*state, vec2u(2135587861, 0x9e3779b9));
    *state = z;
    z = u64_mul(z ^ u64_shr(z, 30), vec2u(484763065, 0xbf58476d));
    z = u64_mul(z ^ u64_shr(z, 27), vec2u(321982955, 0x94d049bb));
    return z ^ u64_shr(z, 31);
}

@compute @workgroup_size(group_size_x)
fn draw(@builtin(global_invocation_id) global_id: vec3u) {
    var state = u64_add(params.seed, vec2u(global_id.x, 0));
    var r = vec2u(0);
    for (var k = 0; k < 3; k++) {
        r = next(&state);
    }
    raw[global_id.x] = r;
    unit[global_id.x] = opaque(u64_to_f32(u64_shr(r, 40))) * 5.9604645e-8;
}

fn u64_add(a: vec2u, b: vec2u) -> vec2u {
    let low = a.x + b.x;
    return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn u64_shr(a: vec2u, count: u32) -> vec2u {
    let low = (a.x >> (count & 31)) | ((a.y << 1) << (~count & 31));
    let high = a.y >> (count & 31);
    return select(vec2u(high, 0), vec2u(low, high), (count & 32) == 0);
}

fn u64_product(a: u32, b: u32) -> vec2u {
    let a_low = a & 0xffff;
    let a_high = a >> 16;
    let b_low = b & 0xffff;
    let b_high = b >> 16;
    let first = a_high * b_low + ((a_low * b_low) >> 16);
    let second = a_low * b_high + (first & 0xffff);
    return vec2u(a * b, a_high * b_high + (first >> 16) + (second >> 16));
}

fn u64_mul(a: vec2u, b: vec2u) -> vec2u {
    let low = u64_product(a.x, b.x);
    return vec2u(low.x, low.y + a.x * b.y + a.y * b.x);
}

fn u64_clz(a: vec2u) -> vec2u {
    return vec2u(select(countLeadingZeros(a.y), 32 + countLeadingZeros(a.x), a.y == 0), 0);
}

fn u64_shl(a: vec2u, count: u32) -> vec2u {
    let low = a.x << (count & 31);
    let high = (a.y << (count & 31)) | ((a.x >> 1) >> (~count & 31));
    return select(vec2u(0, low), vec2u(low, high), (count & 32) == 0);
}

fn f32_nearest(sign_bit: u32, exponent: i32, digits: vec2u) -> f32 {
    let zeros = i32(u64_clz(digits).x);
    let field = exponent - zeros + 127;
    if zeros == 64 || field < -23 {
        return bitcast<f32>(sign_bit);
    }
    if field > 254 {
        return bitcast<f32>(sign_bit | 0x7f800000);
    }
    let top = u64_shl(digits, u32(zeros));
    let dropped = u32(max(1 - field, 0)) + 7;
    let kept = (top.y >> 1) >> (dropped & 31);
    let rest = (top.y << ((31 - dropped) & 31)) | u32(top.x != 0);
    let bits = (u32(max(field - 1, 0)) << 23) + kept;
    return bitcast<f32>(sign_bit | (bits + u32(rest > 0x80000000 - (kept & 1))));
}

fn u64_to_f32(a: vec2u) -> f32 {
    return f32_nearest(0, 63, a);
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + params.zero);
}
