//! `run`, `check`, `bench` and `new`, when all is well or a result is wrong.

use crate::support::{Folder, NO_OPENCL, NO_WGPU, Ran, TWICE, TWICE_JOB, each};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        run_reports_as_the_interface_says,
        run_falls_back_and_says_why,
        run_shows_text_grids_and_printf,
        unsupported_leaves_a_job_to_opencl,
        force_leaves_any_error_to_opencl,
        a_bare_kernel_runs_and_its_job_can_be_saved,
        a_saved_result_reads_back,
        check_compares_every_engine,
        check_needs_something_to_compare_with,
        a_mismatch_names_elements_and_engines,
        size_t_is_wide_unless_asked_and_then_explained,
        a_folder_is_checked_in_order_past_failures,
        watch_checks_again_on_save,
        bench_times_and_compares,
        new_writes_an_example_and_overwrites_nothing,
        completions_know_the_commands,
    ]
}

/// A job that launches `code` once, on one work-item, with a buffer `x`.
pub fn single(code: &str, x: &str) -> String {
    format!(
        "code = '''\n{code}'''\nbuffers.x = {{ {x} }}\n[[launch]]\nglobal = [1]\nargs = ['x']\n"
    )
}

fn run_reports_as_the_interface_says() {
    let report = Folder::new().run("run ./twice.toml --json").exits(0).report();
    assert_eq!((&report["job"], &report["ok"]), (&json!("./twice.toml"), &json!(true)));
    let run = &report["runs"][0];
    assert_eq!((&run["engine"], &run["printf"]), (&json!("wgpu"), &json!("")));
    assert_eq!(run["buffers"], json!({"in": [1, 2, 3, 4], "out": [2, 4, 6, 8]}));
    assert!(run["kernel_ms"].is_f64() && run["device"].is_string());
    assert_eq!(report["diagnostics"], json!([]));
}

fn run_falls_back_and_says_why() {
    let folder = Folder::new();
    let run = |line, hidden: &[(&str, &str)]| Ran::of(folder.command(line).envs(hidden.to_vec()));
    let report = run("run twice.toml --json", &[NO_WGPU]).exits(0).report();
    assert_eq!(each(&report, "runs", "engine"), ["opencl"]);
    let report = run("run twice.toml --json", &[NO_WGPU, NO_OPENCL]).exits(0).report();
    assert_eq!(each(&report, "runs", "engine"), ["sim"]);
    assert_eq!(each(&report, "skipped", "engine"), ["wgpu", "opencl"]);
    run("run twice.toml", &[NO_WGPU]).exits(0).says("skipped").says("2  4  6  8");
    run("run twice.toml --on wgpu", &[NO_WGPU]).exits(3).says("`wgpu` is missing");
    run("check twice.toml --on sim,opencl", &[NO_OPENCL]).exits(3).says("`opencl` is missing");
    run("check twice.toml", &[NO_WGPU]).exits(3).says("unchecked: no WGSL was run");
    assert_eq!(run("check twice.toml --json", &[NO_WGPU]).exits(3).report()["ok"], false);
    run("check twice.toml --on sim,opencl", &[NO_WGPU]).exits(0);
    run("check twice.toml", &[NO_OPENCL]).exits(0).says("wgpu and sim agree");
}

fn run_shows_text_grids_and_printf() {
    let code =
        "kernel void k(global char *x) { x[0] = 'H'; printf(\"a=%d\", 1); printf(\"!\\n\"); }";
    let grid = single("kernel void k(global int *x) { x[4] = -7; }", "shape = [3, 2], fill = 0");
    let folder =
        Folder::new().with("a.toml", single(code, "text = 'hi', len = 4")).with("b.toml", grid);
    folder.run("run a.toml --on sim").exits(0).says("\"Hi\"").says("[0]  a=1!\n");
    folder.run("run b.toml --on sim").exits(0).says("int[3 × 2]").says("[1]  0  -7  0\n");
}

fn unsupported_leaves_a_job_to_opencl() {
    let code = "kernel void k(global long *x) { __asm__(\"\"); *x += 5; }";
    let folder = Folder::new().with("a.toml", single(code, "values = [1]"));
    for line in ["run a.toml --json", "run a.toml --json --on opencl"] {
        let report = folder.run(line).exits(0).report();
        assert_eq!(each(&report, "runs", "engine"), ["opencl"]);
        assert_eq!(report["runs"][0]["buffers"]["x"], json!([6]));
    }
    folder.run("run a.toml").exits(0).says("warning[unsupported]");
    folder.run("run a.toml --on wgpu").exits(1).says("error[unsupported]");
    let report = folder.run("check a.toml --json").exits(1).report();
    assert_eq!(each(&report, "runs", "engine"), ["opencl"]);
    assert_eq!(
        each(&report, "diagnostics", "code").iter().filter(|it| **it == "unsupported").count(),
        1
    );
}

fn force_leaves_any_error_to_opencl() {
    let code = "kernel void k(global int *x) { x[0] = __clang_major__ > 0; }";
    let folder = Folder::new().with("a.toml", single(code, "len = 1"));
    folder.run("run a.toml --on opencl").exits(1).says("error[undeclared]");
    let report = folder.run("run a.toml --on opencl --force --json").exits(0).report();
    assert_eq!(report["runs"][0]["buffers"]["x"], json!([1]));
    assert_eq!(each(&report, "diagnostics", "severity"), ["warning"]);
}

fn a_bare_kernel_runs_and_its_job_can_be_saved() {
    let source = "#include \"step.h\"\nkernel void a(global int *x, int n) { x[get_global_id(0)] *= n * STEP * K; }\n";
    let folder = Folder::new()
        .with("k/two.cl", [source, TWICE].concat())
        .with("my inc/step.h", "#define STEP 10");
    let flags = ["-I", "my inc", "-DK=(1 + 1)", "-cl-std=CL1.2"];
    let run = |line| Ran::of(folder.command(line).args(flags));
    run("run k/two.cl").exits(2).says("`a` or `twice`");
    run("run k/two.cl -k a --arg m=1").exits(2).says("no parameter `m`");
    let report = run("run k/two.cl -k a --arg x=1,2,3 --json").exits(0).report();
    assert_eq!(report["runs"][0]["buffers"]["x"], json!([60, 120, 180]));
    run("new k/two.cl -k a --arg x=1,2,3").exits(0);
    assert_eq!(
        folder.run("run two.toml --json").report()["runs"][0]["buffers"]["x"],
        json!([60, 120, 180])
    );
    folder
        .run("check twice.cl --global 96 --local 32")
        .exits(0)
        .says("global = [96]\nlocal = [32]");
}

fn a_saved_result_reads_back() {
    let folder = Folder::new();
    folder.run("run twice.toml --on sim --save out=new/out.csv --save in=in.npy").exits(0);
    assert_eq!(folder.read("new/out.csv"), "2\n4\n6\n8\n");
    let report = folder.run("run twice.cl --on sim --arg in=in.npy --json").exits(0).report();
    assert_eq!(report["runs"][0]["buffers"]["out"], json!([2, 4, 6, 8]));
    folder.run("run twice.toml --save uot=a.csv").exits(2).says("did you mean `out`?");
    folder.run("run twice.toml --save out=a.gif").exits(2).says(".png");
    folder.run("run twice.toml --on sim --save out=a.png").exits(1).says("shape");
}

fn check_compares_every_engine() {
    let report = Folder::new().run("check twice.toml --json").exits(0).report();
    assert_eq!(each(&report, "runs", "engine"), ["wgpu", "opencl", "sim"]);
    assert!(report["runs"][0].get("buffers").is_none());
}

fn check_needs_something_to_compare_with() {
    let folder =
        Folder::new().with("a.toml", format!("{TWICE_JOB}[expect]\nout.values = [2, 4, 6, 8]"));
    folder.run("check twice.toml --on sim").exits(3).says("nothing to compare");
    folder.run("check a.toml --on sim").exits(0);
}

fn a_mismatch_names_elements_and_engines() {
    let job =
        TWICE_JOB.replace("len = 4", "shape = [2, 2]") + "[expect]\nout.values = [2, 4, 7, 9]";
    let ran = Folder::new().with("a.toml", job).run("check a.toml").exits(1);
    ran.says("`out` on wgpu, opencl and sim differs from [expect] in 2 of 4 elements")
        .says("out[2] at (0, 1) is 6, not 7")
        .says("out[3] at (1, 1) is 8, not 9");
}

fn size_t_is_wide_unless_asked_and_then_explained() {
    let code = "kernel void k(global ulong *x) { x[0] = get_global_id(0) - 1; }";
    let folder = Folder::new().with("a.toml", single(code, "len = 1"));
    folder.run("check a.toml").exits(0);
    let narrow = folder.run("check a.toml --address-bits 32");
    narrow.exits(1).says("error[mismatch]").says("leave out `--address-bits 32`");
}

fn a_folder_is_checked_in_order_past_failures() {
    let good = TWICE_JOB.replace("twice.cl", "../twice.cl");
    let folder =
        Folder::new().with("d/a.toml", "title = ").with("d/b.toml", good.replace("[4]", "[0]"));
    let folder = folder.with("d/c.toml", good).with("empty/readme", "");
    let reports =
        folder.run("check d gone.toml twice.toml --json --on sim,wgpu").exits(2).reports();
    let verdicts: Vec<_> = reports.iter().map(|it| json!([it["job"], it["ok"]])).collect();
    let wanted = json!([
        ["d/a.toml", false],
        ["d/b.toml", false],
        ["d/c.toml", true],
        ["gone.toml", false],
        ["twice.toml", true]
    ]);
    assert_eq!(json!(verdicts), wanted);
    folder.run("check d --on sim,wgpu").exits(2).says("3 jobs: 1 ok, 2 failed");
    folder.run("check empty").exits(2).says("folder");
}

fn watch_checks_again_on_save() {
    let folder = Folder::new();
    let mut command = folder.command("check twice.toml --watch --json --on sim");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let first = lines.next();
    folder.write("twice.cl", TWICE.replace("2 *", "two *"));
    let second = lines.next();
    folder.write("saving", TWICE);
    std::fs::rename(folder.path("saving"), folder.path("twice.cl")).unwrap();
    let is_mended = lines.any(|line| line.unwrap().contains("\"ok\":true"));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.unwrap().unwrap().contains("\"ok\":true"));
    assert!(second.unwrap().unwrap().contains("\"undeclared\"") && is_mended);
}

fn bench_times_and_compares() {
    let folder = Folder::new().with("a.toml", format!("{TWICE_JOB}[expect]\nout.fill = 1"));
    let report = folder.run("bench twice.toml --json").exits(0).report();
    assert_eq!(each(&report, "runs", "engine"), ["wgpu", "opencl"]);
    assert_eq!(report["runs"][1]["samples_ms"].as_array().unwrap().len(), 10);
    folder.run("bench twice.toml").exits(0).says("agree").says("wgpu / opencl").says("GB/s");
    folder.run("bench a.toml --on sim").exits(1).says("differ");
}

fn new_writes_an_example_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.run("new").exits(0).says("saxpy");
    folder.run("new saxpi").exits(2).says("did you mean `saxpy`?");
    folder.run("new saxpy -o here").exits(0);
    folder.run("check here/saxpy.toml").exits(0);
    folder.write("here/saxpy.cl", "mine");
    folder.run("new saxpy -o here").exits(2).says("is there already");
    assert_eq!(folder.read("here/saxpy.cl"), "mine");
}

fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Folder::new().run(&format!("completions {shell}")).exits(0).says("address-bits");
    }
}
