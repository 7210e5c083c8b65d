//! Breaks a long statement into lines, at its loosest operators.

/// From the loosest to the tightest. A line ends after a comma, and starts with an operator.
const BREAKS: [&[&str]; 4] = [&[", "], &[" || ", " && "], &[" | ", " ^ "], &[" + ", " - "]];

/// Pieces of `text` that are at most `width` long, where it can be broken at all.
pub fn wrap(text: &str, width: usize) -> Vec<&str> {
    let (mut lines, mut start) = (Vec::new(), 0);
    let breaks = break_points(text);
    while text.len() - start > width {
        let rest = &breaks[breaks.partition_point(|point| point.0 <= start + width / 4)..];
        let in_reach = rest.iter().take_while(|point| point.0 <= start + width);
        let best = in_reach.min_by_key(|&&(at, depth, rank)| (depth, rank, std::cmp::Reverse(at)));
        let Some(&(at, ..)) = best.or(rest.first()) else { break };
        lines.push(text[start..at].trim_end());
        start = at;
    }
    lines.push(&text[start..]);
    lines
}

/// Where a line may start, how deep in brackets that is, and how tightly its operator binds.
fn break_points(text: &str) -> Vec<(usize, u32, usize)> {
    let (mut points, mut depth) = (Vec::new(), 0u32);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b' ' | b',' => {
                let rank =
                    BREAKS.iter().position(|ops| ops.iter().any(|op| text[at..].starts_with(op)));
                points
                    .extend(rank.map(|rank| (at + if byte == b',' { 2 } else { 1 }, depth, rank)));
            }
            _ => {}
        }
    }
    points
}

#[cfg(test)]
mod tests {
    #[test]
    fn breaks_outside_brackets_first() {
        assert_eq!(super::wrap("x = f(a + b) + g(c + d);", 20), ["x = f(a + b)", "+ g(c + d);"]);
        assert_eq!(super::wrap("x = unbreakable_name;", 10), ["x = unbreakable_name;"]);
    }
}
