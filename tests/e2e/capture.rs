//! `clport capture`, on the C programs in `tests/hosts`.

use crate::support::{Folder, Ran, clport, each, files_below, repository};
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
        a_captured_job_fails_when_its_kernel_changes,
        what_nobody_filled_is_not_stored_and_is_found,
        a_sequence_has_its_copies_and_fills,
        a_sequence_says_what_it_lacks,
        an_include_is_read_when_its_program_is_built,
        only_an_unedited_capture_is_replaced,
        jobs_that_the_first_release_captured_pass,
        the_hosts_mistakes_are_named,
        what_a_driver_lets_pass_is_named,
        a_launch_that_ends_its_program_is_kept,
        awkward_programs_run_on,
        a_recording_that_does_not_fit_is_an_error,
        a_program_without_opencl_is_said_to_be,
    ]
}

/// A folder with the program built as `host`.
pub fn built(name: &str) -> Folder {
    let folder = Folder::new()
        .with("headers/scale.h", "#include \"../extra/one.h\"\n")
        .with("extra/one.h", "#define EXTRA 1\n");
    let mut compiler = Command::new("cc");
    compiler.arg(repository().join(format!("tests/hosts/{name}.c")));
    Ran::of(compiler.args(["-pthread", "-lOpenCL", "-lm", "-o"]).arg(folder.path("host"))).exits(0);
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
    assert!(folder.read("moved/scale.toml").contains(".npy\", rounding = true"));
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
    assert!(expected("out/wave.toml").contains("rounding = true"));
    assert_eq!(expected("out/gather.toml").matches("unordered = true").count(), 1);
    folder.run("check out/last.toml --on sim").exits(0).says("warning[data-race]");
}

/// Replaces `old` in the captured source that has it.
fn edit_source(folder: &Folder, old: &str, new: &str) {
    let read = |path| (std::fs::read_to_string(&path).unwrap(), path);
    let mut sources = files_below(&folder.path("out"), "cl").into_iter().map(read);
    let (text, path) = sources.find(|(text, _)| text.contains(old)).unwrap();
    std::fs::write(path, text.replace(old, new)).unwrap();
}

fn a_captured_job_fails_when_its_kernel_changes() {
    let folder = built("results");
    folder.run("capture -o out -- ./host").exits(0);
    assert_all_engines_agree(&folder, "out");
    let queue = folder.read("out/queue.toml");
    let unordered: Vec<_> = queue.lines().filter(|line| line.contains("unordered")).collect();
    assert!(matches!(unordered[..], [line] if line.starts_with("takers = ")), "{queue}");
    assert!(folder.read("out/again.toml").contains("rounding = true"));
    for (job, old, new) in [
        ("bodies", "id = I;", "id = I + 1;"),
        ("reach", "I + 1.0f", "I + 1.001f"),
        ("queue", "squares[ticket]", "squares[7 - ticket]"),
    ] {
        edit_source(&folder, old, new);
        folder.run(&format!("check out/{job}.toml --on sim")).exits(1).says("error[mismatch]");
    }
}

fn what_nobody_filled_is_not_stored_and_is_found() {
    let folder = built("unfilled");
    folder.run("capture -o out -- ./host").exits(0);
    for file in ["toml", "npy", "bin"].iter().flat_map(|it| files_below(&folder.path("out"), it)) {
        let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
        assert!(!text.contains("LEFT") && !text.contains("1413891404"), "{file:?}");
    }
    for job in ["none", "half_of", "copied", "picture"] {
        folder.run(&format!("check out/{job}.toml --on sim")).exits(1).says("error[uninitialized]");
    }
    assert!(folder.read("out/half_of.toml").contains("unset_bytes = [[512, 1024]]"));
    assert_all_engines_agree(&folder, "out/within.toml out/pieces.toml");
}

fn a_sequence_has_its_copies_and_fills() {
    let folder = built("steps");
    let ran = folder.run("capture --sequence -o out -- ./host copies").exits(0);
    assert_eq!(ran.stderr.lines().count(), 1, "{ran:?}");
    assert_eq!(folder.read("out/sequence.toml").matches("\"clport_copy\"").count(), 4);
    assert_all_engines_agree(&folder, "out");
    edit_source(&folder, "0.1f * I", "0.2f * I");
    folder.run("check out --on sim").exits(1).says("`sums` on sim differs");
}

fn a_sequence_says_what_it_lacks() {
    let folder = built("steps");
    let capture = |rest: &str| folder.run(&format!("capture --sequence -o out {rest}")).exits(0);
    capture("-- ./host many");
    assert_eq!(folder.read("out/sequence.toml").matches("[[launch]]").count(), 152);
    capture("--launches 9 -- ./host many")
        .says("the sequence has only the first 9 launches of `bump`")
        .says("a launch of `bump` that was not recorded");
    capture("-- ./host image").says("the job does not compute `x_2`").says("a copy or a fill");
    capture("-- ./host part").says("with which it shares memory");
}

fn an_include_is_read_when_its_program_is_built() {
    let folder = built("steps");
    folder.run("capture -o out -- ./host headers").exits(0);
    assert!(!folder.path("made.h").exists());
    assert_eq!(jobs(&folder, "out"), ["made", "made_2"]);
    assert_all_engines_agree(&folder, "out");
}

fn only_an_unedited_capture_is_replaced() {
    let folder = built("pipeline").with("out/sum.toml", "mine");
    folder.run("capture -o out -- ./host").exits(7).says("`out/sum.toml` was kept");
    folder.run("capture -o out --skip 1 -- ./host").exits(7);
    assert_eq!(jobs(&folder, "out"), ["scale", "sum", "sum_2"]);
    let edited = folder.read("out/scale.toml") + "# checked by hand\n";
    folder.write("out/scale.toml", &edited);
    edit_source(&folder, "by * EXTRA", "by * EXTRA * 9");
    folder.run("capture -o out -- ./host").exits(7);
    assert_eq!([folder.read("out/scale.toml"), folder.read("out/sum.toml")], [&edited, "mine"]);
    assert_all_engines_agree(&folder, "out/scale_2.toml");
    edit_source(&folder, "EXTRA * 9", "EXTRA * 8");
    folder.run("capture -o out --force -- ./host out/sum.toml").exits(7).says("the program takes");
    assert_eq!(folder.read("out/sum.toml"), "mine");
    assert_ne!(folder.read("out/scale.toml"), edited);
}

fn jobs_that_the_first_release_captured_pass() {
    let mut command = clport();
    command
        .args(["check", "--on", "wgpu,opencl,sim"])
        .arg(repository().join("tests/frozen/captured"));
    Ran::of(&mut command).exits(0).says("5 jobs: 5 ok");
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

/// `exec` says the same.
fn what_a_driver_lets_pass_is_named() {
    let folder = built("causes");
    for (mistake, said) in [
        ("doubles", "warning[layout]: `in` almost surely holds `double` numbers"),
        ("triples", "[layout]: each element of `points` is almost surely a packed triple"),
        ("read-only", "warning[access]: `scale` writes `out`, whose memory was made with"),
        ("write-only", "warning[access]: `scale` reads `out`"),
        ("mapped", "error[access]: argument 1 (`out`) of `scale` is still mapped"),
        ("none", ""),
    ] {
        for command in [&format!("capture -o {mistake}"), "exec --on sim", "exec --on opencl,sim"] {
            let ran = folder.run(&format!("{command} -- ./host {mistake}")).says(said);
            let count =
                ran.stderr.matches("warning[").count() + ran.stderr.matches("error[").count();
            // Past the triples the native driver reads whatever its heap holds, which may differ.
            let differs = mistake == "triples" && ran.stderr.contains("error[mismatch]");
            let expected = usize::from(mistake != "none") + usize::from(differs);
            assert_eq!(count, expected, "{command}: {}", ran.stderr);
        }
    }
}

fn a_launch_that_ends_its_program_is_kept() {
    let folder = built("causes");
    for (out, line, jobs) in [
        ("first", "-- ./host first-crashes", "wrote 1 job"),
        ("last", "-- ./host last-crashes", "wrote 2 jobs"),
        ("all", "--sequence -- ./host last-crashes", "wrote 1 job"),
    ] {
        let ran = folder.run(&format!("capture -o {out} {line}")).exits(128 + 11);
        ran.says("ended during a launch of `scale`").says(jobs);
        folder.run(&format!("check {out} --on sim")).exits(1).says("error[out-of-bounds]");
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
    folder.run("capture --preload -o out -- false").exits(1).says("opens the loader with `dlopen`");
    folder.run("capture -o out -- ./absent").exits(2).says("cannot run `./absent`");
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 0);
}
