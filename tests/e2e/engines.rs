//! The native engines, and the child processes that hold them.

use crate::support::{Folder, NO_OPENCL, NO_WGPU, Ran, TWICE, TWICE_JOB, each};
use serde_json::json;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        devices_says_what_is_at_hand_and_how_to_get_the_rest,
        an_endless_kernel_is_stopped_on_each_device,
        a_crash_does_not_stop_the_next_job,
        a_driver_that_cuts_loops_short_is_not_believed,
        work_items_of_different_groups_do_not_share_a_drivers_loop_allowance,
        the_drivers_build_log_is_shown,
        includes_and_options_reach_the_driver,
        a_link_keeps_the_driver_from_other_files,
        limits_are_named_with_the_need,
        printf_stays_out_of_the_report_and_says_what_it_dropped,
        a_benchmark_gives_the_results_of_one_run,
        no_child_outlives_its_parent,
    ]
}

/// `body` is that of a kernel with one `int` buffer, `x`, which starts as `[1]`.
fn job(body: &str, launch: &str) -> String {
    format!(
        "code = '''kernel void f(volatile global int *x) {{ {body} }}'''\n\
         buffers.x = {{ type = 'int', values = [1] }}\n\
         launch = [{{ args = ['x'], {launch} }}]\n"
    )
}

fn endless() -> String {
    job("while (x[0] > 0) x[0] = 1;", "global = [1]")
}

fn folder() -> Folder {
    Folder::new()
        .with("good.toml", format!("{TWICE_JOB}[expect]\nout = {{ values = [2, 4, 6, 8] }}\n"))
}

fn devices_says_what_is_at_hand_and_how_to_get_the_rest() {
    let folder = folder();
    let engines = folder.run("devices --json").exits(0).reports();
    assert!(engines.len() == 3 && engines.iter().all(|it| it["device"].is_string()), "{engines:?}");
    let bare = Ran::of(folder.command("devices").envs([NO_WGPU, NO_OPENCL])).exits(0);
    bare.says("mesa-vulkan-drivers").says("pocl-opencl-icd");
    for (at, engine) in ["wgpu", "opencl"].into_iter().enumerate() {
        let name = engines[at]["device"].as_str().unwrap().split(' ').next().unwrap();
        folder.run(&format!("run good.toml --on {engine} --device abacus")).exits(3).says(name);
        let part = name.to_uppercase();
        folder.run(&format!("run good.toml --on {engine} --device {part}")).exits(0).says(name);
    }
}

fn an_endless_kernel_is_stopped_on_each_device() {
    let folder = folder().with("endless.toml", endless());
    // The first run leaves the driver's cache warm, so the limit is not spent on compiling.
    folder.run("check good.toml --on opencl").exits(0);
    for engine in ["wgpu", "opencl"] {
        let line = format!("check endless.toml good.toml --on {engine} --json --timeout 10");
        let reports = folder.run(&line).exits(1).reports();
        assert_eq!(each(&reports[0], "diagnostics", "code"), ["timeout"]);
        assert_eq!(reports[1]["ok"], true);
    }
}

fn a_crash_does_not_stop_the_next_job() {
    let folder = folder().with("wild.toml", job("x[(long)x[0] << 60] = 0;", "global = [1]"));
    let reports =
        folder.run("check good.toml wild.toml good.toml --on opencl --json").exits(1).reports();
    assert_eq!(
        json!([reports[0]["ok"], reports[1]["ok"], reports[2]["ok"]]),
        json!([true, false, true])
    );
    assert!(each(&reports[1], "diagnostics", "message").iter().any(|it| it.contains("crashed")));
}

/// On Debian 12, it cuts loops short.
fn systems_lavapipe() -> std::path::PathBuf {
    let drivers = std::fs::read_dir("/usr/share/vulkan/icd.d").unwrap().flatten();
    let mut drivers = drivers.filter(|it| it.file_name().to_string_lossy().starts_with("lvp_"));
    drivers.next().expect("install mesa-vulkan-drivers").path()
}

fn work_items_of_different_groups_do_not_share_a_drivers_loop_allowance() {
    let body = "int n = 50000 * x[0], id = get_global_id(0); uint sum = id;
                if (id == 0) for (int i = 0; i < n; i++) sum += sum >> 3 ^ i;
                if (id == 1) for (int i = 0; i < n; i++) sum ^= sum * 5 + i;
                if (sum == 0xdeadbeef) x[0] = 0;";
    let folder = folder().with("two.toml", job(body, "global = [65536], local = [1]"));
    let mut command = folder.command("check two.toml --on wgpu,sim");
    Ran::of(command.env("VK_DRIVER_FILES", systems_lavapipe())).exits(0);
}

/// A later lavapipe must give the whole count.
fn a_driver_that_cuts_loops_short_is_not_believed() {
    let body = "for (int i = 0, n = 70000 * x[0]; i < n; i++) x[i / 70000]++;";
    let folder = folder().with("long.toml", job(body, "global = [1]"));
    let mut command = folder.command("run long.toml good.toml --on wgpu --json");
    let reports = Ran::of(command.env("VK_DRIVER_FILES", systems_lavapipe())).reports();
    let is_right = reports[0]["runs"][0]["buffers"]["x"] == json!([70001]);
    let said = each(&reports[0], "diagnostics", "message");
    assert!(is_right || said == ["the driver ended a long loop early"], "{reports:?}");
    assert_eq!(reports[1]["ok"], true);
}

fn the_drivers_build_log_is_shown() {
    let folder = folder().with("a.toml", job("x[0] = nothing;", "global = [1]"));
    folder
        .run("run a.toml --on opencl --force")
        .exits(1)
        .says("build log")
        .says("identifier 'nothing'");
}

fn includes_and_options_reach_the_driver() {
    let options = r#"options = '-I "my headers" -DNUMBER="signed int"'"#;
    let folder = folder();
    folder.write("a b/job.toml", format!("{options}\n{}", folder.read("good.toml")));
    folder
        .write("a b/twice.cl", format!("#include <two.h>\n{}", TWICE.replace('2', "(NUMBER)TWO")));
    folder.write("a b/my headers/two.h", "#include \"../one.h\"\n#define TWO (ONE + ONE)\n");
    folder.write("a b/one.h", "#define ONE 1\n");
    Ran::of(folder.command("check --on opencl").arg("a b/job.toml")).exits(0);
}

fn a_link_keeps_the_driver_from_other_files() {
    let folder = folder().with("private.h", "#error a private text\n");
    let hidden =
        format!("#ifdef __clang__\n#include \"{}\"\n#endif\n", folder.path("private.h").display());
    folder.write("twice.cl", hidden + TWICE);
    let link = folder.run("share good.toml").exits(0).stdout;
    let ran =
        folder.run(&format!("run {link} --on opencl")).exits(1).says("a link may not include");
    assert!(!ran.stderr.contains("a private text"));
}

fn limits_are_named_with_the_need() {
    let folder = folder()
        .with("local.toml", job("local int t[1 << 24]; t[x[0]] = 1; x[0] = t[1];", "global = [1]"))
        .with("buffer.toml", TWICE_JOB.replace("len = 4", "len = 600_000_000"));
    let refused = |line| folder.run(line).exits(1).says("device-limit");
    refused("run local.toml --on opencl").says("67108864").says("CL_DEVICE_LOCAL_MEM_SIZE");
    refused("run buffer.toml --on wgpu").says("`out` needs 2400000000 bytes").says("Size is");
}

fn printf_stays_out_of_the_report_and_says_what_it_dropped() {
    let print = r#"printf("%d\n", (int)get_global_id(0));"#;
    let folder = folder()
        .with("few.toml", job(print, "global = [1], offset = [5], repeat = 2"))
        .with("many.toml", job(print, "global = [262144]"));
    let report = folder.run("check few.toml --on wgpu,opencl --json").exits(0).report();
    assert_eq!(each(&report, "runs", "printf"), ["5\n5\n"; 2]);
    let report = folder.run("run many.toml --on wgpu --json").exits(0).report();
    let dropped = 262144 - each(&report, "runs", "printf")[0].lines().count();
    let warning = each(&report, "diagnostics", "message")[0];
    assert!(warning.contains(&format!("{dropped} of 262144 calls were dropped")), "{warning}");
}

fn a_benchmark_gives_the_results_of_one_run() {
    let text = job("x[0] += 1;", "global = [1], repeat = 100") + "expect.x = { values = [101] }";
    let report =
        folder().with("a.toml", text).run("bench a.toml --on wgpu,opencl --json").exits(0).report();
    assert!((0..2).all(|run| report["runs"][run]["kernel_ms"].as_f64() > Some(0.0)), "{report}");
}

/// With this variable a child shares its parent's standard error, which ends when both have.
fn no_child_outlives_its_parent() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;
    use std::time::Duration;

    let folder = folder().with("endless.toml", endless());
    for engine in ["wgpu", "opencl"] {
        let mut command =
            folder.command(&format!("check good.toml endless.toml --on {engine} --json"));
        command.env("CLPORT_DRIVER_OUTPUT", "1").stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut parent = command.spawn().unwrap();
        let (stdout, mut stderr) = (parent.stdout.take().unwrap(), parent.stderr.take().unwrap());
        let mut reports = BufReader::new(stdout).lines();
        assert!(reports.next().unwrap().unwrap().contains(engine));
        std::thread::sleep(Duration::from_secs(1));
        parent.kill().unwrap();
        parent.wait().unwrap();
        let (sender, ended) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(stderr.read_to_end(&mut Vec::new()).is_ok()));
        assert_eq!(ended.recv_timeout(Duration::from_secs(60)), Ok(true), "{engine} lives on");
    }
}
