use clport_job::edit;

const JOB: &str = "# About\nsource = \"a.cl\"\n\n[buffers]\nx = { len = 4, fill = 1 } # input\n\n\
                   [[launch]]\nglobal = [4] # items\nargs = [\"x\", 2]\n";

#[test]
fn an_edit_changes_nothing_else() {
    for (path, value, old, new) in [
        ("launch.0.global", "[8, 2]", "[4] #", "[8, 2] #"),
        ("launch.0.args.1", "2.5", "2]", "2.5]"),
        ("launch.0.args.2", "{ local = 1 }", "2]", "2, { local = 1 }]"),
        ("launch.0.local", "[2]", "2]\n", "2]\nlocal = [2]\n"),
        ("buffers.x.type", "\"int\"", "1 }", "1, type = \"int\" }"),
        ("buffers.y.len", "3", "# input\n", "# input\ny = { len = 3 }\n"),
        ("expect.x.fill", "2", "2]\n", "2]\n\n[expect]\nx = { fill = 2 }\n"),
    ] {
        let path: Vec<&str> = path.split('.').collect();
        let edited = edit::set(JOB, &path, value).unwrap();
        assert_eq!(edited, JOB.replace(old, new));
        assert_eq!(edit::get(&edited, &path).as_deref(), Some(value));
    }
}

#[test]
fn removing_keeps_the_rest() {
    assert_eq!(
        edit::remove(JOB, &["buffers", "x", "fill"]).unwrap(),
        JOB.replace(", fill = 1", "")
    );
    assert_eq!(edit::remove(JOB, &["launch", "3", "global"]).unwrap(), JOB);
}

#[test]
fn a_renamed_key_stays_where_it_is() {
    let job = JOB.replace("# input\n", "# input\ny = { len = 1 }\n");
    assert_eq!(
        edit::rename(&job, &["buffers", "x"], "a b").unwrap(),
        job.replace("x =", "\"a b\" =")
    );
}

#[test]
fn entries_reach_each_argument() {
    let entries = edit::entries(JOB).unwrap().into_iter();
    let entries: Vec<_> =
        entries.map(|(path, value)| format!("{} {value}", path.join("."))).collect();
    let expected = [
        "buffers.x.len 4",
        "buffers.x.fill 1",
        "launch.0.global [4]",
        "launch.0.args.0 \"x\"",
        "launch.0.args.1 2",
    ];
    assert_eq!(entries, expected);
}

#[test]
fn what_is_not_toml_is_refused() {
    assert!(edit::set(JOB, &["title"], "no quotes").is_err());
    assert!(edit::set(JOB, &["launch", "5", "global"], "1").is_err());
    assert!(edit::set("a = ", &["a"], "1").is_err());
}

#[test]
fn any_code_reads_back() {
    for code in ["", "a", "\na\\n \"b\"\n", "'''\n", "x = '\0';\n", "a\n'", "a\n''", "a\r\nb"] {
        let job = edit::set_code(JOB, code).unwrap();
        assert_eq!(edit::code(&job).as_deref(), Some(code));
        assert!(job.starts_with("# About\ncode = "), "{job}");
    }
}

#[test]
fn launches_are_listed_however_they_are_written() {
    for job in ["launch = [{ global = 1 }, { code = '' }]", "[[launch]]\n[[launch]]\ncode = ''"] {
        assert_eq!(clport_job::edit::launches_have_code(job), [false, true]);
    }
}
