//! What to tell people about the mistakes that jobs and host programs share.

use crate::number::grouped;

/// For a buffer, or any data, given for a `__local` parameter.
pub const LOCAL_TAKES_NO_DATA: &str = "local memory is scratch space that each work-group gets \
    empty and loses at its end, so the host can only say how large it is. To get data in, pass it \
    in a `__global` buffer, let the work-items copy it over, and call \
    `barrier(CLK_LOCAL_MEM_FENCE)`. To get data out, copy it to a `__global` buffer";

/// For a global size that is not a multiple of the local size.
pub const GUARD_EXTRA_ITEMS: &str = "after rounding up, pass the true size as an argument and put \
    the work under `if (get_global_id(0) < n)`, with every barrier outside that `if`";

/// The sizes nearest to these two that work, where `local` does not divide `global`.
pub fn nearest_sizes(global: u64, local: u64) -> String {
    let local = local.max(1);
    let (below, above) = (global / local * local, global.div_ceil(local).saturating_mul(local));
    let divides = |size: &u64| global.is_multiple_of(*size);
    let smaller = (1..local.min(1024)).rev().find(divides);
    let larger = (local.min(256) + 1..=256).find(divides);
    let either = |sizes: [Option<u64>; 2]| {
        crate::text::listed(sizes.into_iter().flatten().filter(|&size| size > 0).map(grouped), "or")
    };
    format!(
        "a global size of {} works with this local size, and a local size of {} with this global size",
        either([Some(below), Some(above)]),
        either([smaller, larger]),
    )
}

/// A hint for the playground, which lacks the command's flags; `None` if it is all about one.
pub fn for_page(hint: &str) -> Option<String> {
    if hint.contains("`-I FOLDER`") {
        return Some("drop that file on the page, or choose it under Open".into());
    }
    let flags = ["--on", "--timeout", "--device", "--address-bits", "--arg", "--json"];
    let names_flag = |words: &str| flags.iter().any(|flag| words.contains(flag));
    if !names_flag(hint) {
        return Some(hint.into());
    }
    let joints = [", or ", ", and ", "; ", ": "].into_iter().flat_map(|it| hint.match_indices(it));
    let (at, joint) = joints.min()?;
    let (first, rest) = (&hint[..at], &hint[at + joint.len()..]);
    if names_flag(first) {
        return for_page(rest).filter(|_| joint == ", or ");
    }
    Some(for_page(rest).map_or(first.into(), |rest| format!("{first}{joint}{rest}")))
}

#[cfg(test)]
mod tests {
    use super::for_page;

    #[test]
    fn a_hint_for_the_page_names_no_flag() {
        for (hint, kept) in [
            ("split the data, or pick another device with `--device`", Some("split the data")),
            ("too slow: give it `--timeout`, or use less", Some("too slow: use less")),
            ("name it in `--on` to run them all", None),
            ("write `--i`, or define it with `-D`", Some("write `--i`, or define it with `-D`")),
        ] {
            assert_eq!(for_page(hint).as_deref(), kept);
        }
    }
}
