//! The number of threads changes nothing.

use crate::harness::{codes, out, run_body};
use clport_sim::{Options, Simulation};
use clport_source::Code;

/// Enough work for threads to be started.
const ITEMS: u32 = 1 << 16;
const BUSY: &str = "int n = g; for (int i = 0; i < 4; i++) n = n * 3 + 1;";

fn agreed(body: &str, step_limit: u64) -> Simulation {
    let [one, many] = [1, 5].map(|threads| {
        let options = Options { threads, step_limit, traffic: true, ..Options::default() };
        run_body(&format!("{BUSY}\n{body}"), ITEMS, 64, &options)
    });
    assert_eq!(one.outcome.diagnostics, many.outcome.diagnostics);
    assert_eq!((&one.groups, &one.traffic), (&many.groups, &many.traffic));
    assert!(one.outcome.buffers == many.outcome.buffers);
    many
}

#[test]
fn findings_in_many_groups() {
    let body = "local int t[64]; if (g % 5000 != 4999) t[l] = n;
        barrier(CLK_LOCAL_MEM_FENCE); out[g] = t[l ^ 1];";
    let simulation = agreed(body, u64::MAX);
    assert_eq!(codes(&simulation), [Code::Uninitialized]);
    assert_eq!(simulation.groups[0].unwrap().id, [4999 / 64, 0, 0]);
}

#[test]
fn a_race_between_late_groups() {
    let simulation =
        agreed("out[g] = n; if (g == 60000) in[40000] = 1; else out[g] += in[g];", u64::MAX);
    assert_eq!(codes(&simulation), [Code::DataRace]);
}

#[test]
fn groups_that_share_the_bytes_of_words() {
    let body = "((global char *)out)[l * 1024 + get_group_id(0)] = 1;";
    let simulation = agreed(body, u64::MAX);
    assert_eq!(codes(&simulation), []);
    assert!(out(&simulation)[..ITEMS as usize / 4].iter().all(|&word| word == 0x0101_0101));
}

#[test]
fn an_endless_group_among_others() {
    let simulation = agreed("out[g] = in[g + 30000]; while (g >= 40000) n++;", 100_000);
    assert_eq!(codes(&simulation), [Code::OutOfBounds, Code::Timeout]);
    assert!(simulation.outcome.diagnostics[1].message.starts_with("group 625 had not ended"));
}
