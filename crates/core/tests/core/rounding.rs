//! Allowances from `sim`'s runs, held against a fused and an unfused computation in Rust.

use crate::{assert_says, said};
use clport_core::job::{Evidence, Outcome, Run, Shortfall, Topic};
use clport_core::{Engine, Options, Prepared};
use std::time::Duration;

const LEN: usize = 96;
const TERMS: usize = 12;

/// A sum of products for each element, or the sentinel that it starts from.
const KERNEL: &str = "kernel void k(global float *out, global const float *in) {
    global const float *own = in + get_global_id(0) * (2 * TERMS + 1);
    float sum = own[0];
    for (int at = 1; at < 2 * TERMS && own[0] != FLT_MAX; at += 2) sum += own[at] * own[at + 1];
    out[get_global_id(0)] = sum;
}";

struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end
    }

    /// One element's inputs: a sentinel, zeros, whole numbers, a residual, or any of one magnitude.
    fn inputs(&mut self) -> Vec<f32> {
        let (kind, scale) = (self.below(8), 10f32.powi(self.below(25) as i32 - 12));
        let mut inputs = Vec::from_iter((0..=2 * TERMS).map(|_| match kind {
            0 => 0.0,
            1 => self.below(100) as f32,
            _ => (self.below(1 << 24) as f32 / 8388608.0 - 1.0) * scale,
        }));
        match kind {
            2 => inputs[0] = f32::MAX,
            3 => {
                inputs[0] = 0.0;
                inputs[0] = -sums(&inputs, plain)[TERMS];
            }
            _ => inputs[0] *= scale,
        }
        inputs
    }
}

fn plain(a: f32, b: f32, sum: f32) -> f32 {
    a * b + sum
}

/// Each partial sum, the first input included.
fn sums(inputs: &[f32], add: fn(f32, f32, f32) -> f32) -> Vec<f32> {
    let pairs = inputs[1..].chunks(2).filter(|_| inputs[0] != f32::MAX);
    pairs.fold(vec![inputs[0]], |sums, it| {
        [&sums[..], &[add(it[0], it[1], sums[sums.len() - 1])]].concat()
    })
}

fn bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

struct Case {
    prepared: Prepared,
    inputs: Vec<Vec<f32>>,
}

impl Case {
    fn new(random: &mut Random) -> Case {
        let inputs: Vec<_> = (0..LEN).map(|_| random.inputs()).collect();
        let job = format!(
            "code = '''{KERNEL}'''\noptions = '-DTERMS={TERMS}'
            buffers = {{ out = {{ len = {LEN} }}, in = {{ file = 'in.bin' }} }}
            launch = [{{ global = {LEN}, args = ['out', 'in'] }}]"
        );
        let file = |_: &str| Ok(bytes(&inputs.concat()));
        Case {
            prepared: Prepared::new("a.toml", &job, &file, &Options::default()).unwrap(),
            inputs,
        }
    }

    fn results(&self, add: fn(f32, f32, f32) -> f32) -> Vec<f32> {
        self.inputs.iter().flat_map(|inputs| sums(inputs, add).pop()).collect()
    }

    fn run(&self, engine: Engine, results: &[f32]) -> Run {
        let buffers = Some(vec![bytes(results), bytes(&self.inputs.concat())]);
        Run { engine, outcome: Outcome { buffers, ..Outcome::default() } }
    }

    /// `found` on wgpu, and the unfused results on opencl.
    fn runs(&self, found: &[f32]) -> Vec<Run> {
        vec![self.run(Engine::Wgpu, found), self.run(Engine::Opencl, &self.results(plain))]
    }
}

#[test]
fn one_element_that_is_off_by_a_thousand_honest_errors_fails_every_time() {
    for seed in 0..300 {
        let random = &mut Random(seed);
        let case = Case::new(random);
        let mut fused = case.results(f32::mul_add);
        assert_ne!(fused, case.results(plain));
        let honest = case.prepared.report(case.runs(&fused));
        assert!(!said(&honest).contains("mismatch"), "seed {seed}: {honest}");

        // The honest error is taken as that of just one rounding, of the largest partial sum.
        let at = random.below(LEN);
        let largest = sums(&case.inputs[at], plain).into_iter().map(f32::abs).fold(0.0, f32::max);
        let ulp = largest - if largest == 0.0 { -f32::from_bits(1) } else { largest.next_down() };
        fused[at] -= 500.0 * ulp;
        let planted = case.prepared.report(case.runs(&fused));
        assert!(!planted.ok(), "seed {seed}");
        assert_eq!(planted.differences[0].elements, [at as u32], "seed {seed}");
    }
}

#[test]
fn with_no_time_for_sim_floats_are_held_to_a_few_ulp() {
    let case = Case::new(&mut Random(1));
    let at = case.results(plain).iter().position(|it| (1.0..1e20).contains(it)).unwrap();
    let judge = |ulp: u32| {
        let mut found = case.results(plain);
        found[at] = f32::from_bits(found[at].to_bits() + ulp);
        case.prepared.judge(&case.runs(&found), Some(Duration::ZERO), &mut |_| true).diagnostics
    };
    assert_eq!(judge(4), []);
    assert!(judge(9)[0].is_error());
    assert_says(&judge(9)[0].hints.concat(), "give it more with `--timeout`");
}

#[test]
fn what_too_few_runs_only_make_likely_is_a_warning() {
    let case = Case::new(&mut Random(1));
    let (prepared, results) = (&case.prepared, case.results(plain));
    let at = results.iter().position(|it| (1.0..1e20).contains(it)).unwrap();
    let moved = |ulp: u32| {
        let mut moved = results.clone();
        moved[at] = f32::from_bits(moved[at].to_bits() + ulp);
        moved
    };
    let mut evidence = Evidence::new(case.run(Engine::Sim, &results).outcome, &[Topic::Buffer(0)]);
    evidence.add_rounded(&prepared.checks, &case.run(Engine::Sim, &moved(8)).outcome);
    evidence.shortfall = Some(Shortfall::Time);
    let is_error = |ulp| {
        let judgement =
            prepared.checks.judge(&prepared.plan, &case.runs(&moved(ulp)), &evidence, 64);
        judgement.diagnostics.first().map(|it| it.is_error())
    };
    assert_eq!([16, 100, 1 << 23].map(is_error), [None, Some(false), Some(true)]);
}
