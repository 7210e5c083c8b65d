// Assumes a buffer of its own for each pointer.

override group_size_x: u32 = 64;

struct Params {
    zero: u32,
}

@group(0) @binding(0) var<storage, read_write> state: array<atomic<i32>>;
@group(0) @binding(1) var<storage, read> steady: array<i32>;
@group(0) @binding(2) var<uniform> params: Params;
var<workgroup> turn: array<atomic<u32>, 2>;

// A cast is enough. `steady` is volatile too, but nothing writes it.
@compute @workgroup_size(group_size_x)
fn wait() {
    atomicStore(&turn[0], bitcast<u32>(opaque(f32(atomicLoad(&state[1])))));
    while atomicLoad(&state[0]) < steady[0] {
    }
    atomicStore(&state[0], i32(bitcast<f32>(atomicLoad(&turn[1]))));
}

// Gives x, in a way that the driver cannot see through, and so cannot rearrange.
fn opaque(x: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + params.zero);
}
