use std::sync::Arc;

/// A file's text with its lines spliced and its trigraphs replaced, and the way back.
#[derive(Clone)]
pub(crate) struct Text {
    pub spliced: Arc<str>,
    /// From each offset in `spliced` on, how many bytes have been removed before it.
    removed: Arc<[(u32, u32)]>,
}

impl Text {
    pub fn new(written: Arc<str>) -> Text {
        let (mut spliced, mut removed, mut copied) = (String::new(), Vec::new(), 0);
        for at in memchr::memchr2_iter(b'\\', b'?', written.as_bytes()) {
            let Some((length, replacement)) = rewrite(&written[at..]) else { continue };
            spliced.push_str(&written[copied..at]);
            spliced.push_str(replacement);
            copied = at + length;
            removed.push((spliced.len() as u32, (copied - spliced.len()) as u32));
        }
        if removed.is_empty() {
            return Text { spliced: written, removed: Arc::default() };
        }
        spliced.push_str(&written[copied..]);
        Text { spliced: spliced.into(), removed: removed.into() }
    }

    /// Where the bytes `start..end` were written. `cursor` saves searching: calls go forward.
    pub fn written(&self, start: usize, end: usize, cursor: &mut usize) -> (u32, u32) {
        if self.removed.is_empty() {
            return (start as u32, end as u32);
        }
        let mut removed_before = |offset: usize| {
            while self.removed.get(*cursor).is_some_and(|&(from, _)| from as usize <= offset) {
                *cursor += 1;
            }
            cursor.checked_sub(1).map_or(0, |last| self.removed[last].1)
        };
        let first = start as u32 + removed_before(start);
        (first, if end > start { end as u32 + removed_before(end - 1) } else { first })
    }
}

/// The length of the splice or trigraph that `text` starts with, and what stands for it.
fn rewrite(text: &str) -> Option<(usize, &'static str)> {
    if let Some(rest) = text.strip_prefix('\\').or_else(|| text.strip_prefix("??/")) {
        // Compilers forgive blanks between the backslash and the line's end.
        let rest = rest.trim_start_matches([' ', '\t']);
        if let Some(next) = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(['\n', '\r'])) {
            return Some((text.len() - next.len(), ""));
        }
    }
    let index = "=/'()!<>-".find(text.strip_prefix("??")?.chars().next()?)?;
    Some((3, &"#\\^[]|{}~"[index..=index]))
}
