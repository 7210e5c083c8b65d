//! Whatever is done to a source, parsing ends, and its spans lie within the text.

const SEEDS: [&str; 6] = [
    include_str!("sources/accepted.cl"),
    include_str!("sources/declarations.cl"),
    include_str!("sources/statements.cl"),
    include_str!("expansions/conditions.cl"),
    include_str!("expansions/operators.cl"),
    include_str!("expansions/rescanning.cl"),
];

const ODDITIES: [&str; 12] =
    ["\\\n", "\0", "“", "é", "\u{a0}", "\n#", "##", "/*", "'", "??/", "\r", "1 "];

/// A number below `bound`, from a linear congruential generator.
fn below(state: &mut u64, bound: usize) -> usize {
    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    (*state >> 33) as usize % bound
}

fn stretch(state: &mut u64, text: &str) -> std::ops::Range<usize> {
    let start = text.floor_char_boundary(below(state, text.len() + 1));
    start..text.floor_char_boundary(start + below(state, 12))
}

#[test]
fn damaged_sources_parse() {
    let rounds = std::env::var("CLPORT_FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    for round in 0..rounds {
        let state = &mut { round };
        let mut text = SEEDS[below(state, SEEDS.len())].to_owned();
        for _ in 0..=below(state, 8) {
            let donor = SEEDS[below(state, SEEDS.len())];
            let choices =
                ["", ODDITIES[below(state, ODDITIES.len())], &donor[stretch(state, donor)]];
            text.replace_range(stretch(state, &text), choices[below(state, 3)]);
        }
        let (_, diagnostics, sources) = crate::parse(&text);
        let mut labels = diagnostics.iter().flat_map(|diagnostic| &diagnostic.labels);
        assert!(labels.all(|label| sources.text(label.span).is_some()), "{text}\n{diagnostics:#?}");
    }
}
