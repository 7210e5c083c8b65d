//! Commands keep the user's files, and read them as they are meant.

use crate::support::{Folder, Ran, TWICE, TWICE_JOB};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        no_command_replaces_its_input,
        a_failed_run_replaces_nothing,
        export_replaces_only_its_own_files,
        export_warns_as_run_does,
        a_literal_that_is_not_utf_8_is_refused,
        options_settle_what_a_host_may_define,
        includes_are_found_where_paths_have_spaces,
    ]
}

fn no_command_replaces_its_input() {
    let job = TWICE_JOB.replace("values = [1, 2, 3, 4]", "file = 'in.csv'");
    let source = format!("#include \"two.h\"\n{TWICE}");
    let inputs =
        [("a.toml", &*job), ("twice.cl", &source), ("two.h", ""), ("in.csv", "1\n2\n3\n4")];
    let folder = inputs.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    folder.write("out/other", "");
    std::fs::hard_link(folder.path("twice.cl"), folder.path("out/twice.wgsl")).unwrap();
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("in.csv", folder.path("link.csv")).unwrap();
        folder.run("run a.toml --save out=link.csv").exits(2).says("the input `in.csv`");
    }
    for line in [
        "translate twice.cl -o twice.cl",
        "translate twice.cl -o out/../two.h",
        "translate twice.cl -o out/",
        "translate a.toml -o ./a.toml",
        "translate a.toml -o in.csv",
        "run a.toml --save out=in.csv",
        "check twice.cl --arg in=in.csv --save out=in.csv",
        "export a.toml -o out --force",
    ] {
        folder.run(line).exits(2).says("would replace the input");
    }
    let piped = std::fs::File::open(folder.path("twice.cl")).unwrap();
    Ran::of(folder.command("translate - -o twice.cl").stdin(piped)).exits(2);
    folder.run("run a.toml --save in=x.csv --save out=./x.csv").exits(2).says("twice");
    inputs.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text));
}

fn a_failed_run_replaces_nothing() {
    let wrong = format!("{TWICE_JOB}[expect]\nout.fill = 1");
    let folder = Folder::new().with("a.toml", wrong).with("good.csv", "mine");
    folder
        .run("run a.toml --on sim --save out=good.csv --save out=new.csv")
        .exits(1)
        .says("is kept");
    assert_eq!([folder.read("good.csv"), folder.read("new.csv")], ["mine", "2\n4\n6\n8\n"]);
    folder.run("run twice.toml --on sim --save out=good.csv").exits(0);
    assert_eq!(folder.read("good.csv"), folder.read("new.csv"));
}

fn export_replaces_only_its_own_files() {
    let folder = Folder::new().with("site/index.html", "mine");
    folder.run("export twice.toml -o site").exits(2).says("index.html").says("--force");
    assert!(folder.read("site/index.html") == "mine" && !folder.path("site/job.js").exists());
    folder.run("export twice.toml -o site --force").exits(0);

    folder.write("twice.cl", TWICE.replace("2 *", "37 *"));
    folder.run("export twice.toml -o site").exits(0);
    assert!(folder.read("site/twice.wgsl").contains("37"));

    let edited = folder.read("site/page.js") + "// mine\n";
    folder.write("site/page.js", &edited);
    folder.run("export twice.toml -o site").exits(2).says("page.js");
    assert_eq!(folder.read("site/page.js"), edited);
}

fn export_warns_as_run_does() {
    let source = "kernel void k(global float *x) {
        local float big[20000]; big[get_local_id(0)] = x[0] * 0.1; barrier(CLK_LOCAL_MEM_FENCE); x[1] = big[0];
    }";
    let folder = Folder::new().with("a.cl", source);
    folder
        .run("export a.cl -o site")
        .exits(0)
        .says("warning[precision]")
        .says("warning[device-limit]");
}

fn a_literal_that_is_not_utf_8_is_refused() {
    let kernel = |body: &[u8]| [b"kernel void k(global int *x) { ", body, b" }"].concat();
    let job = TWICE_JOB.replace("values = [1, 2, 3, 4]", "text = 'abc?'");
    let job: Vec<u8> = job.bytes().map(|byte| if byte == b'?' { 0xe9 } else { byte }).collect();
    let folder = Folder::new()
        .with("a.cl", kernel(b"*x = \"a\xe9\"[1];"))
        .with("b.cl", kernel(b"*x = 1; printf(\"caf\" \"\xe9\\n\");"))
        .with("a.toml", job);
    folder.run("run a.cl --on sim").exits(1).says("not UTF-8");
    folder.run("run b.cl --on sim -w").exits(0).says("not UTF-8");
    folder.run("run a.toml --on sim").exits(2).says("not in UTF-8");
}

fn options_settle_what_a_host_may_define() {
    let host = r##"s = "#ifndef N\n#define N 1\n#endif\nkernel void k(global int *x) { *x = N; }";
        sprintf(options, "-DN=%d", n);"##;
    let folder = Folder::new().with("host.c", host);
    folder.run("run host.c --on sim").exits(1).says("whether the host gives its kernel `N`");
    let report = folder.run("run host.c --on sim -DN=7 --json").exits(0).report();
    assert_eq!(report["runs"][0]["buffers"]["x"][0], 7);
}

fn includes_are_found_where_paths_have_spaces() {
    let source = format!("#include <k.h>\n{}", TWICE.replace("2 *", "K *"));
    let folder = Folder::new().with("twice.cl", source).with("my inc/k.h", "#define K 3");
    folder.write("my temp/other", "");
    let mut command = folder.command("check twice.cl --on opencl,sim -I");
    Ran::of(command.arg("my inc").env("TMPDIR", folder.path("my temp"))).exits(0);
}
