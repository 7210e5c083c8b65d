// Assumes no global offset, and a buffer of its own for each pointer.

override group_size_x: u32 = 8;
override group_size_y: u32 = 8;

struct Params {
    width: i32,
    height: i32,
}

@group(0) @binding(0) var<storage, read> image: array<u32>;
@group(0) @binding(1) var<storage, read_write> result: array<atomic<u32>>;
@group(0) @binding(2) var<uniform> params: Params;
var<workgroup> tile: array<u32, 324>;

@compute @workgroup_size(group_size_x, group_size_y)
fn blur(
    @builtin(global_invocation_id) global_id: vec3u,
    @builtin(local_invocation_id) local_id: vec3u,
    @builtin(workgroup_id) group_id: vec3u,
) {
    let lx = i32(local_id.x);
    let ly = i32(local_id.y);
    let left = i32(group_id.x) * 16 - 1;
    let top = i32(group_id.y) * 16 - 1;
    for (var y = ly; y < 18; y += 16) {
        for (var x = lx; x < 18; x += 16) {
            tile[y * 18 + x] = image_load_uchar(u32(clamp(top + y, 0,
                params.height - 1) * params.width + clamp(left + x, 0, params.width - 1)));
        }
    }
    workgroupBarrier();
    var sum = 0;
    for (var dy = 0; dy < 3; dy++) {
        for (var dx = 0; dx < 3; dx++) {
            sum += i32(tile[(ly + dy) * 18 + (lx + dx)]);
        }
    }
    result_store_uchar(global_id.y * u32(params.width) + global_id.x, u32(sum / 9) & 0xff);
}

fn image_load_uchar(at: u32) -> u32 {
    return (image[at >> 2] >> ((at & 3) * 8)) & 0xff;
}

// The rest of the word may be another work-item's, so it changes atomically.
fn result_store_uchar(at: u32, value: u32) {
    let shift = (at & 3) * 8;
    let bits = value << shift;
    atomicAnd(&result[at >> 2], ~(0xffu << shift) | bits);
    atomicOr(&result[at >> 2], bits);
}
