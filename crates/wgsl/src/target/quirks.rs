//! The one table of what drivers do to a shader, and what is done about it.

use super::Target;

/// A row of [`WORKAROUNDS`].
#[derive(Clone, Copy, Debug)]
pub struct Workaround {
    /// The flag that says whether a target has it.
    pub quirk: fn(&mut Target) -> &mut bool,
    pub fault: &'static str,
    pub remedy: &'static str,
    /// The pass that applies the remedy; none if the runner does.
    pub pass: Option<&'static str>,
    /// A job under `tests/cases` that goes wrong without it.
    pub test: &'static str,
}

pub const WORKAROUNDS: &[Workaround] = &[
    Workaround {
        quirk: |target| &mut target.rewrites_floats,
        fault: "Floats are treated as real numbers: sums and products are regrouped, terms cancel, \
                and a NaN, an infinity or the sign of a zero is lost. Every driver does some of it.",
        remedy: "Each operation is shown to the driver alone, with its operands hidden.",
        pass: Some("guard floats"),
        test: "backend/float-flows.toml",
    },
    Workaround {
        quirk: |target| &mut target.splits_fma,
        fault: "`fma` is taken apart, and its parts are regrouped. Only NVIDIA's keeps it whole.",
        remedy: "A result is hidden behind an integer addition, where else an `fma` would do it free.",
        pass: Some("spell guards"),
        test: "meaning/round-by-adding.toml",
    },
    Workaround {
        quirk: |target| &mut target.inverts_divisors,
        fault: "A GPU multiplies by the divisor's inverse, which is flushed to zero above 2^126.",
        remedy: "Such a divisor is scaled first, with its dividend.",
        pass: Some("guard divisors"),
        test: "meaning/divide-by-huge.toml",
    },
    Workaround {
        quirk: |target| &mut target.misrounds_doubles,
        fault: "lavapipe's `trunc` and `round` of a `double` do nothing above 2^24.",
        remedy: "They are computed on the bits.",
        pass: Some("emulate double"),
        test: "backend/driver-traps.toml",
    },
    Workaround {
        quirk: |target| &mut target.misrounds_uints,
        fault: "SwiftShader rounds twice on the way from a `uint` of 2^31 or more to a `float`.",
        remedy: "Its two halves are converted, and added.",
        pass: Some("guard uints"),
        test: "backend/large-uints.toml",
    },
    Workaround {
        quirk: |target| &mut target.loses_quotient_lanes,
        fault: "NVIDIA's loses lanes of `(int4)(x) / 2`.",
        remedy: "Integer vectors are divided lane by lane.",
        pass: Some("split vectors"),
        test: "backend/vector-quotients.toml",
    },
    Workaround {
        quirk: |target| &mut target.miscounts_loops,
        fault: "NVIDIA's miscounts the passes of a loop whose `uint` bound is within a step of wrapping.",
        remedy: "Where the step is huge, the shader counts the passes, in its readable form too.",
        pass: Some("countdown"),
        test: "backend/counted-loops.toml",
    },
    Workaround {
        quirk: |target| &mut target.misfolds_integers,
        fault: "With native 64-bit integers, NVIDIA's gets a widened `int` times 2^31 wrong. Beside a \
                64-bit division, so it does a lowest bit, `max(a, b) - a`, a \
                comparison with a wrapped product, and a `float` that becomes a `ulong` and a `uint`. \
                Beside any 64-bit number, it may get a swap of two bytes wrong. \
                `(x > 0) - (x < 0)` can crash it.",
        remedy: "A part of each such expression is hidden.",
        pass: Some("guard longs"),
        test: "backend/misfolded-integers.toml",
    },
    Workaround {
        quirk: |target| &mut target.loses_loads,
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
    use crate::Target;
    use crate::passes::pipeline::PIPELINE;
    use std::path::Path;

    #[test]
    fn an_unknown_device_has_every_quirk() {
        assert!(WORKAROUNDS.iter().all(|row| *(row.quirk)(&mut Target::default())));
    }

    #[test]
    fn each_row_names_a_pass_and_a_job_that_exist() {
        let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases");
        for row in WORKAROUNDS {
            assert!(cases.join(row.test).is_file(), "{row:?}");
            assert!(
                row.pass.is_none_or(|name| PIPELINE.iter().any(|it| it.name == name)),
                "{row:?}"
            );
        }
    }
}
