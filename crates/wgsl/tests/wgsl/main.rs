//! Each kernel in `kernels` translates to its snapshot, which naga accepts. `INSTA_UPDATE=always`
//! rewrites those. A name that starts with `native` has 64-bit types and sub-groups of 32.

use clport_front::{BuildOptions, NoIncludes, compile};
use clport_wgsl::{Adapter, Options, Target, translate, validate};

#[test]
fn kernels_translate_to_their_snapshots() {
    insta::glob!("kernels/*.cl", |path| {
        let front = clport_front::Options { build: BuildOptions::default(), address_bits: 64 };
        let source = std::fs::read_to_string(path).unwrap();
        let (module, diagnostics) =
            compile("a.cl", &source, &front, &mut NoIncludes, &mut Default::default());
        let module = module.unwrap_or_else(|| panic!("{diagnostics:#?}"));
        let native = path.file_name().unwrap().to_string_lossy().starts_with("native");
        let sub_groups = Adapter::desktop().sub_groups.filter(|_| native);
        let target = Target {
            int64: native,
            int64_atomics: native,
            float64: native,
            sub_groups,
            float16: native,
            ..Target::default()
        };
        let options = Options { target, ..Options::default() };
        let wgsl = translate(&module, &module.kernels[0], &options).unwrap().wgsl;
        validate(&wgsl).unwrap();
        insta::assert_snapshot!("wgsl", wgsl);
    });
}
