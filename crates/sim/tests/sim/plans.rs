//! Whole plans: their launches, images and output; stopping, sampling and refusing.

use crate::harness::{Program, codes, in_and_out, kernel_of, out, run_body};
use clport_sim::Options;
use clport_source::{Code, Severity};

fn with_budget(budget: u64) -> Options {
    Options { budget: Some(budget), ..Options::default() }
}

#[test]
fn the_watcher_stops_an_endless_kernel() {
    let program = Program::new(&kernel_of("while (g > 100) out[g] = 1;"), 64);
    let plan = program.plan(&in_and_out("k", 4096, &[4096], &[64]));
    let mut seen = Vec::new();
    let watcher = &mut |progress| {
        seen.push(progress);
        seen.len() < 3
    };
    let simulation =
        clport_sim::run(&plan, &program.modules, &program.sources, &Options::default(), watcher);
    assert_eq!(codes(&simulation), [Code::Timeout]);
    assert!(simulation.outcome.buffers.is_none());
    assert_eq!((seen[2].done, seen[2].total), (1, 64));
}

#[test]
fn a_sample_has_findings_but_no_values() {
    let simulation = run_body("out[g + 1] = in[g];", 1 << 16, 64, &with_budget(100_000));
    assert_eq!(codes(&simulation), [Code::OutOfBounds, Code::Limit]);
    assert_eq!(simulation.outcome.diagnostics[1].severity, Severity::Note);
    assert!(simulation.outcome.buffers.is_none());
}

#[test]
fn each_launch_has_a_share_and_takes_nothing_for_known_that_a_sample_left() {
    let found = |body: &str, budget| {
        let second = format!(
            "kernel void more(global int *in, global int *out) {{ int g = get_global_id(0); {body} }}"
        );
        let program = Program::new(&(kernel_of("out[g] = g;") + &second), 64);
        let launch = "[[launch]]\nkernel = 'more'\nglobal = [4]\nargs = ['in', 'out']";
        let plan = program.plan(&(in_and_out("k", 1 << 16, &[1 << 16], &[64]) + launch));
        codes(&program.run(&plan, &with_budget(budget)))
    };
    assert_eq!(found("in[g] = out[1 << 16];", 100_000), [Code::OutOfBounds, Code::Limit]);
    assert_eq!(found("in[g] = out[g + 30000];", 100_000), [Code::Limit]);
    assert_eq!(found("in[out[g + 30000] - 30000] = g;", 100_000), [Code::Limit]);
    assert_eq!(found("if (out[30000] == 0) in[-1] = 1;", 100_000), [Code::Limit]);
    assert_eq!(found("if (out[5] == 5) in[-1] = 1;", 100_000), [Code::OutOfBounds, Code::Limit]);
    for budget in (100_000..1_000_000).step_by(50_000) {
        assert_eq!(found("in[g - 1] = 1;", budget)[0], Code::OutOfBounds);
    }
}

#[test]
fn a_plan_within_its_budget_runs_whole() {
    assert_eq!(out(&run_body("out[g] = in[g];", 4, 2, &with_budget(100_000))), [0, 1, 2, 3]);
}

#[test]
fn later_launches_see_what_earlier_ones_set() {
    let code = "kernel void k(global int *in, global int *out) { out[get_global_id(0)] = 1; }
        kernel void more(global int *out) { out[get_global_id(0) ^ 1] += 1; }";
    let program = Program::new(code, 64);
    let run = |items: u32| {
        let second =
            format!("[[launch]]\nkernel = 'more'\nglobal = [{items}]\nargs = ['out']\nrepeat = 3");
        program.run(&program.plan(&(in_and_out("k", 6, &[4], &[2]) + &second)), &Options::default())
    };
    assert_eq!((codes(&run(4)), out(&run(4))), (vec![], vec![4, 4, 4, 4, 0, 0]));
    assert_eq!(codes(&run(6)), [Code::Uninitialized]);
}

#[test]
fn unused_channels_of_a_pixel_may_be_unset() {
    let severities = |order: &str, set: &str| {
        let code = format!(
            "kernel void k(write_only image2d_t image) {{ float4 color; {set}; write_imagef(image, (int2)(0), color); }}"
        );
        let program = Program::new(&code, 64);
        let plan = program.plan(&format!("buffers.image.image = {{ width = 1, height = 1, order = '{order}', channel = 'UNORM_INT8' }}
                launch = [{{ global = [1], args = ['image'] }}]"));
        let diagnostics = program.run(&plan, &Options::default()).outcome.diagnostics;
        diagnostics.iter().map(|it| it.severity).collect::<Vec<_>>()
    };
    assert_eq!(severities("R", "color.x = 1"), []);
    assert_eq!(severities("RGBA", "color.xyz = 1"), [Severity::Warning]);
    assert_eq!(severities("RGBA", ""), [Severity::Error]);
}

#[test]
fn the_deepest_and_longest_expressions_fit_a_browser_stack() {
    let body = format!(
        "out[g] = {}g{} + {};",
        "in[".repeat(100),
        "]".repeat(100),
        ["in[1]"; 3000].join(" + ")
    );
    let with_stack = |bytes: usize| std::thread::Builder::new().stack_size(bytes);
    let program = with_stack(256 << 20).spawn(move || Program::new(&kernel_of(&body), 64));
    let program = program.unwrap().join().unwrap();
    let plan = program.plan(&in_and_out("k", 2, &[2], &[2]));
    std::thread::scope(|scope| {
        let run = || assert_eq!(out(&program.run(&plan, &Options::default())), [3000, 3001]);
        with_stack(1 << 20).spawn_scoped(scope, run).unwrap();
    });
}

#[test]
fn too_much_private_memory_is_refused() {
    let simulation =
        run_body("int a[200000]; a[g] = 1; out[g] = a[g];", 1024, 1024, &Options::default());
    assert_eq!(codes(&simulation), [Code::Limit]);
}

#[test]
fn printf_goes_work_item_by_work_item() {
    let simulation =
        run_body(r#"printf("%d", g); printf(";"); out[g] = 0;"#, 4, 2, &Options::default());
    let printed = simulation.outcome.printf;
    assert_eq!(printed.iter().map(|it| &*it.text).collect::<String>(), "0;1;2;3;");
    assert_eq!(printed[4].item, Some([2, 0, 0]));
}

#[test]
fn printf_says_how_much_it_dropped() {
    let simulation = run_body(r#"printf("%64d", g); out[g] = 0;"#, 65540, 4, &Options::default());
    assert!(simulation.outcome.diagnostics[0].message.contains("of 4 calls was dropped"));
}

#[test]
fn a_forgiven_fence_is_a_warning_and_hides_no_missing_barrier() {
    let severities = |body: &str, setting: &str| {
        let program = Program::new(&kernel_of(body), 64);
        let plan = program.plan(&format!("{setting}\n{}", in_and_out("k", 2, &[2], &[2])));
        let found = program.run(&plan, &Options::default()).outcome.diagnostics;
        let races = found.iter().filter(|it| it.code == Code::DataRace);
        races.map(|it| it.severity).collect::<Vec<_>>()
    };
    let published = "in[l] = 7 + l; barrier(CLK_LOCAL_MEM_FENCE);";
    let exchange = format!("{published} out[l] = in[1 - l];");
    assert_eq!(severities(&exchange, ""), [Severity::Error]);
    assert_eq!(severities(&exchange, "forgive_fences = true"), [Severity::Warning]);
    let overwrite = format!("{published} out[l] = in[l]; in[1 - l] = 0;");
    assert_eq!(severities(&overwrite, "forgive_fences = true"), [Severity::Error]);
}
