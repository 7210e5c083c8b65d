use crate::*;

fn scale_with_data() -> Document {
    let document = opened(&pasted(&example("saxpy"), SCALE), &[("mine.csv", &csv(3))]).0;
    set(&document, "launch.0.args.gain", "2.0")
}

#[test]
fn a_guess_follows_the_data_and_a_setting_does_not() {
    let document = scale_with_data();
    assert_eq!(floats(&document, "out"), [2.0, 4.0, 6.0]);
    assert!(document.is_guess(&["launch", "0", "args", "n"]));
    assert!(!document.is_guess(&["launch", "0", "args", "gain"]));
    let longer = opened(&document, &[("more.csv", &csv(2000))]).0;
    assert_eq!(floats(&longer, "out")[1999], 4000.0);

    // The very number that was guessed.
    let fixed = set(&document, "launch.0.args.n", "3");
    assert_eq!(get(&opened(&fixed, &[("more.csv", &csv(2000))]).0, "launch.0.args.n"), "3");
}

#[test]
fn data_stays_when_the_kernel_is_pasted_again_or_another_is_chosen() {
    let both = pasted(&scale_with_data(), &format!("{SCALE}{NEGATE}"));
    assert_eq!(floats(&both, "out"), [2.0, 4.0, 6.0]);
    let both = set(&both, "launch.0.global", "[7]");
    let other = edited(&both, |it| it.choose_kernel("negate"));
    assert_eq!(floats(&other, "result"), [-1.0, -2.0, -3.0]);
    let back = edited(&other, |it| it.choose_kernel("scale"));
    assert_eq!(floats(&back, "out")[..3], [2.0, 4.0, 6.0]);
    assert_eq!(get(&back, "launch.0.global"), "[7]");
}

#[test]
fn a_setting_outlasts_the_absence_of_its_parameter() {
    let without = typed(&scale_with_data(), &SCALE.replace("gain", "g"));
    assert_eq!(get(&without, "launch.0.args.gain"), "");
    assert_eq!(floats(&typed(&without, SCALE), "out"), [2.0, 4.0, 6.0]);
}

#[test]
fn data_that_was_dropped_on_an_example_goes_to_the_kernel_typed_over_it() {
    let document = opened(&example("saxpy"), &[("mine.csv", &csv(3))]).0;
    assert_eq!(floats(&typed(&document, NEGATE), "result"), [-1.0, -2.0, -3.0]);
}

#[test]
fn an_example_keeps_its_values_when_its_kernel_gains_a_parameter() {
    let document = example("transpose");
    let text = source(&document).read(document.bundle()).unwrap();
    let document = typed(&document, &text.replace("int width", "float bias, int width"));
    let values =
        ["args.width", "args.height", "global"].map(|it| get(&document, &format!("launch.0.{it}")));
    assert_eq!(values, ["370", "427", "[384, 112]"]);
    prepare(&document).unwrap();
}

#[test]
fn a_written_job_is_left_alone_while_its_kernel_is_typed() {
    let document = Document::new(example("saxpy").bundle().clone(), Origin::Written);
    assert_eq!(typed(&document, NEGATE).job(), document.job());
}

#[test]
fn a_kernel_gets_its_launch_once_its_options_are_given() {
    let generic = SCALE.replace("float", "T");
    let opened = opened(&example("saxpy"), &[("scale.cl", generic.as_bytes())]).0;
    for document in [pasted(&example("reduce"), &generic), opened] {
        assert!(prepare(&document).unwrap_err().contains("`T`"));
        assert!(!floats(&set(&document, "options", "'-DT=float'"), "out").is_empty());
    }
}

#[test]
fn comments_and_expectations_outlast_a_guess() {
    let document = scale_with_data();
    let text =
        format!("# Mine\n{}\n[expect]\nout = {{ values = [2, 4, 6] }} # by hand\n", document.job());
    let document = edited(&document, |it| it.write(&Part::Job, text.clone()).unwrap());
    let job = typed(&document, &format!("{SCALE}// more")).job().to_owned();
    assert!(job.starts_with("# Mine\n") && job.contains("[2, 4, 6] } # by hand\n"), "{job}");
}

#[test]
fn buffers_can_be_renamed_and_removed() {
    let renamed = edited(&scale_with_data(), |it| it.rename_buffer("out", "louder").unwrap());
    assert_eq!(floats(&typed(&renamed, &format!("{SCALE} ")), "louder"), [2.0, 4.0, 6.0]);
    assert!(renamed.clone().rename_buffer("louder", "in").is_err());

    let spare = set(&renamed, "buffers.spare", "{ type = 'int', len = 2 }");
    assert_eq!(bytes(&spare, "spare").len(), 8);
    assert_eq!(edited(&spare, |it| it.remove_buffer("spare").unwrap()).job(), renamed.job());

    let expecting = edited(&example("saxpy"), |it| it.rename_buffer("y", "sums").unwrap());
    assert_eq!(floats(&expecting, "sums")[2], 11.0);
}

#[test]
fn a_lifted_kernel_keeps_each_key() {
    let host = "const char *s = \"__kernel void k(__global int *x) { *x = 1; }\";\nint main() {}";
    let mut document = pasted(&example("saxpy"), host);
    for key in ["/", "/", "a"] {
        let text = source(&document).read(document.bundle()).unwrap() + key;
        document = typed(&document, &text);
    }
    assert!(source(&document).read(document.bundle()).unwrap().ends_with("//a"));
    assert_eq!(document.bundle().files["host.c"], host.as_bytes());
}
