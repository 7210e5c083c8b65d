//! The program that `cargo xtask fuzz-parser` builds. Its arguments are libFuzzer's.

#![no_main]

use clport_fuzz_parser::{PARSERS, Parser};
use std::sync::LazyLock;

static PARSER: LazyLock<&Parser> = LazyLock::new(|| {
    let name = std::env::var("CLPORT_FUZZ_PARSER").unwrap_or_default();
    PARSERS.iter().find(|parser| parser.name == name).expect("CLPORT_FUZZ_PARSER names a parser")
});

libfuzzer_sys::fuzz_target!(init: plant_seeds(), |input: &[u8]| {
    (PARSER.takes)(input);
});

fn plant_seeds() {
    let Some(corpus) = std::env::var_os("CLPORT_FUZZ_CORPUS") else { return };
    for (number, seed) in (PARSER.seeds)().into_iter().enumerate() {
        let file = std::path::Path::new(&corpus).join(format!("seed-{number}"));
        std::fs::write(file, seed).expect("the corpus can be written");
    }
}
