use clport_job::{Job, text};
use clport_source::Code;

const LAUNCH: &str = "code = ''\n[[launch]]\nglobal = [1]\n";

/// The text that the first error points at, and all that it says.
fn refusal(job: &str) -> (&str, String) {
    let error = Job::parse("a.toml", job).unwrap_err().remove(0);
    assert_eq!(error.code, Code::Job);
    let place = error.span().map_or("", |span| &job[span.start as usize..span.end as usize]);
    let fixes = error.fixes.into_iter().map(|fix| fix.title);
    (place, [error.message].into_iter().chain(error.hints).chain(fixes).collect())
}

#[test]
fn errors_point_at_their_cause() {
    for (rest, place, words) in [
        ("[buffer]", "buffer", "did you mean `buffers`?"),
        ("[buffers]\na = { lenght = 1 }", "lenght", "`len`"),
        ("[buffers]\na = { fill = 1, text = '' }", "text", "not both"),
        ("[buffers]\na = [1]", "[1]", "a = { type"),
        ("[buffers]\na.len = -1", "-1", "0 or more"),
        ("[buffers]\na.hex = '0g'", "'0g'", "`g` is not a hex digit"),
        ("[buffers]\na.range = { stop = 1 }", "stop", "did you mean `step`?"),
        ("[buffers]\na.image = { order = 'RBGA' }", "'RBGA'", "did you mean `RGBA`?"),
        ("[expect]\na.ulp = 1", "a", "[compare]"),
        ("[compare]\na.abs = -1", "-1", "0 or more"),
        ("repeat = 0", "0", "1 or more"),
    ] {
        let job = format!("{LAUNCH}{rest}");
        let (found, said) = refusal(&job);
        assert!(found == place && said.contains(words), "{rest}: {found}: {said}");
    }
}

#[test]
fn pasted_typography_is_named() {
    assert!(refusal("title = “a”").1.contains("typographic quotes"));
    assert!(refusal("title\u{a0}= 'a'").1.contains("non-breaking"));
    assert!(refusal("```toml\ntitle = 'a'\n```").1.contains("Markdown"));
    assert!(refusal("1  title = 'a'\n2  code = ''").1.contains("line numbers"));
    assert!(refusal("a = 18446744073709551615").1.contains("in quotes"));
}

#[test]
fn a_later_version_is_refused_before_its_keys() {
    assert!(Job::parse("a.toml", &format!("version = 1\n{LAUNCH}")).is_ok());
    assert!(refusal(&format!("novel = 1\nversion = 2\n{LAUNCH}")).1.contains("version 2"));
}

#[test]
fn every_wrong_entry_is_reported() {
    let job = format!("{LAUNCH}lcoal = 1\n[buffers]\na = 1\nb = 2");
    assert_eq!(Job::parse("a.toml", &job).unwrap_err().len(), 3);
}

#[test]
fn deep_nesting_and_long_lists_are_refused() {
    assert!(Job::parse("a.toml", &format!("a = {}", "[".repeat(100_000))).is_err());
    let long = format!("a = [{}]", "0,".repeat(2_000_001));
    assert_eq!(Job::parse("a.toml", &long).unwrap_err()[0].code, Code::Limit);
}

#[test]
fn text_is_decoded_however_it_was_saved() {
    let saved: [&[u8]; 4] = [
        b"ab\xc3\xa9\r\n",
        b"\xef\xbb\xbfab\xc3\xa9\r",
        b"\xff\xfea\0b\0\xe9\0\n\0",
        b"\xfe\xff\0a\0b\0\xe9\0\n",
    ];
    saved.iter().for_each(|bytes| assert_eq!(text::decode(bytes), "abé\n", "{bytes:?}"));
    assert_eq!(text::decode(b"a\xe9z"), "a\u{fffd}z");
}
