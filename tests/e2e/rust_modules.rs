//! Modules of `clport build --lang rust`, compiled by rustc with nothing but wgpu, and run.

use crate::support::{Folder, Ran, files_below, repository};
use clport_job::{Argument, Engine, NoFiles, Outcome, Run};
use clport_tasks::{Options, Prepared};
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

/// Only so that `cargo fmt` finds it.
#[cfg(false)]
#[path = "rust_module/main.rs"]
mod program;

const LANES: &str = "__attribute__((intel_reqd_sub_group_size(4)))
kernel void totals(global int *x) { x[get_global_id(0)] = sub_group_reduce_add(x[get_global_id(0)]); }";

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![the_core_cases_and_a_program_run, what_rust_cannot_do_is_said]
}

fn the_core_cases_and_a_program_run() {
    let read = |path: &Path| fs::read_to_string(repository().join(path)).unwrap();
    let folder = Folder::new()
        .with("main.rs", read("tests/e2e/rust_module/main.rs".as_ref()))
        .with("kernels.cl", read("tests/browser/built/kernels.cl".as_ref()));
    folder.run("build kernels.cl --lang rust -o .").exits(0);
    folder.write("lanes.cl", LANES);
    folder.run("build lanes.cl --lang rust -o .").exits(0);
    assert!(folder.read("lanes.rs").contains("subgroupShuffle"));
    let prepare = |path: &Path| {
        Prepared::new(&path.to_string_lossy(), &read(path), &NoFiles, &Options::default())
    };
    let mut cases = files_below(&repository().join("tests/cases/core"), "toml");
    let modern = ["last-groups-in-three-dimensions", "variables-across-kernels"];
    cases.extend(modern.map(|name| format!("tests/cases/full/{name}.toml").into()));
    let cases: Vec<_> = cases.iter().map(|path| prepare(path).unwrap()).collect();
    let modules: String =
        cases.iter().enumerate().map(|(at, case)| module(&folder, at, case)).collect();
    let calls: String = (0..cases.len()).map(|at| format!("case{at}::run(gpu)?;\n")).collect();
    let run = format!(
        "type Ran = Result<(), Box<dyn std::error::Error>>;\npub fn run(gpu: &crate::Gpu) -> Ran {{ {calls} Ok(()) }}"
    );
    folder.write("cases.rs", modules + &run);

    Ran::of(rustc().current_dir(folder.path(""))).exits(0);
    let run = |arguments: &[&str], driver: Option<OsString>| {
        let mut main = Command::new(folder.path("main"));
        main.args(arguments).envs(driver.map(|driver| ("VK_DRIVER_FILES", driver)));
        Ran::of(main.current_dir(folder.path(""))).exits(0)
    };
    run(&[], None);
    run(&["sub-groups"], std::env::var_os("CLPORT_TEST_LAVAPIPE"));
    for (at, case) in cases.iter().enumerate() {
        let result = |(index, buffer): (usize, &clport_job::Buffer)| {
            fs::read(folder.path(&format!("{at}-{index}.bin"))).unwrap()[..buffer.size() as usize]
                .to_vec()
        };
        let outcome = Outcome {
            buffers: Some(case.plan.buffers.iter().enumerate().map(result).collect()),
            ..Outcome::default()
        };
        let report = case.report(vec![Run { engine: Engine::Wgpu, outcome }]);
        assert!(report.ok() && report.compared, "{}: {report}", case.job.name);
    }
}

/// Builds the case's source with no knowledge of its launches, and gives Rust that makes them.
fn module(folder: &Folder, at: usize, Prepared { plan, .. }: &Prepared) -> String {
    folder.write(&format!("case{at}.cl"), &plan.programs[0].source);
    folder
        .run(&format!("build case{at}.cl --lang rust -o . {}", plan.programs[0].options.join(" ")))
        .exits(0);
    let (built, mut body) = (folder.read(&format!("case{at}.rs")), String::new());
    for (index, buffer) in plan.buffers.iter().enumerate() {
        folder.write(&format!("{at}-{index}.bin"), &buffer.bytes);
        body += &format!("let b{index} = gpu.buffer(&std::fs::read(\"{at}-{index}.bin\")?);\n");
    }
    for launch in &plan.launches {
        let before = built.split(&format!("name: {:?}", launch.kernel)).next().unwrap();
        let declaration = before.rsplit("pub struct ").next().unwrap();
        let fields =
            declaration.lines().filter_map(|line| line.strip_prefix("    pub ")?.split(':').next());
        let args = fields.zip(&launch.arguments).map(|(field, argument)| match argument {
            Argument::Buffer(index) => format!("{field}: (&b{index}).into(), "),
            Argument::Null => format!("{field}: Buffer::NULL, "),
            Argument::Local { bytes } => format!("{field}: Local::Bytes({bytes}), "),
            _ => format!("{field}: Value::read(&{:?}), ", argument.bytes()),
        });
        let [global, local, offset] = [launch.global, launch.local, launch.offset]
            .map(|it| it[..launch.dimensions as usize].to_vec());
        let local =
            if launch.local_is_chosen { String::new() } else { format!(".local({local:?})") };
        let (name, args) = (declaration.split(' ').next().unwrap(), args.collect::<String>());
        let call = format!(
            "kernels.run(Launch::new({global:?}){local}.offset({offset:?}), &{name} {{ {args} }})?;\n"
        );
        body += &call.repeat(launch.repeat as usize);
    }
    for index in 0..plan.buffers.len() {
        body += &format!("std::fs::write(\"{at}-{index}.bin\", gpu.read::<u8>(&b{index}))?;\n");
    }
    format!(
        "mod case{at} {{ include!(\"case{at}.rs\");\n\
         pub fn run(gpu: &crate::Gpu) -> super::Ran {{ let mut kernels = Kernels::new(&gpu.0);\n{body}Ok(()) }} }}\n"
    )
}

/// With the wgpu that Cargo built last, which spares a build of its own.
fn rustc() -> Command {
    let deps = std::env::current_exe().unwrap().with_file_name("");
    let is_wgpu = |name: String| name.starts_with("libwgpu-") && name.ends_with(".rlib");
    let files = fs::read_dir(&deps).unwrap().map(Result::unwrap);
    let libraries = files.filter(|file| file.file_name().into_string().is_ok_and(is_wgpu));
    let wgpu = libraries.max_by_key(|file| file.metadata().unwrap().modified().unwrap()).unwrap();
    let mut rustc = Command::new(Path::new(env!("CARGO")).with_file_name("rustc"));
    rustc.args(["main.rs", "--edition=2024", "-Dwarnings", "-L"]).arg(deps);
    rustc.arg(format!("--extern=wgpu={}", wgpu.path().display()));
    rustc
}

fn what_rust_cannot_do_is_said() {
    let folder = Folder::new().with("a.cl", "kernel void a() { printf(\"a\"); }").with(
        "b.cl",
        "kernel void b(image1d_array_t i, global int *x) { *x = get_image_width(i); }",
    );
    folder.run("build a.cl --lang rust -o out").exits(0).says("drops what `a` gives to `printf`");
    folder.run("build b.cl --lang rust -o out").exits(1).says("only as textures");
}
