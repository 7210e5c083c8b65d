//! The record of one group's local memory.

use crate::harness::{Program, in_and_out, kernel_of, run_body};
use clport_sim::{Access, Cell, Group, Options, Trace};
use clport_source::Code;

const SECOND: Group = Group { launch: 0, id: [1, 0, 0] };

fn second_group(body: &str) -> Trace {
    run_body(body, 8, 4, &Options { trace: Some(SECOND), ..Options::default() }).trace.unwrap()
}

fn values(cells: &[Cell]) -> Vec<&str> {
    cells.iter().map(|cell| cell.value.as_deref().unwrap_or("unset")).collect()
}

const TILE: &str = "local int tile[2][3];
    tile[l / 2][l % 2] = in[g];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[g] = tile[1][1] + tile[0][2];";

#[test]
fn cells_tell_their_value_writer_and_readers() {
    let trace = second_group(TILE);
    assert_eq!((&trace.objects[0].shape[..], &*trace.objects[0].element), (&[2, 3][..], "int"));
    assert_eq!(trace.objects[0].element_name(4), "tile[1][1]");
    let [barrier, end] = &trace.snapshots[..] else { panic!("{trace:?}") };
    assert_eq!((barrier.line, end.line), (Some(4), None));
    assert_eq!(values(&barrier.objects[0]), ["4", "5", "unset", "6", "7", "unset"]);

    let (before, after) = (&barrier.objects[0][4], &end.objects[0][4]);
    assert_eq!((before.writer, before.number), (Some(Access { item: 3, line: 3 }), Some(7.0)));
    assert_eq!(
        (before.fresh, before.reader_count, after.fresh, after.reader_count),
        (true, 0, false, 4)
    );
    assert_eq!(after.readers[1], Access { item: 1, line: 5 });
    assert_eq!(end.objects[0][2].faults, [Code::Uninitialized]);
}

#[test]
fn values_are_shown_in_their_own_type() {
    let trace = second_group(
        "global int *local rows[2]; local float2 v; local struct { char tag; short n[2]; } s;
        if (l == 0) { rows[0] = in + 3; rows[1] = 0; v.x = 1.5f; s.tag = -1; s.n[1] = 2; }",
    );
    let shown: Vec<_> = trace.snapshots[0].objects.iter().flat_map(|cells| values(cells)).collect();
    assert_eq!(shown, ["&in[3]", "NULL", "(1.5, ?)", "{tag: -1, n: [?, 2]}"]);
}

#[test]
fn a_trace_on_demand_is_that_of_a_whole_run() {
    let program = Program::new(&kernel_of(TILE), 64);
    let plan = program.plan(&in_and_out("k", 8, &[8], &[4]));
    let trace = |group| {
        clport_sim::trace(&plan, &program.modules, &program.sources, group, 0, &mut |_| true)
    };
    assert_eq!(trace(SECOND), Ok(second_group(TILE)));
    let absent = trace(Group { id: [2, 0, 0], ..SECOND }).unwrap_err();
    assert_eq!(absent.message, "there is no group 2: the last is 1");
}

#[test]
fn a_long_trace_keeps_its_end() {
    let trace = second_group(
        "local int t[4]; for (int i = 0; i < 1500; i++) { t[l] = i; barrier(CLK_LOCAL_MEM_FENCE); }",
    );
    assert_eq!((trace.snapshots.len(), trace.omitted_barriers), (1001, 500));
    assert_eq!(values(&trace.snapshots[1000].objects[0]), ["1499"; 4]);
}
