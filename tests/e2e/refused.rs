//! A kernel that cannot be translated, beside one that can.

use crate::support::{Folder, TWICE, TWICE_JOB, each};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        translate_gives_the_others,
        build_leaves_it_out_unless_it_is_named,
        the_native_driver_runs_it
    ]
}

/// PoCL takes `native`, which does as `twice` does.
fn mixed() -> Folder {
    let native = TWICE.replace("twice", "native").replace('}', "__asm__(\"\"); }");
    let piped = "#ifdef PIPE\nkernel void piped(read_only pipe int in) {}\n#endif\n";
    Folder::new().with("twice.cl", [piped, &native, TWICE].concat())
}

fn translate_gives_the_others() {
    let folder = mixed();
    let report = folder.run("translate twice.cl -DPIPE --json").exits(1).report();
    assert_eq!(each(&report, "shaders", "kernel"), ["twice"]);
    assert_eq!(each(&report, "diagnostics", "code"), ["unsupported"; 2]);
    assert_eq!(folder.run("translate twice.cl -DPIPE -k twice").exits(0).stderr, "");
    folder.run("translate twice.cl -DPIPE -k piped").exits(1).says("pipes");
}

fn build_leaves_it_out_unless_it_is_named() {
    let folder = mixed();
    folder.run("build twice.cl -DPIPE -k twice -k piped -o out").exits(1).says("pipes");
    folder.run("build twice.cl -k native -o out").exits(1).says("assembly");
    folder
        .run("build twice.cl -DPIPE -o out")
        .exits(0)
        .says("`piped` is left out")
        .says("`native` is left out");
    assert_eq!(folder.read("out/twice.d.ts").matches("declare const").count(), 1);
}

fn the_native_driver_runs_it() {
    let folder = mixed().with("native.toml", TWICE_JOB.replace("\"twice\"", "\"native\""));
    let report = folder.run("check twice.toml --json").exits(0).report();
    assert_eq!(each(&report, "runs", "engine").len(), 3);
    folder.run("run native.toml --on opencl").exits(0);
    for engine in ["wgpu", "sim"] {
        folder.run(&format!("run native.toml --on {engine}")).exits(1).says("assembly");
    }
}
