//! Each kernel in `kernels/*.cl` runs as two groups of eight, over buffers of 16 `int`s, with both
//! address widths. Comments say what must come of it, and nothing else may be found:
//!
//! - `//~ error data-race: words of the message`, on the finding's line;
//! - `//= [0, 1, …]`, the final `out`.

use crate::harness::{Program, in_and_out, out};
use clport_sim::Options;
use std::{fs, path::Path};

const PRELUDE: &str = "#define TEST(name) kernel void name(global int *in, global int *out)
#define g ((int)get_global_id(0))
#define l ((int)get_local_id(0))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
";

#[test]
fn kernels_give_what_their_comments_say() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sim/kernels");
    let (mut kernels, mut failures) = (0, Vec::new());
    for file in fs::read_dir(folder).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        // Helpers stand above their kernel, after a blank line.
        for case in text.split("\n\n").filter(|case| case.contains("TEST(")) {
            kernels += 1;
            failures.extend([32, 64].into_iter().flat_map(|bits| check(case, bits)));
        }
    }
    assert!(kernels > 0 && failures.is_empty(), "{}", failures.join("\n"));
}

fn check(case: &str, address_bits: u32) -> Vec<String> {
    let code = format!("{PRELUDE}{case}");
    let program = Program::new(&code, address_bits);
    let name = &program.modules[0].kernels[0].name;
    let plan = program.plan(&in_and_out(name, 16, &[16], &[8]));
    let simulation = program.run(&plan, &Options::default());

    let mut found: Vec<_> = (simulation.outcome.diagnostics.iter())
        .map(|it| {
            let line =
                it.span().and_then(|span| program.sources.locate(span)).map_or(0, |at| at.line);
            (line, format!("{:?} {}", it.severity, it.code.name()).to_lowercase(), &it.message)
        })
        .collect();
    let mut failures = Vec::new();
    for (line, text) in (1..).zip(code.lines()) {
        for wanted in text.split("//~ ").skip(1) {
            let (kind, words) = wanted.trim().split_once(": ").unwrap_or((wanted.trim(), ""));
            match found.iter().position(|it| (it.0, &*it.1) == (line, kind) && it.2.contains(words))
            {
                Some(index) => drop(found.remove(index)),
                None => failures.push(format!("missed {wanted}")),
            }
        }
        if let Some((_, wanted)) = text.split_once("//= ") {
            let values = format!("{:?}", out(&simulation));
            failures.extend((values != wanted).then(|| format!("`out` is {values}")));
        }
    }
    failures
        .extend(found.iter().map(|it| format!("unexpected on line {}: {}: {}", it.0, it.1, it.2)));
    failures.iter().map(|failure| format!("{name}, {address_bits} bits: {failure}")).collect()
}
