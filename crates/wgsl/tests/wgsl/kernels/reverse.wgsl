// Assumes no global offset, and a buffer of its own for each pointer.

override group_size_x: u32 = 64;
override tile_len: u32 = group_size_x;

@group(0) @binding(0) var<storage, read> in: array<f32>;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;
var<workgroup> tile: array<f32, tile_len>;

@compute @workgroup_size(group_size_x)
fn reverse(
    @builtin(global_invocation_id) global_id: vec3u,
    @builtin(local_invocation_id) local_id: vec3u,
) {
    let lid = local_id.x;
    tile[lid] = in[global_id.x];
    workgroupBarrier(); // the tile is full
    out[global_id.x] = tile[group_size_x - 1 - lid];
}
