//! The one table of what drivers do to a shader, and what is done about it.

/// Something that a driver does, with WGSL's leave or without, that would change a kernel's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quirk {
    RewritesFloats,
    SplitsFma,
    InvertsDivisors,
    MisroundsDoubles,
    LosesQuotientLanes,
    MisfoldsLongs,
    LosesLoads,
}

/// A set of quirks. Start from [`Quirks::ALL`], so that one which is found later is worked around too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quirks(u32);

impl Quirks {
    pub const ALL: Quirks = Quirks(u32::MAX);

    pub fn without(self, quirks: &[Quirk]) -> Quirks {
        Quirks(quirks.iter().fold(self.0, |set, &quirk| set & !(1 << quirk as u32)))
    }

    pub fn contains(self, quirk: Quirk) -> bool {
        self.0 & 1 << quirk as u32 != 0
    }
}

/// A row of [`WORKAROUNDS`].
#[derive(Clone, Copy, Debug)]
pub struct Workaround {
    pub quirk: Quirk,
    pub fault: &'static str,
    pub remedy: &'static str,
    /// The pass that applies the remedy; none if the runner does.
    pub pass: Option<&'static str>,
    /// A job under `tests/cases` that goes wrong without it.
    pub test: &'static str,
}

pub const WORKAROUNDS: &[Workaround] = &[
    Workaround {
        quirk: Quirk::RewritesFloats,
        fault: "Floats are treated as real numbers: sums and products are regrouped, terms cancel, \
                and a NaN, an infinity or the sign of a zero is lost. Every driver does some of it.",
        remedy: "Each operation is shown to the driver alone, with its operands hidden.",
        pass: Some("guard floats"),
        test: "backend/float-flows.toml",
    },
    Workaround {
        quirk: Quirk::SplitsFma,
        fault: "`fma` is taken apart, and its parts are regrouped. Only NVIDIA's keeps it whole.",
        remedy: "A result is hidden behind an integer addition, where else an `fma` would do it free.",
        pass: Some("spell guards"),
        test: "meaning/round-by-adding.toml",
    },
    Workaround {
        quirk: Quirk::InvertsDivisors,
        fault: "A GPU multiplies by the divisor's inverse, which is flushed to zero above 2^126.",
        remedy: "Such a divisor is scaled first, with its dividend.",
        pass: Some("guard divisors"),
        test: "meaning/divide-by-huge.toml",
    },
    Workaround {
        quirk: Quirk::MisroundsDoubles,
        fault: "lavapipe's `trunc` and `round` of a `double` do nothing above 2^24.",
        remedy: "They are computed on the bits.",
        pass: Some("emulate double"),
        test: "backend/driver-traps.toml",
    },
    Workaround {
        quirk: Quirk::LosesQuotientLanes,
        fault: "NVIDIA's loses lanes of `(int4)(x) / 2`.",
        remedy: "Integer vectors are divided lane by lane.",
        pass: Some("split vectors"),
        test: "backend/vector-quotients.toml",
    },
    Workaround {
        quirk: Quirk::MisfoldsLongs,
        fault: "With native 64-bit integers, NVIDIA's gets a widened `int` times 2^31 wrong. Beside a \
                64-bit division, so it does a lowest bit, a swap of two bytes, `max(a, b) - a`, a \
                comparison with a wrapped product, and a `float` that becomes a `ulong` and a `uint`.",
        remedy: "A part of each such expression is hidden.",
        pass: Some("guard longs"),
        test: "backend/misfolded-integers.toml",
    },
    Workaround {
        quirk: Quirk::LosesLoads,
        fault: "SwiftShader zeroes what a work-item loaded in its last pass while its neighbours go on, \
                unless the loop can also be left at its top.",
        remedy: "wgpu's loop counters stay on, which are such an exit. A browser always has them.",
        pass: None,
        test: "backend/value-from-last-pass.toml",
    },
];

#[cfg(test)]
mod tests {
    use super::WORKAROUNDS;
    use crate::passes::pipeline::PIPELINE;
    use std::path::Path;

    #[test]
    fn each_row_names_a_pass_and_a_job_that_exist() {
        let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases");
        for (number, row) in WORKAROUNDS.iter().enumerate() {
            assert_eq!(row.quirk as usize, number, "{row:?}");
            assert!(cases.join(row.test).is_file(), "{row:?}");
            assert!(
                row.pass.is_none_or(|name| PIPELINE.iter().any(|it| it.name == name)),
                "{row:?}"
            );
        }
    }
}
