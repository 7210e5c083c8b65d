//! `clport inspect`.

use crate::support::{Folder, each};
use serde_json::json;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        shows_the_group_of_the_first_finding,
        shows_the_group_that_is_named,
        tells_the_story_of_an_element,
        gives_all_as_json,
        says_when_there_is_no_local_memory,
    ]
}

/// The second group leaves `tile[1][1]` unset.
fn tiled() -> Folder {
    let job = r#"code = '''
kernel void mirror(global const int *in, global int *out) {
    local int tile[2][2];
    int g = get_global_id(0), l = get_local_id(0);
    if (g != 7) tile[l / 2][l % 2] = in[g];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[g] = tile[1 - l / 2][l % 2];
}'''
buffers.in = { len = 8, range = { start = 10, step = 1 } }
buffers.out = { len = 8 }
launch = [{ global = [8], local = [4], args = ["in", "out"] }]"#;
    Folder::new().with("a.toml", job)
}

fn shows_the_group_of_the_first_finding() {
    (tiled().run("inspect a.toml").exits(1))
        .says("Local memory in group 1 of `mirror`")
        .says("barrier 1, line 5\n  tile  int[2][2]  3 written on line 4; 1 unset")
        .says("[0]  14  15\n    [1]  16   ·")
        .says("[1]  16  !·")
        .says("Traffic of `mirror`, over 8 work-items")
        .says("work-item 5 reads `tile[1][1]`, which was never set");
}

fn shows_the_group_that_is_named() {
    tiled().run("inspect a.toml --group 0").says("[1]  12  13");
    tiled().run("inspect a.toml --group 2").exits(1).says("there is no group 2: the last is 1");
    tiled().run("inspect a.toml --launch 2").exits(1).says("there is no launch 2");
    tiled().run("inspect a.toml --group x").exits(2);
}

fn tells_the_story_of_an_element() {
    (tiled().run("inspect a.toml --element tile[1][0]"))
        .says("16  written by local id 2 on line 4; read by 0 on line 6");
    tiled().run("inspect a.toml --element tile[2][0]").exits(2).says("as far as `tile[1][1]`");
}

fn gives_all_as_json() {
    let report = tiled().run("inspect a.toml --json --group 0").exits(1).report();
    assert_eq!(each(&report, "diagnostics", "code"), ["uninitialized"]);
    assert_eq!(report["trace"]["objects"][0]["shape"], json!([2, 2]));
    let cell = &report["trace"]["snapshots"][1]["objects"][0][3];
    assert_eq!((&cell["value"], &cell["writer"]), (&json!("13"), &json!({"item": 3, "line": 4})));
    assert_eq!(each(&report["traffic"][0], "objects", "name"), ["in", "out", "tile"]);
    assert_eq!(report["traffic"][0]["objects"][0]["loads"]["count"], 7);
}

fn says_when_there_is_no_local_memory() {
    Folder::new()
        .run("inspect twice.toml")
        .exits(0)
        .says("uses no local memory")
        .says("No findings");
}
