//! `clport check` on the forms of a shader: after each pass, and as a browser gets it.

use crate::support::{Folder, NO_WGPU, Ran, clport, each, repository};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        every_pass_keeps_the_result_with_no_device,
        a_kernel_with_a_finding_is_not_traced,
        check_also_runs_the_portable_shader,
        an_export_past_the_default_limits_says_so,
    ]
}

fn every_pass_keeps_the_result_with_no_device() {
    let mut command = clport();
    command.current_dir(repository().join("tests/cases")).envs([NO_WGPU]);
    command.args([
        "check",
        "--passes",
        "--json",
        "--timeout",
        "300",
        "core",
        "limits",
        "sub-groups",
    ]);
    command.args([
        "full/half-load-store.toml",
        "full/long-division.toml",
        "full/printf-scalars.toml",
    ]);
    command.args([
        "full/image-addressing.toml",
        "backend/large-tables.toml",
        "backend/float-flows.toml",
        "backend/wide-sizes.toml",
        "atomics/wide-in-local-memory.toml",
    ]);
    for line in Ran::of(&mut command).exits(0).stdout.lines() {
        let report: serde_json::Value = serde_json::from_str(line).unwrap();
        let said = each(&report, "diagnostics", "message");
        assert_eq!(
            said.iter().filter(|it| it.ends_with("and none the result")).count(),
            2,
            "{line}"
        );
    }
}

fn a_kernel_with_a_finding_is_not_traced() {
    let job = "code = 'kernel void k(global int *x) { x[0] = get_global_id(0); }'
               buffers.x.len = 1
               launch = [{ global = 8, args = ['x'] }]";
    let report =
        Folder::new().with("a.toml", job).run("check a.toml --passes --json").exits(1).report();
    assert_eq!(each(&report, "diagnostics", "code"), ["data-race"]);
}

fn check_also_runs_the_portable_shader() {
    let job = |ty: &str| {
        format!(
            "code = 'kernel void k(global {ty} *x) {{ x[0] *= x[0]; }}'
             buffers.x.values = [3]
             launch = [{{ global = 1, args = ['x'] }}]"
        )
    };
    let folder = Folder::new().with("long.toml", job("long")).with("int.toml", job("int"));
    let lavapipe =
        std::env::var_os("CLPORT_TEST_LAVAPIPE").map(|driver| ("VK_DRIVER_FILES", driver));
    let check = |line: &str| Ran::of(folder.command(line).envs(lavapipe.clone())).exits(0);
    let report = check("check long.toml --json --on wgpu,sim").report();
    assert_eq!(each(&report, "runs", "engine"), ["wgpu", "sim"]);
    assert!(report["portable"]["device"].as_str().unwrap().ends_with(", portable shader"));
    check("check long.toml").says("portable shader").says("ok: wgpu, opencl and sim agree");
    for same in ["check int.toml --json", "check long.toml --json --portable"] {
        assert!(check(same).report()["portable"].is_null());
    }
}

fn an_export_past_the_default_limits_says_so() {
    let job = "code = 'kernel void k(global int *x) { barrier(CLK_GLOBAL_MEM_FENCE); *x = 1; }'
               buffers.x.len = 40_000_000
               launch = [{ global = 257, local = 257, args = ['x'] }]";
    let ran = Folder::new().with("a.toml", job).run("export a.toml -o page").exits(0);
    ran.says("with WebGPU's default limits, a work-group of 257").says("`x` is over the 128 MiB");
}
