// Assumes a buffer of its own for each pointer.

override group_size_x: u32 = 64;

@group(0) @binding(0) var<storage, read_write> out: array<f32>;
@group(0) @binding(1) var<storage, read_write> n: array<i32>;

// WGSL refuses each of these even where it never runs.
@compute @workgroup_size(group_size_x)
fn traps() {
    let four = array<i32, 4>(1, 2, 3, 4);
    if n[0] == 12345 {
        n[1] = n[2] + four[out_of_range(4)] + (n[3] << 0) + min(max(n[4], 5), 2);
    }
    out[0] = f32_from_bits(0x7f800000);
    out[1] = 3.4028234663852886e38;
    out[2] = f32(is_nan(out[3]));
}

fn out_of_range(a: i32) -> i32 {
    return a;
}

fn f32_from_bits(a: u32) -> f32 {
    return bitcast<f32>(a);
}

fn is_nan(a: f32) -> bool {
    return (bitcast<u32>(a) & 0x7fffffff) > 0x7f800000;
}
