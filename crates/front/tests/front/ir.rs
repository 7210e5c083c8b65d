//! Each `.cl` file in `ir` lowers to its snapshot. `INSTA_UPDATE=always` rewrites those.

use crate::compile;

#[test]
fn sources_lower_to_their_snapshots() {
    insta::glob!("ir/*.cl", |path| {
        let text = std::fs::read_to_string(path).unwrap();
        let compiled = compile(&text, 32);
        let module = compiled.module.unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics));
        insta::assert_snapshot!("lowered", module);
        assert!(compile(&text, 64).module.is_some());
    });
}
