//! A machine that runs out of disk or memory, a driver that stops, and a user who loses patience.

use crate::commands::single;
use crate::support::{Folder, Ran, TWICE_JOB, each};
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        a_file_that_does_not_fit_leaves_the_old_ones,
        output_that_does_not_fit_is_an_error,
        no_memory_does_not_stop_the_next_job,
        wgpu_needs_no_temporary_folder,
        a_driver_that_hangs_or_dies_is_replaced,
        a_signal_ends_the_command_and_its_children,
        capture_passes_a_signal_on_and_cleans_up,
    ]
}

fn endless() -> String {
    single(
        "kernel void k(global volatile int *x) { while (x[0] == 0) x[1]++; }",
        "len = 2, fill = 0",
    )
}

fn names(folder: &Folder, name: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(name)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn a_file_that_does_not_fit_leaves_the_old_ones() {
    let folder = Folder::new().with("out/index.html", "old").with("out/a.csv", "old");
    std::os::unix::fs::symlink("out/a.csv", folder.path("linked.csv")).unwrap();
    // Four blocks hold an export's first file, but not its second.
    for (blocks, line) in [
        (0, "translate twice.cl -o out/index.html"),
        (0, "translate twice.cl -o out/"),
        (0, "run twice.toml --on sim --save out=out/a.csv"),
        (0, "run twice.toml --on sim --save out=linked.csv"),
        (0, "new saxpy -o out"),
        (0, "capture -o out -- true"),
        (4, "export twice.toml -o out --force"),
    ] {
        folder.run_within(&format!("-f {blocks}"), line).exits(1).says("file too large");
        assert_eq!(names(&folder, "out"), ["a.csv", "index.html"], "{line}");
        assert_eq!(folder.read("out/a.csv") + &folder.read("out/index.html"), "oldold", "{line}");
    }
    folder.run("run twice.toml --on sim --save out=linked.csv").exits(0);
    assert_eq!(folder.read("out/a.csv"), "2\n4\n6\n8\n");
}

fn output_that_does_not_fit_is_an_error() {
    let folder = Folder::new();
    for line in [
        "translate twice.cl",
        "translate twice.cl -o /dev/full",
        "run twice.toml --on sim --json",
        "check twice.toml --on sim",
        "inspect twice.toml",
        "bench twice.toml --on sim",
        "share twice.toml",
        "new",
        "completions bash",
    ] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        Ran::of(folder.command(line).stdout(full)).exits(1).says("no space left");
    }
}

/// The first cannot be made, the second leaves no room for its results, and the third none for
/// what `sim` notes of each page that is written.
fn no_memory_does_not_stop_the_next_job() {
    let code =
        "kernel void k(global char *x) { for (int i = 0; i < 150000000; i += 1024) x[i] = 1; }";
    let folder = Folder::new();
    for len in [2_000_000_000, 500_000_000, 150_000_000] {
        folder.write("a.toml", single(code, &format!("len = {len}, fill = 0")));
        let line = "run a.toml twice.toml --on sim --json --timeout 600";
        let reports = folder.run_within("-v 1000000", line).exits(1).reports();
        assert!(
            each(&reports[0], "diagnostics", "message")[0].contains("no memory"),
            "{reports:?}"
        );
        assert_eq!(reports[1]["ok"], true);
    }
}

fn wgpu_needs_no_temporary_folder() {
    Ran::of(Folder::new().command("run twice.toml --on wgpu").env("TMPDIR", "/nonexistent"))
        .exits(0);
}

fn children(parent: &Child) -> Vec<String> {
    let threads = fs::read_dir(format!("/proc/{}/task", parent.id())).unwrap().flatten();
    let lists = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
    lists.collect::<String>().split_whitespace().map(String::from).collect()
}

/// A `target` with a minus is a whole group, as a terminal's Ctrl-C reaches.
fn signal(name: &str, target: &str) {
    Ran::of(Command::new("sh").args(["-c", &format!("kill -s {name} -- {target}")])).exits(0);
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let wait = || std::thread::sleep(Duration::from_millis(50));
    assert!(
        (0..2400).any(|_| holds() || {
            wait();
            false
        }),
        "{what}"
    );
}

fn has_ended(process: &str) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).map_or(true, |it| it.contains(") Z "))
}

/// The command, once it has printed a line, and its other lines.
fn under_way(command: &mut Command) -> (Child, impl Iterator<Item = String> + use<>) {
    let command = command.stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    let mut process = command.spawn().unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.next().unwrap();
    (process, lines)
}

fn a_driver_that_hangs_or_dies_is_replaced() {
    let folder = Folder::new().with("endless.toml", endless());
    for engine in ["wgpu", "opencl"] {
        let line = format!("run twice.toml endless.toml twice.toml --on {engine} --json --timeout");
        for (name, seconds, said) in [("STOP", 15, "did not finish"), ("KILL", 600, "SIGKILL")] {
            let (mut process, lines) = under_way(&mut folder.command(&format!("{line} {seconds}")));
            let first = children(&process).remove(0);
            signal(name, &first);
            if name == "KILL" {
                // A job that meets a used driver's crash is tried once more.
                eventually("a new driver", || children(&process).iter().any(|it| *it != first));
                std::thread::sleep(Duration::from_secs(5));
                signal(name, &children(&process)[0]);
            }
            let lines: Vec<String> = lines.collect();
            assert!(lines[0].contains(said) && lines[1].contains("\"ok\":true"), "{lines:?}");
            assert!(process.wait().unwrap().code() == Some(1) && has_ended(&first));
        }
    }
}

fn a_signal_ends_the_command_and_its_children() {
    let good = format!("{TWICE_JOB}[expect]\nout.values = [2, 4, 6, 8]");
    let folder =
        Folder::new().with("a.toml", good).with("b.toml", endless()).with("page/index.html", "");
    for (line, drivers) in [
        ("run a.toml b.toml --json --on sim", 0),
        ("check a.toml b.toml --json --on wgpu,opencl", 2),
        ("bench a.toml b.toml --json --on opencl", 1),
        ("serve --no-open --port 0", 0),
    ] {
        for (name, number, group) in [("INT", 2, "-"), ("TERM", 15, "")] {
            let (process, _lines) = under_way(folder.command(line).env("CLPORT_DIST", "page"));
            let children = children(&process);
            assert_eq!(children.len(), drivers);
            signal(name, &format!("{group}{}", process.id()));
            let ended = process.wait_with_output().unwrap();
            assert_eq!(ended.status.signal(), Some(number), "{line}");
            assert!(ended.stderr.ends_with(b"clport: interrupted\n"), "{line}");
            eventually(line, || children.iter().all(|child| has_ended(child)));
        }
    }
}

fn capture_passes_a_signal_on_and_cleans_up() {
    let folder = Folder::new().with("host.sh", "echo started; exec sleep 600");
    for (name, status) in [("INT", 130), ("TERM", 143)] {
        let (mut process, _lines) = under_way(&mut folder.command("capture -o out -- sh host.sh"));
        let program = children(&process).remove(0);
        signal(name, &process.id().to_string());
        let ended = process.wait().unwrap();
        assert_eq!(ended.code().or(ended.signal().map(|number| 128 + number)), Some(status));
        assert!(has_ended(&program) && names(&folder, "out").is_empty());
    }
}
