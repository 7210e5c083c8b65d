// Assumes no global offset, and a buffer of its own for each pointer.

override group_size_x: u32 = 64;

@group(0) @binding(0) var<storage, read_write> data: array<i32>;
@group(0) @binding(1) var<storage, read> rounds: array<i32>;
var<workgroup> count: i32;
var<workgroup> ring: array<i32, 8>;
var<workgroup> vote: atomic<u32>;

@compute @workgroup_size(group_size_x)
fn rotate_rounds(
    @builtin(global_invocation_id) global_id: vec3u,
    @builtin(local_invocation_id) local_id: vec3u,
    @builtin(workgroup_id) group_id: vec3u,
) {
    let lid = i32(local_id.x);
    if lid == 0 {
        count = rounds[group_id.x];
    }
    ring[lid] = data[global_id.x];
    workgroupBarrier();
    var r = 0;
    var going = true;
    while true {
        going = going && r < count;
        if !any_item(going) {
            break;
        }
        var next: i32;
        if going {
            next = ring[(lid + 1) % 8] + r + (ring[lid] & 1);
        }
        workgroupBarrier();
        if going {
            ring[lid] = next;
        }
        workgroupBarrier();
        if going {
            r++;
        }
    }
    data[global_id.x] = ring[lid];
}

// Whether the condition holds for any work-item of the group.
fn any_item(condition: bool) -> bool {
    atomicStore(&vote, 0);
    workgroupBarrier();
    if condition {
        atomicStore(&vote, 1);
    }
    return workgroupUniformLoad(&vote) != 0;
}
