//! Each file in `diagnostics` and `fixes` is a test.

use crate::{Compiled, compile, sources_in};
use clport_source::Diagnostic;

/// Each `//~ CODE: WORDS` on a line stands for one diagnostic there, and there are no others.
/// A warning's mark is `//~ warning CODE: WORDS`. The words may be in the message, a label or a hint.
#[test]
fn sources_give_the_marked_diagnostics() {
    let mut faults = Vec::new();
    for (path, text) in sources_in("diagnostics") {
        let Compiled { diagnostics, sources, .. } = compile(&text, 32);
        let line = |it: &Diagnostic| sources.locate(it.span().unwrap()).unwrap().line;
        let mut found: Vec<_> = diagnostics.iter().map(|it| (line(it), wording(it))).collect();
        for (number, text) in (1..).zip(text.lines()) {
            for mark in text.split("//~ ").skip(1) {
                let (kind, words) = mark.trim().split_once(": ").unwrap();
                let fits = |said: &str| said.starts_with(kind) && said.contains(words);
                match found.iter().position(|(line, said)| *line == number && fits(said)) {
                    Some(index) => drop(found.remove(index)),
                    None => faults.push(format!("{}:{number}: missing {mark}", path.display())),
                }
            }
        }
        faults
            .extend(found.iter().map(|(line, said)| format!("{}:{line}: {said}", path.display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn wording(diagnostic: &Diagnostic) -> String {
    let severity = if diagnostic.is_error() { "" } else { "warning " };
    let labels = diagnostic.labels.iter().map(|label| &label.message);
    let words = [&diagnostic.message].into_iter().chain(labels).chain(&diagnostic.hints);
    words
        .fold(format!("{severity}{}:", diagnostic.code.name()), |all, more| format!("{all} {more}"))
}

#[test]
fn taking_each_first_fix_leaves_a_clean_source() {
    for (_, mut text) in sources_in("fixes") {
        let mut taken = 0;
        while let Some(diagnostic) = compile(&text, 32).diagnostics.first() {
            let fix = diagnostic.fixes.first().unwrap_or_else(|| panic!("{diagnostic:?}\n{text}"));
            text.replace_range(fix.span.start as usize..fix.span.end as usize, &fix.replacement);
            taken += 1;
            assert!(taken < 50, "{text}");
        }
        assert!(taken > 0);
    }
}

#[test]
fn the_width_of_addresses_is_no_worry_at_64_bits() {
    let text = "__kernel void k(__global size_t *out) { out[0] = get_global_id(0) << 32; }";
    assert_eq!(compile(text, 32).diagnostics.len(), 2);
    assert_eq!(compile(text, 64).diagnostics, []);
}

#[test]
fn signatures_survive_errors() {
    let text = "__kernel void k(__global const float *in, int n) { oops(in); queue_t x; }";
    let options = clport_front::Options { build: Default::default(), address_bits: 64 };
    let module = clport_front::signatures("test.cl", text, &options, &mut clport_front::NoIncludes);
    let params: Vec<_> =
        module.kernels[0].params.iter().map(|it| (&*it.type_name, &*it.name)).collect();
    assert_eq!(params, [("__global const float *", "in"), ("int", "n")]);
}
