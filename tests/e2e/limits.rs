//! Input past each stated limit, and input that is short but stands for much, with 1 GB of memory.

use crate::support::{Folder, each};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        a_source_past_a_limit_is_refused_by_name,
        a_job_past_a_limit_is_refused_by_name,
        a_file_past_a_limit_is_not_read,
        a_links_data_cannot_swell_past_its_limit,
        a_shader_that_no_driver_could_take_is_refused,
        errors_are_few_and_short_whatever_the_input,
    ]
}

const CAP: &str = "-v 1000000";
const CODE: &str = "code = 'kernel void k(global int *x) { x[0] = 1; }'\n";
const LAUNCH: &str = "launch = [{ global = 1, args = ['x'] }]\n";
const BUFFER: &str = "buffers.x = { len = 1 }\n";

fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn launches(count: usize) -> String {
    numbered(count, |i| format!("[[launch]]\nglobal = 1\nargs = ['x']\noptions = '-DA{i}'\n"))
}

#[track_caller]
fn assert_limit(folder: &Folder, line: &str, words: &str) {
    let report = folder.run_within(CAP, &format!("{line} --json")).report();
    let [codes, messages] = ["code", "message"].map(|key| each(&report, "diagnostics", key));
    assert!(codes[0] == "limit" && messages[0].contains(words), "{words}: {messages:?}");
}

fn a_source_past_a_limit_is_refused_by_name() {
    let folder = Folder::new().with("empty.h", "").with("self.h", "#include \"self.h\"");
    for (source, words) in [
        (" ".repeat(33 << 20), "32 MiB"),
        (format!("#define F(a{})", numbered(512, |i| format!(", a{i}"))), "512 parameters"),
        ("#include \"self.h\"".into(), "200 deep"),
        ("#include \"empty.h\"\n".repeat(20_001), "20000 times"),
        ("#include \"/dev/zero\"".into(), "64 MiB"),
        (format!("int x = {};", "(".repeat(300)), "256 deep"),
        ("constant char a[1000000000] = { 1 };".into(), "4 MiB"),
    ] {
        folder.write("a.cl", source);
        assert_limit(&folder, "translate a.cl", words);
        assert_limit(&folder, "check a.cl --on sim", words);
    }
}

fn a_job_past_a_limit_is_refused_by_name() {
    let folder = Folder::new().with("large.cl", " ".repeat(30 << 20));
    let taking = |members: &str, parameter: &str| {
        format!("code = 'typedef struct {{ {members} }} S; kernel void k({parameter}) {{}}'\n")
    };
    let buffers = |count, keys: &str| numbered(count, |i| format!("buffers.b{i} = {{ {keys} }}\n"));
    let plain = format!("{CODE}{LAUNCH}{BUFFER}");
    for (job, words) in [
        (format!("{plain}#{}", " ".repeat(32 << 20)), "33,554,432"),
        (format!("a = [{}]", "1,".repeat(2_000_001)), "listed values"),
        ("[[launch]]\n".repeat(500_001), "keys, lists and tables"),
        (format!("{} = 1\n", ["a"; 60].join(".")).repeat(20_000), "keys, lists and tables"),
        (format!("a = {}1{}", "{ a.a.a.a.a.a.a = ".repeat(70), "}".repeat(70)), "nesting"),
        ("\n".repeat(12_000_001), "tokens"),
        (format!("{plain}{}", buffers(4096, "")), "buffers"),
        (format!("{CODE}{}", "[[launch]]\n".repeat(65_537)), "launches"),
        (format!("{CODE}{BUFFER}{}", launches(1025)), "sources"),
        (format!("source = 'large.cl'\n{BUFFER}{}", launches(100)), "bytes of source"),
        (format!("{plain}{}", buffers(5, "type = 'int', len = 1e9")), "bytes of buffers"),
        (format!("{}{LAUNCH}{BUFFER}", taking("char a[300000];", "global S *x")), "262,144"),
        (
            taking("char a[200000];", "global S *x")
                + LAUNCH
                + BUFFER
                + &buffers(99, "type = 'S', len = 1"),
            "1,048,576",
        ),
        (taking("char a[1000000000];", "S x") + &LAUNCH.replace("'x'", "{ a = 1 }"), "arguments"),
        (plain.replace("global = 1", "global = 1, repeat = 1000001"), "repeats"),
        (plain.replace("global = 1", "global = 131072, local = 131072"), "in a group"),
    ] {
        folder.write("a.toml", job);
        assert_limit(&folder, "check a.toml --on sim", words);
    }
}

fn a_file_past_a_limit_is_not_read() {
    let folder = Folder::new()
        .with("source.toml", format!("source = 'a.cl'\n{LAUNCH}"))
        .with("data.toml", format!("{CODE}{LAUNCH}buffers.x.file = 'a.bin'"));
    for name in ["a.cl", "a.bin"] {
        std::fs::File::create(folder.path(name)).unwrap().set_len(5 << 30).unwrap();
    }
    assert_limit(&folder, "translate a.cl", "64 MiB");
    assert_limit(&folder, "check source.toml --on sim", "64 MiB");
    assert_limit(&folder, "check data.toml --on sim", "4096 MiB");
}

/// Each number fills a struct of 32 KiB.
fn a_links_data_cannot_swell_past_its_limit() {
    let code = "code = 'typedef struct { char a __attribute__((aligned(32768))); } S; kernel void k(global S *x) {}'\n";
    let folder = Folder::new().with("a.csv", "1\n".repeat(40_000));
    for content in ["file = 'a.csv'".into(), format!("values = [{}]", "1,".repeat(40_000))] {
        folder.write("a.toml", format!("{code}{LAUNCH}buffers.x.{content}"));
        folder.write("link", folder.run("share a.toml").exits(0).stdout);
        assert_limit(&folder, "check link --on sim", "1,073,741,824");
    }
}

fn a_shader_that_no_driver_could_take_is_refused() {
    let doubling =
        numbered(40, |i| format!("int f{}(int x) {{ return f{i}(x) ^ f{i}(x + 1); }}", i + 1));
    let translate = |body: &str| {
        let source = format!(
            "int f0(int x) {{ return x; }} {doubling} kernel void k(global int *x) {{ {body} }}"
        );
        Folder::new().with("a.cl", source).run("translate a.cl --validate")
    };
    translate(&format!("{} x[0] = 1;", "if (x[1])".repeat(200))).exits(0);
    translate(&format!("{} x[0] = 1;", "while (x[1])".repeat(130))).exits(1).says("120 deep");
    translate("x[0] = f40(x[0]);").exits(0).says("warning[device-limit]: with its calls inlined");
    translate("int a[200000000]; a[x[0]] = 1; x[0] = a[x[1]];")
        .exits(1)
        .says("`a` needs 800000000");
}

fn errors_are_few_and_short_whatever_the_input() {
    let wrong = "{ global = 1, args = ['y'] },".repeat(5000);
    let stray = numbered(1000, |i| format!("x[{}] = 1;\n", i + 1));
    let folder = Folder::new()
        .with("many.toml", format!("{CODE}launch = [{wrong}]"))
        .with(
            "stray.toml",
            format!("code = '''kernel void k(global int *x) {{{stray}}}'''\n{LAUNCH}{BUFFER}"),
        )
        .with("long.cl", format!("kernel void k() {{ {} = 1; }}", "a".repeat(1 << 20)));
    for (job, count) in [("many", 20), ("stray", 300)] {
        let report = folder.run(&format!("run {job}.toml --on sim --json")).exits(1).report();
        assert_eq!(
            each(&report, "diagnostics", "severity").iter().filter(|it| **it == "error").count(),
            count
        );
    }
    let ran = folder.run("translate long.cl").exits(1).says("long.cl:1:19: error[undeclared]");
    assert!(ran.stderr.len() < 2000);
}
