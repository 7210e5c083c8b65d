//! Counts, coalescing and bank conflicts.

use crate::harness::{Program, in_and_out, run_body};
use clport_sim::{ObjectTraffic, Options, Traffic};

fn measuring() -> Options {
    Options { traffic: true, ..Options::default() }
}

fn of_body(body: &str) -> Traffic {
    run_body(body, 1024, 32, &measuring()).traffic.remove(0)
}

fn object<'a>(traffic: &'a Traffic, name: &str) -> &'a ObjectTraffic {
    traffic.objects.iter().find(|object| object.name == name).unwrap()
}

#[test]
fn a_tile_cuts_the_reads_of_a_filter() {
    let code = "#define AT(x, y) in[clamp((int)(y), 0, 63) * 64 + clamp((int)(x), 0, 63)]
    #define EACH int sum = 0; for (int v = 0; v < 3; v++) for (int u = 0; u < 3; u++)
    kernel void direct(global int *in, global int *out) {
        int x = get_global_id(0), y = get_global_id(1);
        EACH sum += AT(x + u - 1, y + v - 1);
        out[y * 64 + x] = sum;
    }
    kernel void tiled(global int *in, global int *out) {
        local int tile[18][18];
        int x = get_local_id(0), y = get_local_id(1);
        for (int v = y; v < 18; v += 16) for (int u = x; u < 18; u += 16)
            tile[v][u] = AT(get_group_id(0) * 16 + u - 1, get_group_id(1) * 16 + v - 1);
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH sum += tile[y + v][x + u];
        out[get_global_id(1) * 64 + get_global_id(0)] = sum;
    }";
    let program = Program::new(code, 64);
    let [direct, tiled] = ["direct", "tiled"].map(|kernel| {
        let plan = program.plan(&in_and_out(kernel, 64 * 64, &[64, 64], &[16, 16]));
        program.run(&plan, &measuring()).traffic.remove(0)
    });
    let per_pixel =
        |it: &Traffic| format!("{:.2}", object(it, "in").loads.count as f64 / it.work_items as f64);
    assert_eq!([per_pixel(&direct), per_pixel(&tiled)], ["9.00", "1.27"]);
    assert_eq!(object(&direct, "in").reuse, Some(9.0));
    assert!(direct.remarks[0].contains("read 9.0 times"));
    assert_eq!(object(&tiled, "tile").lines.iter().map(|it| it.line).collect::<Vec<_>>(), [12, 14]);
}

#[test]
fn a_column_meets_one_bank_unless_rows_are_padded() {
    let cost = |width: u32| {
        let traffic = of_body(&format!(
            "local int t[32][{width}]; t[l][0] = g; barrier(CLK_LOCAL_MEM_FENCE); out[g] = t[3][0];"
        ));
        (object(&traffic, "t").stores.cost(), object(&traffic, "t").loads.cost())
    };
    assert_eq!([cost(32), cost(2), cost(33)], [(32.0, 1.0), (2.0, 1.0), (1.0, 1.0)]);
}

#[test]
fn a_stride_wastes_sectors() {
    let traffic = of_body("out[g] = in[l * 32 + get_group_id(0)];");
    assert_eq!(
        (object(&traffic, "in").loads.cost(), object(&traffic, "out").stores.cost()),
        (8.0, 1.0)
    );
    assert!(traffic.remarks[0].starts_with("Line 2 moves 8.0 times the sectors of `in`"));
}

#[test]
fn local_memory_that_nobody_shares_buys_nothing() {
    let remarks = |index: &str| {
        of_body(&format!(
            "local int t[32]; t[l] = in[g]; barrier(CLK_LOCAL_MEM_FENCE); out[g] = t[{index}];"
        ))
        .remarks
    };
    assert!(remarks("l")[0].contains("buys nothing"));
    assert_eq!(remarks("31 - l"), [""; 0]);
}
