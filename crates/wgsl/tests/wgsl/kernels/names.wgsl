// Assumes a buffer of its own for each pointer.

override group_size_x: u32 = 64;
override workgroup_len: u32 = group_size_x;

struct Params {
    override_: i32,
}

@group(0) @binding(0) var<storage, read> storage_: array<i32>;
@group(0) @binding(1) var<storage, read_write> array_: array<i32>;
@group(0) @binding(2) var<uniform> params: Params;
var<workgroup> workgroup_: array<i32, workgroup_len>;

fn fn_(let_: i32, var_: i32) -> i32 {
    return let_ * 10 + var_;
}

fn bitcast_(f32_: i32) -> i32 {
    return f32_ + 1;
}

@compute @workgroup_size(group_size_x)
fn loop_(@builtin(local_invocation_id) local_id: vec3u) {
    let i32_ = i32(local_id.x);
    let u32_ = 3;
    let vec4_ = 4;
    let unnamed = 5;
    let self_ = 6;
    workgroup_[i32_] = storage_[i32_];
    workgroupBarrier();
    let workgroupBarrier_ = workgroup_[3 - i32_];
    let alias_ = fn_(u32_, vec4_);
    let ptr_ = bitcast_(unnamed);
    let discard_ = alias_ + ptr_;
    let continuing_ = self_ * params.override_;
    let target_ = discard_ - continuing_;
    array_[i32_] = workgroupBarrier_ * 1000 + target_;
}
