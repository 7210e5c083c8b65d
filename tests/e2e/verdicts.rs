//! What `check` makes of real engines that differ. Only the native driver defines `__clang__`, so a
//! kernel can make the others go wrong.

use crate::support::{Folder, Ran, each};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    trials![
        honest_differences_pass_and_one_planted_among_them_fails,
        a_jump_excuses_nothing_between_its_ends,
        printed_integers_are_exact_and_floats_are_rounded,
    ]
}

/// `body` has `i`, its inputs `x` and `y`, and `FAULT`. It sets `out[i]`, of the type `T`.
fn job(ty: &str, options: &str, body: &str) -> String {
    format!(
        "options = '{options}'
        code = '''
        #ifdef __clang__
        #define FAULT 0
        #else
        #define FAULT 1
        #endif
        typedef {ty} T;
        kernel void k(global const T *in, global T *out) {{
            int i = get_global_id(0);
            T x = in[i], y = in[255 - i];
            {body}
        }}'''
        buffers.in = {{ type = '{ty}', len = 256, random = {{ seed = 1, min = -4, max = 4 }} }}
        buffers.out = {{ type = '{ty}', len = 256, fill = 0 }}
        launch = [{{ global = [256], args = ['in', 'out'] }}]\n"
    )
}

fn check(job: String) -> Ran {
    Folder::new().with("a.toml", job).run("check a.toml --on wgpu,opencl")
}

fn honest_differences_pass_and_one_planted_among_them_fails() {
    let sum = "T r = 0; for (int k = 0; k < 256; k++) r += in[k] * in[(i + 1 + k) % 256];";
    let variance = "T s = 0, q = 0; for (int k = 0; k < 9; k++) { s += x; q += x * x; }
        s /= 9; T r = fmax(q / 9 - s * s, 0);";
    let root = "T r = fabs(x) + 1, old; do { old = r; r = (r + fabs(x) / r) / 2; } while (old - r > 1e-5f * r);";
    let folder = Folder::new();
    // Each with a thousand times the error that its arithmetic can be expected to have.
    let cases = [
        ("float", "", "T r = x * y - (x * 1.0000001f) * y;", "1e-3f"),
        ("double", "", "T p = x * y, r = x * y - p;", "1e-12"),
        ("float", "", sum, "0.02f"),
        ("double", "", sum, "4e-11"),
        ("float", "", variance, "2e-3f"),
        ("float", "", root, "2e-4f"),
        ("float", "", "T r = 1 - (i * 2654435761u | 1u << 31) * 0x1p-32f;", "3e-5f"),
        (
            "float",
            "",
            "T c, s = sincos(x, &c), r = s * s + c * c - 1 + lgamma(y) * 1e-3f;",
            "2e-4f",
        ),
        ("float", "", "T r = rsqrt(3.0f) + (i % 2 ? native_exp(1.3f) : 0);", "2e-4f"),
        ("float", "", "T r = native_sin(x) * native_log(fabs(y));", "1"),
        ("float", "-cl-fast-relaxed-math", sum, "0.02f"),
    ];
    for (at, (ty, options, body, error)) in cases.into_iter().enumerate() {
        let store = |fault| {
            format!("{body} out[i] = i % 5 == 0 ? FLT_MAX : i == 77 && {fault} ? r + {error} : r;")
        };
        folder.write(&format!("honest/{at}.toml"), job(ty, options, &store("0")));
        folder.write(&format!("planted/{at}.toml"), job(ty, options, &store("FAULT")));
    }
    for report in folder.run("check honest --on wgpu,opencl --json").exits(0).reports() {
        assert!(!each(&report, "diagnostics", "code").contains(&"mismatch"), "{report}");
    }
    let planted = folder.run("check planted --on wgpu,opencl --json").exits(1).reports();
    assert_eq!(planted.len(), cases.len());
    for report in planted {
        let said = each(&report, "diagnostics", "message").concat();
        assert!(report["ok"] == false && said.contains("in 1 of 256 elements"), "{report}");
        assert!(said.contains("out[77] is") && said.contains("where rounding explains"), "{said}");
    }
}

fn a_jump_excuses_nothing_between_its_ends() {
    let steps = "int steps = sqrt(16 + 0 * x); out[i] = steps * 100 + x * y + FAULT;";
    check(job("float", "", steps)).exits(1).says("by tipping a comparison");
    let rounded = "out[i] = FAULT ? (x + 12582912.0f) - 12582912.0f : x;";
    check(job("float", "", rounded)).exits(1).says("where rounding explains nothing");
}

fn printed_integers_are_exact_and_floats_are_rounded() {
    let printing = |call: &str| job("float", "", &format!("printf({call});"));
    check(printing(r#""%d: %.9f %g\n", i, x * y + 0.3f, x * y - (x * 1.0000001f) * y"#)).exits(0);
    check(printing(r#""%d ", i"#)).exits(0);
    let mirrored = r#"for (int k = 0; k < 4 && i == 0; k++) printf("%d ", FAULT ? 3 - k : k);"#;
    check(job("float", "", mirrored)).exits(1);
    let wrong = printing(r#""%d: %f\n", 1000000 * i + (i == 9 && FAULT), x * y + 0.3f"#);
    let ran = check(wrong.clone()).exits(1).says("error[mismatch]: what wgpu printed differs");
    ran.says("9000001 stands for 9000000");
    check(wrong + "compare.printf.ignore = true").exits(0);
    check(printing(r#""%d: %f\n", i, x * y + 0.01f * FAULT"#)).exits(1).says("differs by 0.01");
    check(printing(r#""%d ", i + (i == 9 && FAULT)"#)).exits(1);
}
