// Assumes no global offset, and a buffer of its own for each pointer.

override group_size_x: u32 = 64;

struct Params {
    zero: u32,
}

@group(0) @binding(0) var<storage, read_write> flag: array<atomic<i32>>;
@group(0) @binding(1) var<storage, read_write> data: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> result: array<f32>;
@group(0) @binding(3) var<uniform> params: Params;
var<private> replaced: u32;

// The flag is polled, and `data` crosses a fence. `result` is only written, and stays plain.
@compute @workgroup_size(group_size_x)
fn relay(@builtin(global_invocation_id) global_id: vec3u, @builtin(workgroup_id) group_id: vec3u) {
    if group_id.x == 0 {
        let old = atomicExchange(&data[0], 0x40000000);
        replaced |= old;
        wait_for_stores();
        let old_2 = atomicExchange(&flag[0], 1);
        replaced |= u32(old_2);
    } else {
        while atomicLoad(&flag[0]) == 0 {
        }
        result[global_id.x] = bitcast<f32>(atomicLoad(&data[0]));
    }
}

// Stands for a fence. The test never holds, but it needs the result of each store so far.
fn wait_for_stores() {
    if (replaced & params.zero) != 0 {
        atomicStore(&flag[0], 0);
    }
}
