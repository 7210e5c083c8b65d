//! `clport capture`, on the C programs in `tests/hosts`.

use crate::support::{Folder, Ran, each, files_below, repository};
use serde_json::json;
use std::process::Command;

const SUMS: &str = "9064 24448 40832 57216\n";

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        each_kernel_becomes_a_job_that_stands_alone,
        a_sequence_shares_its_buffers,
        flags_choose_the_launches,
        every_kind_of_memory_is_recorded,
        what_a_driver_may_vary_is_allowed_to,
        the_hosts_mistakes_are_named,
        awkward_programs_run_on,
        a_recording_that_does_not_fit_is_an_error,
        a_program_without_opencl_is_said_to_be,
    ]
}

/// A folder with the program built as `host`.
fn built(name: &str) -> Folder {
    let folder = Folder::new()
        .with("headers/scale.h", "#include \"../extra/one.h\"\n")
        .with("extra/one.h", "#define EXTRA 1\n");
    let mut compiler = Command::new("cc");
    compiler.arg(repository().join(format!("tests/hosts/{name}.c")));
    Ran::of(compiler.args(["-pthread", "-lOpenCL", "-o"]).arg(folder.path("host"))).exits(0);
    folder
}

/// A folder with the `my-program` of the manual, which succeeds.
pub fn with_my_program() -> Folder {
    let folder = built("pipeline").with("my-program", "#!/bin/sh\n./host\n[ $? = 7 ]\n");
    Ran::of(Command::new("chmod").arg("+x").arg(folder.path("my-program"))).exits(0);
    folder
}

fn jobs(folder: &Folder, name: &str) -> Vec<String> {
    let files = files_below(&folder.path(name), "toml");
    files.iter().map(|file| file.file_stem().unwrap().to_string_lossy().into()).collect()
}

#[track_caller]
fn assert_all_engines_agree(folder: &Folder, jobs: &str) {
    for report in
        folder.run(&format!("check {jobs} --json --on wgpu,opencl,sim")).exits(0).reports()
    {
        assert_eq!(each(&report, "runs", "engine"), ["wgpu", "opencl", "sim"]);
    }
}

fn each_kernel_becomes_a_job_that_stands_alone() {
    let folder = built("pipeline");
    for (flags, out) in [("", "layered"), ("--preload", "preloaded")] {
        let ran = folder.run(&format!("capture {flags} -o {out} -- ./host")).exits(7);
        assert_eq!(ran.stdout, SUMS);
        assert_eq!(ran.stderr.lines().count(), 2, "{ran:?}");
        ran.says("the program's own remark").says("wrote 2 jobs");
        assert_eq!(jobs(&folder, out), ["scale", "sum"]);
    }
    assert_eq!(folder.read("layered/scale.toml"), folder.read("preloaded/scale.toml"));
    for gone in ["headers", "extra"] {
        std::fs::remove_dir_all(folder.path(gone)).unwrap();
    }
    std::fs::rename(folder.path("layered"), folder.path("moved")).unwrap();
    assert_all_engines_agree(&folder, "moved");
    let sum = folder.read("moved/sum.toml");
    for line in ["args.tile = { local = 64 }", "sums = { values = [9064, 24448, 40832, 57216] }"] {
        assert!(sum.contains(line), "{sum}");
    }
    assert!(folder.read("moved/scale.toml").contains(".npy\", rel = "));
}

fn a_sequence_shares_its_buffers() {
    let folder = built("pipeline");
    folder.run("capture --sequence -o out -- ./host").exits(7);
    assert_eq!(jobs(&folder, "out"), ["sequence"]);
    assert_all_engines_agree(&folder, "out");
    let text = folder.read("out/sequence.toml");
    let given: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("args.x = ")).collect();
    assert_eq!(given, ["\"x\"", "\"x\"", "\"x_2\""], "the host wrote to it before the third");
}

fn flags_choose_the_launches() {
    let folder = built("pipeline");
    folder.run("capture --launches 5 -o all -- ./host").exits(7);
    assert_eq!(jobs(&folder, "all"), ["scale", "scale_2", "sum"]);
    assert_eq!(files_below(&folder.path("all"), "npy").len(), 4, "each content is stored once");
    folder.run("capture --kernel scale --skip 1 -o second -- ./host").exits(7);
    assert_eq!(jobs(&folder, "second"), ["scale"]);
    assert_eq!(folder.read("second/scale.toml"), folder.read("all/scale_2.toml"));
    let capped = folder.run("capture --max-size 0 -o none -- ./host").exits(7);
    assert_eq!(capped.says("`scale` was left out").says("1,024 bytes").stdout, SUMS);
}

fn every_kind_of_memory_is_recorded() {
    let folder = built("memory");
    let ran = folder.run("capture -o out -- ./host").exits(0);
    assert_eq!(ran.stderr.lines().count(), 1, "{ran:?}");
    assert_eq!(jobs(&folder, "out"), ["hidden", "hosted", "image", "mapped", "part"]);
    assert_all_engines_agree(&folder, "out");
    for (job, wanted) in [
        ("part", json!([257, 258, 259, 260])),
        ("mapped", json!([2, 12, 22, 32])),
        ("hosted", json!([0, 1, 2, u64::MAX - 1])),
    ] {
        let report = folder.run(&format!("run out/{job}.toml --on sim --json")).report();
        assert_eq!(report["runs"][0]["buffers"]["x"], wanted);
    }
}

fn what_a_driver_may_vary_is_allowed_to() {
    let folder = built("habits");
    folder.run("capture -o out -- ./host").exits(0);
    assert_all_engines_agree(&folder, "out");
    let expected = |job: &str| folder.read(job).split_once("[expect]").unwrap().1.to_owned();
    assert!(expected("out/wave.toml").contains("rel = "));
    assert_eq!(expected("out/gather.toml").matches("unordered = true").count(), 1);
    folder.run("check out/last.toml --on sim").exits(0).says("warning[data-race]");
}

fn the_hosts_mistakes_are_named() {
    let folder = built("mistakes");
    for (mistake, said) in [
        ("build", &["error[undeclared]", "clBuildProgram failed", "undeclared identifier"][..]),
        ("nul", &["error[truncated-source]", "NUL"]),
        (
            "local-buffer",
            &["error[argument]", "(`tile`) of `fill`", "was given a buffer", "barrier("],
        ),
        ("local-zero", &["error[argument]", "a size of 0", "count * sizeof(int), NULL"]),
        ("local-pointer", &["warning[argument]", "`sizeof(cl_mem)`"]),
        ("unset", &["error[argument]", "argument 1 (`tile`) of `fill` was never set"]),
        ("uneven", &["error[work-size]", "48 or 64"]),
        ("unwritten", &["warning[never-written]", "256 bytes"]),
        ("other", &["clEnqueueMigrateMemObjects failed with CL_INVALID_VALUE"]),
    ] {
        let alone = Ran::of(Command::new(folder.path("host")).arg(mistake));
        let ran = folder.run(&format!("capture -o {mistake} -- ./host {mistake}")).exits(0);
        assert_eq!(ran.stdout, alone.stdout);
        said.iter().fold(ran, |ran, text| ran.says(text));
    }
}

fn awkward_programs_run_on() {
    let folder = built("mistakes");
    let capture = |what: &str| folder.run(&format!("capture -o {what} -- ./host {what}"));
    capture("binary").exits(0).says("built from a binary").says("PYOPENCL_NO_CACHE=1");
    capture("user-event").exits(0).says("a user event was pending").says("wrote 1 job");
    capture("crash").exits(128 + 6).says("wrote 1 job");
    capture("linked").exits(0).says("wrote 1 job");
    assert_all_engines_agree(&folder, "user-event crash linked");
}

/// A folder in the place of the records makes each write fail, as a full disk does.
fn a_recording_that_does_not_fit_is_an_error() {
    let script = "mkdir \"$CLPORT_CAPTURE_SPOOL/records.jsonl\" && exec ./host";
    let folder = built("pipeline").with("host.sh", script);
    let ran = folder.run("capture -o out -- sh host.sh").exits(1).says("make room on the disk");
    assert_eq!(ran.stdout, SUMS);
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 0);
}

fn a_program_without_opencl_is_said_to_be() {
    let folder = Folder::new();
    folder.run("capture -o out -- false").exits(1).says("saw no call to OpenCL");
    folder.run("capture -o out -- ./absent").exits(2).says("cannot run `./absent`");
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 0);
}
