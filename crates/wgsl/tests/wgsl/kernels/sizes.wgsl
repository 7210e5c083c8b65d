// Assumes no global offset, and a buffer of its own for each pointer.

override group_size_x: u32 = 8;
override group_size_y: u32 = 8;

struct Params {
    width: i32,
    count: u32,
}

@group(0) @binding(0) var<storage, read> in: array<i32>;
@group(0) @binding(1) var<storage, read_write> out: array<i32>;
@group(0) @binding(2) var<uniform> params: Params;

// Only the last line needs 64 bits.
@compute @workgroup_size(group_size_x, group_size_y)
fn rows(
    @builtin(global_invocation_id) global_id: vec3u,
    @builtin(local_invocation_id) local_id: vec3u,
) {
    let x = global_id.x;
    let y = global_id.y;
    if x >= u32(params.width) {
        return;
    }
    let at = y * u32(params.width) + x;
    for (var i = local_id.x; i < params.count; i += group_size_x) {
        out[at] += in[i];
    }
    out[0] = i32(u64_shr(i64_from_i32(i32(x - 1)), 40).x);
}

fn i64_from_i32(a: i32) -> vec2u {
    return vec2u(u32(a), u32(a >> 31));
}

fn u64_shr(a: vec2u, count: u32) -> vec2u {
    let low = (a.x >> (count & 31)) | ((a.y << 1) << (~count & 31));
    let high = a.y >> (count & 31);
    return select(vec2u(high, 0), vec2u(low, high), (count & 32) == 0);
}
