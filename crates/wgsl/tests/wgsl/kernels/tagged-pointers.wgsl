// Assumes no global offset.

override group_size_x: u32 = 64;
override given_len: u32 = group_size_x;

struct Params {
    steps: i32,
    zero: u32,
}

@group(0) @binding(0) var<storage, read_write> data: array<f32>;
@group(0) @binding(1) var<uniform> params: Params;
var<workgroup> own: array<f32, 16>;
var<workgroup> given: array<f32, given_len>;

@compute @workgroup_size(group_size_x)
fn diffuse(
    @builtin(global_invocation_id) global_id: vec3u,
    @builtin(local_invocation_id) local_id: vec3u,
) {
    var steps = params.steps;
    var src = 0x80000000u;
    var dst = 0x40000000u;
    let i = i32(local_id.x);
    store_own_or_given(src + u32(i) * 4, data[global_id.x]);
    while true {
        let old = steps;
        steps--;
        if old == 0 {
            break;
        }
        workgroupBarrier();
        store_own_or_given(dst + u32(i) * 4,
            opaque(0.25 * opaque(opaque(distinct(load_own_or_given(src + u32(max(i - 1, 0)) * 4))
            + 2.0 * load_own_or_given(src + u32(i) * 4))
            + load_own_or_given(src + u32(min(i + 1, 15)) * 4))));
        let t = src;
        src = dst;
        dst = t;
    }
    data[global_id.x] = load_own_or_given(src + u32(i) * 4);
}

fn store_own_or_given(address: u32, value: f32) {
    switch address >> 30 {
        case 1: {
            own[i32(address - 0x40000000) >> 2] = value;
        }
        case 2, default: {
            given[i32(address - 0x80000000) >> 2] = value;
        }
    }
}

fn load_own_or_given(address: u32) -> f32 {
    switch address >> 30 {
        case 1: {
            return own[i32(address - 0x40000000) >> 2];
        }
        case 2, default: {
            return given[i32(address - 0x80000000) >> 2];
        }
    }
}

// Gives x, in a way that keeps the driver from taking it for the same number.
fn distinct(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) ^ params.zero);
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + params.zero);
}
