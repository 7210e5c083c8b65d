//! `clport share`, and links as jobs.

use crate::support::{Folder, TWICE, TWICE_JOB, each, repository};
use clport_job::{Bundle, link};
use serde_json::json;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        a_link_holds_includes_and_data,
        a_link_reaches_opencl_only_by_name,
        a_link_names_no_folder_outside_the_job,
        a_link_reads_no_file,
        a_damaged_link_says_so,
        too_much_data_is_refused,
        unpacking_stays_in_the_folder,
        frozen_jobs_and_links_still_run,
    ]
}

fn a_link_holds_includes_and_data() {
    let job = format!(
        "options = '-I ../inc'\n{}",
        TWICE_JOB.replace("values = [1, 2, 3, 4]", "file = 'in.csv'")
    );
    let folder = Folder::new()
        .with("job/a.toml", job)
        .with("job/in.csv", "5;6;7;8")
        .with("inc/k.h", "#define K 3");
    let folder =
        folder.with("job/twice.cl", format!("#include <k.h>\n{}", TWICE.replace("2 *", "K *")));
    let link = folder.run("share job/a.toml --base https://example.org/play/").exits(0).stdout;
    assert!(link.starts_with("https://example.org/play/#v1."));
    for engine in ["wgpu", "opencl", "sim"] {
        let report =
            Folder::new().run(&format!("run {link} --json --on {engine}")).exits(0).report();
        assert_eq!(report["runs"][0]["buffers"]["out"], json!([15, 18, 21, 24]));
    }
}

fn a_link_names_no_folder_outside_the_job() {
    let folder = Folder::new()
        .with("secret/data/in.csv", "5\n6\n7\n8")
        .with("secret/inc/k.h", "#include \"deep/k.h\"\n#define K (L + M)")
        .with("secret/inc/deep/k.h", "#define L 1")
        .with("secret/common/m.h", "#define M 2")
        .with("secret/src/own/all.h", "#include <k.h>\n#include \"../../common/m.h\"")
        .with(
            "secret/src/k.cl",
            format!("#include \"own/all.h\"\n{}", TWICE.replace("2 *", "K *")),
        );
    let root = folder.path("secret").display().to_string();
    let job = TWICE_JOB.replace("values = [1, 2, 3, 4]", "file = '../secret/data/in.csv'");
    let job =
        job.replace("\"twice.cl\"", &format!("'{root}/src/k.cl'\noptions = '-w -I {root}/inc'"));
    folder.write("job/a.toml", job);
    for (at, given) in [
        "job/a.toml".into(),
        "secret/src/k.cl -I secret/inc --arg in=secret/data/in.csv".into(),
        format!("{root}/src/k.cl -I {root}/inc --arg in={root}/data/in.csv"),
    ]
    .iter()
    .enumerate()
    {
        let shared = folder.run(&format!("share {given}")).exits(0).stdout;
        let Bundle { text, files, .. } = link::decode(&shared).unwrap();
        let files = files.iter().map(|(path, bytes)| format!("{path} {}", bytes.escape_ascii()));
        let all = text + &files.collect::<String>();
        assert!(!["secret", "common", "inc/", "src"].iter().any(|it| all.contains(it)), "{all}");
        folder.run(&format!("new {shared} -o got{at}")).exits(0);
        for (job, engine) in [(shared.clone(), "opencl"), (format!("got{at}"), "sim")] {
            let report = folder.run(&format!("run {job} --json --on {engine}")).exits(0).report();
            assert_eq!(report["runs"][0]["buffers"]["out"], json!([15, 18, 21, 24]));
        }
    }
}

fn a_link_reaches_opencl_only_by_name() {
    let folder = Folder::new();
    let link = folder.run("share twice.cl").exits(0).stdout;
    let report = folder.run(&format!("check {link} --json")).exits(0).report();
    assert_eq!(each(&report, "runs", "engine"), ["wgpu", "sim"]);
}

fn link_to(text: &str, files: &[(&str, &str)]) -> String {
    let files =
        files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().into())).collect();
    format!(
        "#{}",
        link::encode(&Bundle { name: "a.toml".into(), text: text.into(), files }).unwrap()
    )
}

fn a_link_reads_no_file() {
    let folder = Folder::new().with("in.csv", "1,2,3,4");
    let data = TWICE_JOB.replace("values = [1, 2, 3, 4]", "file = 'in.csv'");
    let include = format!("#include {:?}", folder.path("twice.cl"));
    let run = |link: String| folder.run(&format!("run {link}"));
    run(link_to(TWICE_JOB, &[])).exits(2).says("did not come with the job");
    run(link_to(&data, &[("twice.cl", TWICE)])).exits(1).says("did not come with the job");
    run(link_to(TWICE_JOB, &[("twice.cl", &include)])).exits(1).says("#include");
}

fn a_damaged_link_says_so() {
    let folder = Folder::new();
    let link = folder.run("share twice.toml").stdout;
    folder.run(&format!("check {}", &link[..link.len() - 20])).exits(2).says("the link is damaged");
    folder.run("check https://example.org/").exits(2).says("holds no job");
}

fn too_much_data_is_refused() {
    let noise =
        (0..800_000u64).map(|at| (at.pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8);
    let job = TWICE_JOB.replace("values = [1, 2, 3, 4]", "file = 'in.bin'");
    let folder = Folder::new().with("a.toml", job).with("in.bin", Vec::from_iter(noise));
    folder.run("share a.toml").exits(1).says("error[limit]").says("`in.bin`");
}

fn unpacking_stays_in_the_folder() {
    let folder = Folder::new();
    folder.run(&format!("new {} -o got", link_to(TWICE_JOB, &[("twice.cl", TWICE)]))).exits(0);
    assert_eq!(folder.read("got/twice.cl"), TWICE);
    let outside = link_to(&TWICE_JOB.replace("twice.cl", "../up.cl"), &[("../up.cl", TWICE)]);
    folder.run(&format!("new {outside} -o other")).exits(2).says("outside");
    assert!(!folder.path("up.cl").exists() && !folder.path("other").exists());
}

/// The files of `tests/frozen` were written by the release that brought in each format. They are
/// never edited.
fn frozen_jobs_and_links_still_run() {
    let (folder, frozen) = (Folder::new(), repository().join("tests/frozen"));
    let mut command = folder.command("check --on sim --json");
    let ran = crate::support::Ran::of(command.arg(&frozen).arg(frozen.join("v1.link"))).exits(0);
    assert_eq!(ran.reports().len(), crate::support::files_below(&frozen, "toml").len() + 1);
}
