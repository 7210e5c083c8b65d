// Assumes no global offset, and a buffer of its own for each pointer.

override group_size_x: u32 = 64;

@group(0) @binding(0) var<storage, read_write> out: array<i32>;
@group(0) @binding(1) var<storage, read_write> count: array<atomic<i32>>;
@group(0) @binding(2) var<storage, read> three: array<i32>;

fn note(log_: ptr<function, i32>, digit: i32, value: i32) -> i32 {
    *log_ = *log_ * 10 + digit;
    return value;
}

@compute @workgroup_size(group_size_x)
fn effects(@builtin(global_invocation_id) global_id: vec3u) {
    let i = i32(global_id.x);
    var a = 0;
    var b = 0;
    var log_ = 0;
    let o = 5 * i;
    var chosen: i32;
    if (i & 1) != 0 {
        let old = a;
        a++;
        chosen = old;
    } else {
        b++;
        chosen = b;
    }
    out[o] = chosen;
    var holds = note(&log_, 1, i & 2) != 0;
    if holds {
        holds = note(&log_, 2, i & 4) != 0;
    }
    if !holds {
        holds = note(&log_, 3, i & 1) != 0;
    }
    out[o + 2] = i32(holds);
    out[o + 1] = log_;
    a += 2;
    b += a;
    out[o + 3] = a * b;
    var holds_2 = i > 4;
    if holds_2 {
        holds_2 = atomicAdd(&count[0], 1) != 0;
    }
    var chosen_2: i32;
    if i < 3 {
        chosen_2 = three[i];
    } else {
        chosen_2 = -1;
    }
    out[o + 4] = chosen_2;
}
