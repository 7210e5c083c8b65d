// Assumes no global offset, and a buffer of its own for each pointer.

override group_size_x: u32 = 64;

struct Params {
    n: i32,
}

@group(0) @binding(0) var<storage, read> in: array<i32>;
@group(0) @binding(1) var<storage, read_write> out: array<i32>;
@group(0) @binding(2) var<uniform> params: Params;
var<workgroup> t: array<i32, 8>;

@compute @workgroup_size(group_size_x)
fn neighbours(
    @builtin(global_invocation_id) global_id: vec3u,
    @builtin(local_invocation_id) local_id: vec3u,
) {
    var live = true;
    let i = i32(global_id.x);
    let lid = i32(local_id.x);
    if i >= params.n {
        live = false;
    }
    if live {
        t[lid] = in[i];
    }
    workgroupBarrier();
    if live {
        out[i] = t[lid] + t[0];
    }
}
