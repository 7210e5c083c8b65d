//! `clport translate`.

use crate::support::{Folder, NO_OPENCL, NO_WGPU, Ran, TWICE, TWICE_JOB, each};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        prints_one_kernel_with_no_device,
        several_kernels_need_a_name_or_a_folder,
        json_holds_the_manifest_and_the_diagnostics,
        a_fix_is_shown_once,
        a_job_gives_the_shader_of_its_launch,
        a_host_program_gives_its_kernel,
        an_error_leaves_the_old_output,
    ]
}

fn prints_one_kernel_with_no_device() {
    let folder = Folder::new();
    let ran = Ran::of(folder.command("translate twice.cl --validate").envs([NO_WGPU, NO_OPENCL]));
    let ran = ran.exits(0).says("fn twice(");
    assert_eq!(ran.stderr, "");
    folder.run("translate twice.cl -o out.wgsl").exits(0);
    assert_eq!(folder.read("out.wgsl"), ran.stdout);
    let source = std::fs::File::open(folder.path("twice.cl")).unwrap();
    assert_eq!(Ran::of(folder.command("translate -").stdin(source)).stdout, ran.stdout);
}

fn several_kernels_need_a_name_or_a_folder() {
    let folder = Folder::new().with("two.cl", TWICE.to_owned() + &TWICE.replace("twice", "again"));
    folder.run("translate two.cl").exits(2).says("`twice` or `again`");
    folder.run("translate two.cl -k agian").exits(2).says("did you mean `again`?");
    folder.run("translate two.cl -k again -O").exits(0).says("fn again(");
    folder.run("translate two.cl -o all/").exits(0);
    for kernel in ["twice", "again"] {
        assert!(folder.read(&format!("all/{kernel}.wgsl")).contains(&format!("fn {kernel}(")));
    }
}

fn json_holds_the_manifest_and_the_diagnostics() {
    let folder = Folder::new().with("bad.cl", "kernel void k() { y = 1; }");
    let shader = &folder.run("translate twice.cl --json").exits(0).report()["shaders"][0];
    assert_eq!(each(shader, "bindings", "access"), ["read", "read_write"]);
    assert_eq!(shader["wgsl"], folder.run("translate twice.cl").stdout);
    let report = folder.run("translate bad.cl --json").exits(1).report();
    assert_eq!(each(&report, "diagnostics", "code"), ["undeclared"]);
}

fn a_fix_is_shown_once() {
    let folder = Folder::new().with("bad.cl", "kernel void k(global flaot *x) {}");
    let ran = folder.run("translate bad.cl").exits(1).says("+ kernel void k(global float *x)");
    assert_eq!(ran.stderr.matches("help:").count(), 1, "{}", ran.stderr);
}

fn a_job_gives_the_shader_of_its_launch() {
    let huge = TWICE_JOB.replace("len = 4", "len = 1_000_000_000, random = {}") + "local = [2]";
    let ran = Folder::new().with("a.toml", huge).run("translate a.toml --plain --json").exits(0);
    let shader = &ran.report()["shaders"][0];
    assert_eq!(shader["workgroup_size"][0], 2);
    assert_eq!(shader["overrides"], serde_json::json!([]));
}

fn a_host_program_gives_its_kernel() {
    let literals: String = TWICE.lines().map(|line| format!("  \"{line}\\n\"\n")).collect();
    let folder = Folder::new().with("host.c", format!("const char *source =\n{literals};\n"));
    assert_eq!(
        folder.run("translate host.c").exits(0).stdout,
        folder.run("translate twice.cl").stdout
    );
    folder.run("check host.c").exits(0);
}

fn an_error_leaves_the_old_output() {
    let folder = Folder::new().with("bad.cl", "kernel void k( {").with("out.wgsl", "old");
    folder.run("translate bad.cl -o out.wgsl").exits(1).says("error[syntax]");
    assert_eq!(folder.read("out.wgsl"), "old");
    folder.run("translate twice.cl -o out.wgsl/a").exits(1).says("cannot write");
}
