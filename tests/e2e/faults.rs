//! Wrong calls, odd files, and output that cannot be written.

use crate::commands::single;
use crate::support::{Folder, Ran, TWICE, TWICE_JOB, each};
use serde_json::json;
use std::process::Stdio;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        a_wrong_call_exits_with_2,
        a_misspelt_key_is_shown_and_mended,
        lines_count_within_the_code,
        an_error_in_a_macro_shows_its_origin,
        files_may_be_saved_in_any_way,
        control_characters_never_reach_the_terminal,
        no_command_passes_on_a_control_character,
        colour_is_used_only_where_it_is_wanted,
        an_endless_kernel_does_not_stop_the_next_job,
        a_closed_pipe_ends_it_quietly,
    ]
}

fn a_wrong_call_exits_with_2() {
    let folder = Folder::new();
    for (line, cause) in [
        ("frobnicate", "frobnicate"),
        ("run", "JOB"),
        ("run gone.toml", "cannot read `gone.toml`"),
        ("run twice.toml --on cuda", "wgpu, opencl, sim"),
        ("run twice.toml --timeout 0", "above 0"),
        ("run twice.toml --global 8", "for a bare kernel"),
        ("run twice.cl --global 1,2,3,4", "one to three"),
        ("translate twice.cl --address-bits 16", "32, 64"),
        ("translate twice.cl -cl-fast-relaxed-maths", "`-cl-fast-relaxed-math`"),
    ] {
        folder.run(line).exits(2).says(cause);
    }
}

fn a_misspelt_key_is_shown_and_mended() {
    let folder = Folder::new().with("a.toml", TWICE_JOB.replace("global", "gloabl"));
    folder.run("run a.toml").exits(2).says("a.toml:7:1").says("did you mean `global`?");
}

fn lines_count_within_the_code() {
    let job = single("kernel void k(global int *x)\n{\n\tx[0] = y;\n}", "len = 1");
    let report = Folder::new().with("a.toml", job).run("check a.toml --json").exits(1).report();
    let error = &report["diagnostics"][0];
    let place =
        json!([error["code"], error["severity"], error["file"], error["line"], error["column"]]);
    assert_eq!(place, json!(["undeclared", "error", "a.toml", 3, 9]));
}

fn an_error_in_a_macro_shows_its_origin() {
    let source = "#include \"a.h\"\nkernel void k(global int *x) { x[0] = AT(1); }";
    let folder = Folder::new().with("a.cl", source).with("a.h", "#define AT(i) table[i]");
    folder
        .run("translate a.cl")
        .exits(1)
        .says("a.cl:2:39")
        .says("a.h:1:")
        .says("expansion of `AT`");
}

fn files_may_be_saved_in_any_way() {
    let windows = |text: &str| text.trim_end().replace('\n', "\r\n");
    let utf16 = |text: &str| {
        format!("\u{feff}{}", windows(text)).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let utf8 = |text: &str| format!("\u{feff}{}", windows(text)).into();
    for form in [&utf16 as &dyn Fn(&str) -> Vec<u8>, &utf8] {
        let folder = Folder::new()
            .with("my jobs/twice.cl", form(TWICE))
            .with("my jobs/a b.toml", form(TWICE_JOB));
        Ran::of(folder.command("check").arg("my jobs/a b.toml")).exits(0);
    }
    let latin1 = [b"// Gr\xfc\xdfe\n", TWICE.as_bytes()].concat();
    Folder::new().with("twice.cl", latin1).run("check twice.toml").exits(0);
}

fn control_characters_never_reach_the_terminal() {
    let code = "kernel void k(global int *x) { x[0] = 1; printf(\"\\033[2J%c\\n\", 7); }";
    let title = "title = \"\\u001b]0;x\\u0007\\u009b\"\n";
    let broken = "kernel void k() { \u{1b}[31m \u{9b} \u{7} oops }";
    let folder = Folder::new()
        .with("a.toml", title.to_owned() + &single(code, "len = 1"))
        .with("b.cl", broken);
    for (line, shown) in [("run a.toml --on sim", "\\u{1b}[2J\\u{7}"), ("run b.cl", "error")] {
        let ran = Ran::of(folder.command(line).env("CLICOLOR_FORCE", "1")).says(shown);
        let said = ran.stdout + &ran.stderr;
        assert!(
            !["\u{1b}[2J", "\u{1b}]", "\u{7}", "\u{9b}"].iter().any(|raw| said.contains(raw)),
            "{said:?}"
        );
    }
}

fn no_command_passes_on_a_control_character() {
    let (raw, spelt) = ("\u{1b}]0;\u{7}\u{9b}\u{7f}\u{202e}", r"\u001b]0;\u0007\u009b\u007f\u202e");
    let job = format!(
        "title = \"{spelt}\"\nsource = \"{spelt}.cl\"\nbuffers.\"{spelt}\".len = 1\n\
         launch = [{{ global = 1, args = [\"{spelt}\"] }}]\nexpect.\"{spelt}\".values = [2]"
    );
    let kernel = format!(
        "// {raw}\u{2028}fn\nkernel void k(global int *x) {{\n#warning {raw}\n*x = 1; printf(\"{raw}\"); }}"
    );
    let folder = Folder::new()
        .with(&format!("jobs/{raw}.toml"), job)
        .with(&format!("jobs/{raw}.cl"), kernel);
    folder.write("link", folder.run("share jobs").exits(0).stdout);
    for (line, shown) in [
        ("run jobs --on sim", "printf"),
        ("run jobs --on sim --json", "\\u009b\\u007f\\u202e"),
        ("check jobs twice.toml --on sim,opencl", "mismatch"),
        ("bench jobs --on sim", "median"),
        ("inspect jobs", "Traffic"),
        ("inspect jobs --json", "traffic"),
        ("translate link --validate", "@compute"),
        ("translate link --json", "@compute"),
        ("new link -o unpacked", "Wrote"),
    ] {
        let ran = Ran::of(folder.command(line).env("CLICOLOR_FORCE", "1")).says(shown);
        let said = ran.stdout + &ran.stderr;
        let hazards = ['\u{7}', '\u{9b}', '\u{7f}', '\u{202e}'];
        assert!(!said.contains(hazards) && !said.contains("\u{1b}]"), "{line}: {said:?}");
    }
}

fn colour_is_used_only_where_it_is_wanted() {
    let folder = Folder::new();
    let is_coloured = |variables: &[&str]| {
        let mut command = folder.command("run gone.toml");
        Ran::of(command.envs(variables.iter().map(|name| (name, "1")))).stderr.contains('\u{1b}')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

fn an_endless_kernel_does_not_stop_the_next_job() {
    let endless = single(
        "kernel void k(global volatile int *x) { while (x[0] == 0) x[1]++; }",
        "len = 2, fill = 0",
    );
    let folder = Folder::new().with("a.toml", endless);
    let reports =
        folder.run("run a.toml twice.toml --json --on sim --timeout 1").exits(1).reports();
    assert_eq!(each(&reports[0], "diagnostics", "code"), ["timeout"]);
    assert_eq!(reports[1]["ok"], true);
}

fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new();
    for line in ["translate twice.cl", "run twice.toml --on sim", "run twice.toml --on sim --json"]
    {
        let stdout = Stdio::from(writer.try_clone().unwrap());
        assert_eq!(Ran::of(folder.command(line).stdout(stdout)).exits(141).stderr, "");
    }
}
