//! What libFuzzer feeds to each of our parsers, and what must hold whatever it is fed.

mod job;
mod link;
mod repository;
mod source;

pub struct Parser {
    pub name: &'static str,
    /// Whether the input is taken. A fault is a panic.
    pub takes: fn(&[u8]) -> bool,
    /// Inputs to start from, made of the repository's own kernels and jobs.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub const PARSERS: [Parser; 4] = [
    Parser { name: "preprocessor", takes: source::preprocess, seeds: source::seeds },
    Parser { name: "c", takes: source::translate, seeds: source::seeds },
    Parser { name: "job", takes: job::prepare, seeds: job::seeds },
    Parser { name: "link", takes: link::open, seeds: link::seeds },
];

#[cfg(test)]
mod tests {
    /// A fuzzer that has only refused inputs to start from would find nothing, and not say so.
    #[test]
    fn each_parser_takes_most_of_a_sample_of_its_seeds() {
        for parser in super::PARSERS {
            let seeds = (parser.seeds)();
            let short = seeds.iter().filter(|seed| seed.len() < 1500).step_by(5);
            let (taken, refused): (Vec<_>, Vec<_>) = short.partition(|seed| (parser.takes)(seed));
            assert!(taken.len() > refused.len(), "{}", parser.name);
        }
    }
}
