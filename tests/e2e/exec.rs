//! `clport exec`. Each program in `tests/hosts/whole` must behave as it does on the native driver.

use crate::capture::built;
use crate::support::{Folder, NO_OPENCL, NO_WGPU, Ran, clport, each, files_below, repository};
use libtest_mimic::Trial;
use serde_json::{Value, json};
use std::process::Command;

pub fn tests() -> Vec<Trial> {
    let programs = files_below(&repository().join("tests/hosts/whole"), "c").into_iter();
    let whole = programs.map(|path| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        Trial::test(format!("exec::{name}_behaves_as_on_the_native_driver"), move || {
            behaves_as_on_the_native_driver(&name);
            Ok(())
        })
    });
    let others = trials![
        wrong_calls_get_their_codes_and_each_cause_once,
        each_build_has_its_own_variables_and_its_own_rule_for_groups,
        a_program_sizes_its_launch_by_its_sub_groups,
        what_is_unset_stays_so_through_launches_and_copies,
        a_finding_is_told_once_though_nobody_waits,
        a_crash_keeps_its_status_and_its_findings,
        a_loop_of_launches_needs_one_shader_and_finds_it_on_disk,
        rounding_and_the_order_of_atomics_are_no_mismatch,
        a_launch_that_differs_is_named_and_saved,
        memory_that_is_mapped_or_overlaps_is_named,
        an_endless_kernel_is_stopped,
        a_missing_engine_is_named,
        the_program_keeps_its_own_children_and_status,
        the_driver_can_be_registered_for_good,
    ];
    whole.chain(others).collect()
}

fn behaves_as_on_the_native_driver(name: &str) {
    let (folder, home) = (built(&format!("whole/{name}")), repository().join("tests/hosts/whole"));
    let native = Ran::of(Command::new(folder.path("host")).current_dir(&home)).exits(0);
    for engines in ["wgpu", "sim", "wgpu,opencl,sim"] {
        let mut command = clport();
        command.args(["exec", "--on", engines, "--"]).arg(folder.path("host")).current_dir(&home);
        command.envs((!engines.contains("opencl")).then_some(NO_OPENCL));
        assert_eq!(Ran::of(&mut command).exits(0).stdout, native.stdout, "on {engines}");
    }
}

/// How `driven` ended, and its report as one object.
fn driven(folder: &Folder, flags: &str, mode: &str) -> (Ran, Value) {
    let ran = folder.run(&format!("exec --report report.json {flags} -- ./host {mode}"));
    let lines: Vec<Value> = folder
        .read("report.json")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let of_type =
        |wanted: &str| Value::from_iter(lines.iter().filter(|it| it["type"] == wanted).cloned());
    (
        ran,
        json!({"diagnostics": of_type("diagnostic"), "kernels": of_type("kernel"), "jobs": of_type("job")}),
    )
}

fn wrong_calls_get_their_codes_and_each_cause_once() {
    let (ran, report) = driven(&built("driven"), "--on sim", "wrong");
    assert_eq!(ran.stdout, "-52 -51 -49 -30 -46 -13 -11\n".repeat(2) + "-54 -38 -38\n");
    let causes = [
        "argument 1 (`n`) of `add` was never set",
        "CL_INVALID_ARG_SIZE (-51) for argument 1 (`n`)",
        "`add` has 2 parameters",
        "from byte 4 to 4,100, in a buffer of 4,096 bytes",
        "has no kernel `ad`",
        "the origin 3 is no multiple",
        "`y`",
        "a global size of 10, no multiple of its local size, 4",
        "argument 0 (`x`) of `add` was released",
        "the memory object has been released",
    ];
    let messages = each(&report, "diagnostics", "message");
    assert_eq!(messages.len(), causes.len(), "{messages:#?}");
    for (message, cause) in messages.iter().zip(causes) {
        assert!(message.contains(cause), "{message}");
    }
    ran.exits(1).says("`int` has 4 bytes, and the host gave 2");
}

fn each_build_has_its_own_variables_and_its_own_rule_for_groups() {
    let folder = built("modern");
    for engine in ["wgpu", "sim"] {
        let ran = folder.run(&format!("exec --on {engine} -- ./host")).says("`feed` is left out");
        assert_eq!(ran.stdout, "1 1 0\n0 0 157 4\n-54 0 132 4\n");
    }
}

fn a_program_sizes_its_launch_by_its_sub_groups() {
    let folder = built("sub-groups");
    for engine in ["wgpu", "sim"] {
        let ran = folder.run(&format!("exec --on {engine} -- ./host")).exits(0);
        assert_eq!(ran.stdout, "3 of 32: 32 32 31\n3 of 8: 8 8 7\n");
    }
}

fn what_is_unset_stays_so_through_launches_and_copies() {
    let folder = built("driven");
    let (ran, report) = driven(&folder, "--on sim", "unset 4");
    assert_eq!((&*ran.exits(0).stdout, &report["diagnostics"]), ("0 10\n", &json!([])));
    let (ran, report) = driven(&folder, "--on sim --save kept", "unset 8");
    folder.run("check kept --on sim").exits(1).says("uninitialized");
    ran.exits(1).says("10 / from[get_global_id(0)]");
    assert_eq!(each(&report, "kernels", "verdict"), ["ok", "uninitialized"]);
    assert_eq!(report["diagnostics"][0]["line"], 3);
}

fn a_finding_is_told_once_though_nobody_waits() {
    let (ran, report) = driven(&built("driven"), "--on sim", "race");
    ran.exits(1).says("5 launches of 1 kernel");
    assert_eq!(each(&report, "diagnostics", "code"), ["data-race"]);
    assert_eq!(
        (&report["kernels"][0]["launches"], &report["kernels"][0]["ok"]),
        (&json!(5), &json!(false))
    );
}

fn a_crash_keeps_its_status_and_its_findings() {
    let (ran, report) = driven(&built("driven"), "--on sim", "crash");
    ran.exits(134).says("5 launches");
    assert_eq!(each(&report, "diagnostics", "code"), ["data-race"]);
}

fn a_loop_of_launches_needs_one_shader_and_finds_it_on_disk() {
    let folder = built("driven");
    let run = || {
        Ran::of(
            folder
                .command("exec --on wgpu -- ./host loop")
                .env("CLPORT_CACHE", folder.path("cache")),
        )
    };
    assert_eq!(run().exits(0).says("1,000 launches").stdout, "0 495000\n");
    let entries =
        std::fs::read_dir(folder.path("cache/shaders")).unwrap().map(|it| it.unwrap().path());
    let mut shaders = Vec::new();
    for entry in entries {
        let mut stored: Value = serde_json::from_slice(&std::fs::read(&entry).unwrap()).unwrap();
        shaders.push(stored["wgsl"].as_str().unwrap().to_owned());
        stored["wgsl"] = shaders[0].replace("+=", "-=").into();
        std::fs::write(entry, stored.to_string()).unwrap();
    }
    assert!(shaders.iter().all(|shader| *shader == shaders[0]), "{shaders:?}");
    assert_eq!(run().stdout, "0 -495000\n");
}

fn rounding_and_the_order_of_atomics_are_no_mismatch() {
    let (ran, report) = driven(&built("driven"), "--on wgpu,opencl,sim", "agree");
    assert_eq!(ran.exits(0).stdout, "0 1024\n");
    assert_eq!(each(&report, "kernels", "verdict"), ["ok", "ok"]);
}

fn a_launch_that_differs_is_named_and_saved() {
    let folder = built("driven");
    assert_eq!(
        folder.run("exec --on opencl,wgpu -- ./host differ").exits(1).says("--save").stdout,
        "0 9\n"
    );
    let (ran, report) = driven(&folder, "--on wgpu,opencl --save kept", "differ");
    assert_eq!(ran.exits(1).stdout, "0 18\n");
    assert_eq!(each(&report, "diagnostics", "code"), ["mismatch"]);
    assert_eq!(each(&report, "kernels", "verdict"), ["mismatch", "ok"]);

    let [job] = each(&report, "jobs", "job")[..] else { panic!("{report}") };
    std::fs::remove_dir_all(folder.path("headers")).unwrap();
    folder.run(&format!("check {job} --on wgpu,opencl")).exits(1).says("mismatch");
    let ran = folder.run(&format!("run {job} --on sim --json")).exits(0).report();
    assert_eq!(ran["runs"][0]["buffers"]["x"][7], 5);
    folder.run(&format!("share {job}")).exits(0).says("#v1.");
}

fn memory_that_is_mapped_or_overlaps_is_named() {
    let folder = built("driven");
    for (mode, words) in [
        ("mapped", "is still mapped"),
        ("mapped-parent", "is still mapped"),
        ("mapped-copy", "a transfer reads memory that is still mapped"),
        ("overlap", "overlaps argument 1 in part"),
    ] {
        let (ran, report) = driven(&folder, "", mode);
        ran.exits(1).says(words);
        assert_eq!(each(&report, "diagnostics", "code"), ["access"]);
        assert!(each(&report, "kernels", "verdict").iter().all(|verdict| *verdict == "access"));
    }
}

fn an_endless_kernel_is_stopped() {
    let (ran, report) = driven(&built("driven"), "--on wgpu --timeout 5", "endless");
    assert_eq!(ran.exits(1).says("`endless`").stdout, "-5 0\n");
    assert_eq!(each(&report, "diagnostics", "code"), ["timeout"]);
    assert_eq!(each(&report, "kernels", "verdict"), ["timeout"]);
}

fn a_missing_engine_is_named() {
    let folder = built("driven");
    let run =
        |flags| Ran::of(folder.command(&format!("exec {flags} -- ./host unset 4")).envs([NO_WGPU]));
    run("--on sim,wgpu").exits(3).says("`wgpu` is missing");
    assert_eq!(run("").exits(0).says("runs on `sim`").stdout, "0 10\n");
    run("--on sim,sim").exits(2).says("twice");
}

fn the_program_keeps_its_own_children_and_status() {
    let folder = built("driven").with("twice.sh", "./host children; ./host race; exit 7");
    let ran = folder.run("exec --on sim -- sh twice.sh").exits(7).says("data-race");
    assert_eq!(ran.stdout, "-1 0 0\n");
    folder.run("exec -- true").exits(0).says("never opened");
    folder.run("exec -- ./absent").exits(2).says("cannot run `./absent`");
}

fn the_driver_can_be_registered_for_good() {
    let folder = built("driven");
    folder.run("devices").exits(0).says("--install");
    folder.run("devices --install home").exits(0).says("home/clport.icd' /etc/OpenCL/vendors");
    let vendors = ("OCL_ICD_VENDORS", folder.path("home"));
    let mut program = Command::new(folder.path("host"));
    program
        .arg("race")
        .current_dir(folder.path(""))
        .env("CLPORT_ON", "sim")
        .envs([vendors.clone()]);
    Ran::of(&mut program).exits(0).says("data-race");
    // It must never be its own judge.
    Ran::of(folder.command("check twice.toml --on opencl").envs([vendors])).exits(3);
}
