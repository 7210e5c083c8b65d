//! The judge, given outcomes that are made up to lie on either side of each rule.

use crate::{assert_says, prepare, said};
use clport_core::job::{Outcome, Printed, Run};
use clport_core::{Engine, Prepared, Report};

fn judge(prepared: &Prepared, results: &[(Engine, &[u8])]) -> Report {
    let run = |&(engine, bytes): &(Engine, &[u8])| {
        let others = prepared.plan.buffers[1..].iter().map(|buffer| buffer.bytes.clone());
        let buffers = Some([bytes.to_vec()].into_iter().chain(others).collect());
        Run { engine, outcome: Outcome { buffers, ..Outcome::default() } }
    };
    prepared.report(results.iter().map(run).collect())
}

fn bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

/// What is said of `found` on wgpu and `wanted` on opencl.
fn between(found: &[f32], wanted: &[f32], rest: &str) -> String {
    let prepared = prepare("global float *", &format!("len = {}", found.len()), rest, b"").unwrap();
    said(&judge(&prepared, &[(Engine::Wgpu, &bytes(found)), (Engine::Opencl, &bytes(wanted))]))
}

#[test]
fn an_expectation_is_exact_but_for_its_tolerances() {
    let next = 1f32.next_up();
    for (found, expectation, passes) in [
        (next, "fill = 1", false),
        (next, "fill = 1, ulp = 1", true),
        (next.next_up(), "fill = 1, ulp = 1", false),
        (1.25, "fill = 1, ulp = 1, abs = 0.25", true),
        (110.0, "fill = 100, rel = 0.1", true),
        (111.0, "fill = 100, rel = 0.1", false),
        (-f32::NAN, "fill = nan", true),
        (f32::NAN, "fill = 1, abs = inf, ulp = 1e30", false),
        (1.0, "fill = inf, rel = 1", false),
        (-0.0, "fill = 0", true),
        (0.0, "fill = 1e-40", true),
        (0.0, "fill = 1e-37", false),
        (1.0, "type = 'uint', fill = 0x3f800000", true),
    ] {
        let said = between(&[found], &[found], &format!("expect.x = {{ {expectation} }}"));
        assert_eq!(said.is_empty(), passes, "{found} against {expectation}: {said}");
    }
    assert_eq!(
        between(&[2.0, 1.0], &[1.0, 2.0], "expect.x = { values = [1, 2], unordered = true }"),
        ""
    );
    assert_eq!(between(&[1.0, 2.0], &[1.0, 3.0], "expect.x = { values = [1], len = 1 }"), "");
}

#[test]
fn fusing_a_long_dot_product_is_no_mismatch() {
    let term = |at: usize| (at as f32 * 12.9898).sin();
    let dots = |add: fn(f32, f32, f32) -> f32| -> Vec<f32> {
        let dot =
            |row| (0..4096).fold(0.0, |sum, k| add(term(row * k + 1), term(k * k % 977), sum));
        (0..200).map(dot).collect()
    };
    let (fused, plain) = (dots(f32::mul_add), dots(|a, b, sum| a * b + sum));
    assert_ne!(fused, plain);
    assert_eq!(between(&fused, &plain, ""), "");
}

#[test]
fn small_real_errors_are_caught() {
    assert_says(&between(&[1.0002, 2.0], &[1.0, 2.0], ""), "x[0] is 1.0002, not 1.0 (1,678 ULP)");
    assert_says(&between(&[1e-20, 2e-20], &[1e-20, 3e-20], ""), "error[mismatch]");
    assert_says(&between(&[1e30, 1.0, 1.1], &[1e30, 1.0, 1.0], ""), "1 of 3 elements");
    assert_says(&between(&[f32::INFINITY], &[f32::MAX / 2.0], ""), "error[mismatch]");
    let large_input = "buffers.y = { type = 'float', values = [1e4] }";
    assert_says(&between(&[0.7391], &[0.8414], large_input), "error[mismatch]");
}

#[test]
fn a_buffer_of_residuals_is_only_a_warning() {
    let inputs = [100.1f32, 300.7, 900.3];
    let (fused, plain) = (inputs.map(|x| x.mul_add(x, -(x * x))), [0.0; 3]);
    let input = format!("buffers.y = {{ type = 'float', values = {inputs:?} }}");
    assert_says(&between(&fused, &plain, &input), "warning[mismatch]");
}

#[test]
fn compare_replaces_the_rule() {
    assert_eq!(between(&[1.0], &[2.0], "compare.x.ignore = true"), "");
    assert_eq!(between(&[1.0], &[2.0], "compare.x.abs = 1"), "");
    assert_says(&between(&[1f32.next_up()], &[1.0], "compare.x.ulp = 0"), "error[mismatch]");
}

#[test]
fn padding_is_skipped_whatever_the_buffer_is_called() {
    let prepared = prepare("global S *", "type = 'uchar', len = 8", "", b"").unwrap();
    let against_zeros =
        |found: [u8; 8]| judge(&prepared, &[(Engine::Wgpu, &found), (Engine::Sim, &[0; 8])]);
    assert!(against_zeros([0, 9, 9, 9, 0, 0, 0, 0]).ok());
    let report = against_zeros([1, 0, 0, 0, 0, 0, 0, 0]);
    assert_says(&said(&report), "on wgpu differs from sim in 1 of 1 element: x[0].a is 1, not 0");
    assert_eq!(report.differences[0].elements, Vec::from_iter(0..8));
}

#[test]
fn printed_lines_count_but_their_order_does_not() {
    let prepared =
        prepare("global int *", "len = 0", "expect.printf = ['a', 'b', 'b']", b"").unwrap();
    let said = |text: &str| {
        let printf = vec![Printed { launch: 0, item: None, text: text.into() }];
        let outcome = Outcome { buffers: Some(vec![vec![]]), printf, ..Outcome::default() };
        said(&prepared.report(vec![Run { engine: Engine::Sim, outcome }]))
    };
    assert_eq!(said("b\na\nb\n"), "");
    assert_says(
        &said("a\nb\nc\n"),
        "1 line missing, such as \"b\"; 1 line too many, such as \"c\"",
    );
}
