//! `cargo xtask fuzz-parser NAME MINUTES`: libFuzzer on one of our parsers. It needs `sh` and a C++
//! compiler. The corpus, and any input that fails, are kept in `target/fuzz-parser/NAME/`.

use crate::shell::{Run, cargo, command, root};
use anyhow::{Context, Result};
use std::fs;

const LIMITS: &str = "-max_len=4096 -timeout=10 -rss_limit_mb=1000 -entropic_scale_per_exec_time=1 -print_final_stats=1";

pub fn run(name: &str, minutes: f64) -> Result<()> {
    let words = fs::read_to_string(format!("crates/fuzz-parser/dictionaries/{name}.txt"))
        .context("the parsers are preprocessor, c, job and link")?;
    let folder = root().join("target/fuzz-parser").join(name);
    let corpus = folder.join("corpus");
    fs::create_dir_all(&corpus)?;
    // libFuzzer wants each word in quotes, on a line of its own.
    let line = |word: &str| format!("\"{}\"\n", word.replace('"', "\\\""));
    fs::write(folder.join("dictionary"), words.split_whitespace().map(line).collect::<String>())?;

    // With `clport` named, the dependencies are those of a release build, and are not built again.
    cargo("build --release -p clport -p clport-fuzz-parser --bin fuzz-parser")
        .args(["--features", "libfuzzer,libfuzzer-sys/link_libfuzzer"])
        .env("RUSTC_WORKSPACE_WRAPPER", root().join("crates/fuzz-parser/instrument"))
        .run()?;
    command(root().join("target/release/fuzz-parser"), LIMITS)
        .arg(format!("-max_total_time={}", (minutes * 60.0).ceil()))
        .args(["-dict=dictionary", "corpus"])
        .current_dir(folder)
        .env("CLPORT_FUZZ_PARSER", name)
        .env("CLPORT_FUZZ_CORPUS", corpus)
        .run()
}
