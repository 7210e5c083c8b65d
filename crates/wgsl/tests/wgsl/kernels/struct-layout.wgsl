// Assumes no global offset, and a buffer of its own for each pointer.

override group_size_x: u32 = 64;

struct Body {
    @size(16) pos: vec3f,
    @size(16) mass: i32,
}

@group(0) @binding(0) var<storage, read> bodies: array<Body>;
@group(0) @binding(1) var<storage, read> shift: array<vec3f>;
@group(0) @binding(2) var<storage, read_write> out: array<f32>;
@group(0) @binding(3) var<storage, read_write> sizes: array<i32>;
var<workgroup> stage: array<vec3f, 4>;

@compute @workgroup_size(group_size_x)
fn moment(@builtin(global_invocation_id) global_id: vec3u) {
    let i = i32(global_id.x);
    stage[3 - i] = bodies[i].pos * f32(bodies[i].mass) + shift[i];
    workgroupBarrier();
    let data = stage[i];
    out[u32(i) * 3] = data.x;
    out[u32(i) * 3 + 1] = data.y;
    out[u32(i) * 3 + 2] = data.z;
    if i == 0 {
        sizes[0] = 16;
        sizes[1] = 32;
        sizes[2] = 16;
        sizes[3] = 4;
        sizes[4] = 4;
    }
}
