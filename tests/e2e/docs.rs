//! The jobs and commands that the manual shows.

use crate::support::{Folder, files_below, repository};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        whole_jobs_pass,
        the_commands_of_the_readme_work,
        the_commands_of_the_cli_page_work,
        the_commands_of_the_local_memory_page_work
    ]
}

fn blocks(page: &std::path::Path, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.into()))
        .collect()
}

fn whole_jobs_pass() {
    let pages = files_below(&repository().join("docs"), "md");
    let mut jobs: Vec<String> = pages.iter().flat_map(|page| blocks(page, "toml")).collect();
    jobs.retain(|job| ["code = ", "[[launch]]", "[expect]"].iter().all(|part| job.contains(part)));
    assert!(!jobs.is_empty());
    for job in jobs {
        Folder::new().with("a.toml", job).run("check a.toml").exits(0);
    }
}

fn the_commands_of_the_readme_work() {
    run_commands("README.md");
}

fn the_commands_of_the_cli_page_work() {
    run_commands("docs/cli.md");
}

fn the_commands_of_the_local_memory_page_work() {
    run_commands("docs/local-memory.md");
}

/// In order, in one folder.
fn run_commands(page: &str) {
    let (folder, script) = (Folder::new(), blocks(&repository().join(page), "sh").concat());
    assert!(!script.is_empty());
    for line in script.lines() {
        folder.run(line.strip_prefix("clport ").unwrap().split(" #").next().unwrap()).exits(0);
    }
}
